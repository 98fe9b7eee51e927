/* privileged PROGRAM [ARG]...: runs a copy of PROGRAM as a secure process, and needs no privilege itself.
 *
 * The copy has a file capability, for which the kernel sets AT_SECURE as it does for set-user-id. The
 * capability counts only in the user namespaces that are made here. */
#define _GNU_SOURCE
#include <fcntl.h>
#include <linux/capability.h>
#include <sched.h>
#include <stdio.h>
#include <sys/mount.h>
#include <sys/sendfile.h>
#include <sys/stat.h>
#include <sys/xattr.h>
#include <unistd.h>

#define REQUIRE(condition) ((condition) ? (void)0 : (perror(#condition), _exit(99)))

static void put(const char *path, const char *format, int inside, int outside) {
    int file = open(path, O_WRONLY);
    REQUIRE(dprintf(file, format, inside, outside) > 0 && close(file) == 0);
}

static void become(int user) {
    int outer_user = geteuid(), outer_group = getegid();
    REQUIRE(unshare(CLONE_NEWUSER | CLONE_NEWNS) == 0);
    put("/proc/self/setgroups", "deny", 0, 0);
    put("/proc/self/uid_map", "%d %d 1", user, outer_user);
    put("/proc/self/gid_map", "%d %d 1", user, outer_group);
}

int main(int argc, char **argv) {
    REQUIRE(argc > 1);
    become(0);
    /* The folder's own file system may ignore privileges. */
    REQUIRE(mkdir("privileged", 0700) == 0 && mount("tmpfs", "privileged", "tmpfs", 0, NULL) == 0);
    int original = open(argv[1], O_RDONLY | O_CLOEXEC), copy = open("privileged/program", O_WRONLY | O_CREAT, 0700);
    REQUIRE(sendfile(copy, original, NULL, 1 << 30) > 0);
    struct vfs_cap_data rights = {VFS_CAP_REVISION_2 | VFS_CAP_FLAGS_EFFECTIVE, {{1 << CAP_NET_BIND_SERVICE, 0}}};
    REQUIRE(fsetxattr(copy, "security.capability", &rights, sizeof rights, 0) == 0 && close(copy) == 0);
    become(1000);
    REQUIRE(execv("privileged/program", argv + 1) == 0);
}
