// Other processes.
#include <errno.h>
#include <spawn.h>

static void reap(pid_t child, int code) {
    int status;
    REQUIRE(waitpid(child, &status, 0) == child && status == code << 8);
}

static void starts_helpers_in_every_way() {
    char *const words[] = {(char *)"true", nullptr};
    for (int round = 0; round < 2; round++) {
        pid_t child = vfork();
        if (child == 0) execvp(words[0], words), _exit(1);
        reap(child, 0);
        if ((child = vfork()) == 0) execlp("/missing", "", nullptr), _exit(2);
        reap(child, 2);
        REQUIRE(posix_spawnp(&child, words[0], nullptr, nullptr, words, environ) == 0);
        reap(child, 0);
        REQUIRE(system("exit 3") == 3 << 8 && pclose(popen("exit 4", "r")) == 4 << 8);
        launch();
        work();
    }
}

static void waits_for_all_children() {
    work();
    if (fork() == 0) _exit(0);
    int children = 0;
    while (wait(nullptr) > 0) children++;
    REQUIRE(children == 1 && errno == ECHILD);
    work();
}

// The parent stays until the daemon is done, as one that reports its start does. A mark has started the tools.
static void becomes_a_daemon() {
    int ends[2];
    char nothing;
    roctxMarkA("starting");
    REQUIRE(pipe(ends) == 0);
    if (fork()) close(ends[1]), _exit(read(ends[0], &nothing, 1));
    REQUIRE(setsid() > 0);
    if (fork()) exit(0);
    work();
}

#define CHILDREN SCENARIO(starts_helpers_in_every_way), SCENARIO(waits_for_all_children), SCENARIO(becomes_a_daemon)
