/* Brings a fault into the process that preloads it first.
 *
 *   REFUSE_AT_START=WHAT  wavetap's libraries get no memory, threads or descriptors, from their first moment
 *   MIDWAY=WHAT           the same from `fault_begin` to `fault_end`, or else one of `ACTIONS`
 *   MIDWAY_SCRIPT=TEXT    a shell runs that at `fault_begin`
 *
 * Refusals spare the runtime and the device, which could not start without those things. */
#define _GNU_SOURCE
#include <dlfcn.h>
#include <errno.h>
#include <fcntl.h>
#include <link.h>
#include <malloc.h>
#include <pthread.h>
#include <signal.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <unistd.h>

#define REQUIRE(condition) \
    ((condition) ? (void)0 : (printf("injector:%d: not %s\n", __LINE__, #condition), fflush(stdout), _exit(99)))
#define NEXT(name) ((__typeof__(&name))dlsym(RTLD_NEXT, #name))
#define REFUSES(what) refuses(what, __builtin_return_address(0))

void *__libc_malloc(size_t), *__libc_calloc(size_t, size_t), *__libc_realloc(void *, size_t);
void *__libc_memalign(size_t, size_t);

static const char *_Atomic refused;

static int is_wavetaps(void *caller) {
    struct dl_find_object found;
    if (_dl_find_object(caller, &found)) return 0;
    const char *name = found.dlfo_link_map->l_name;
    return strstr(name, "/librocprofiler-") || strstr(name, "/libroctracer64") ||
           (strstr(name, "/libwavetap_") && !strstr(name, "/libwavetap_vgpu"));
}

static int refuses(const char *what, void *caller) {
    if (!refused && environ) refused = getenv("REFUSE_AT_START") ?: "";
    const char *now = refused;
    return now && !strcmp(now, what) && is_wavetaps(caller);
}

static void *no_memory(void) { return errno = ENOMEM, NULL; }

void *malloc(size_t bytes) { return REFUSES("memory") ? no_memory() : __libc_malloc(bytes); }
void *calloc(size_t count, size_t bytes) { return REFUSES("memory") ? no_memory() : __libc_calloc(count, bytes); }
void *realloc(void *block, size_t bytes) { return REFUSES("memory") ? no_memory() : __libc_realloc(block, bytes); }

int posix_memalign(void **block, size_t alignment, size_t bytes) {
    return !REFUSES("memory") && (*block = __libc_memalign(alignment, bytes)) ? 0 : ENOMEM;
}

void *mmap(void *address, size_t bytes, int access, int kind, int fd, off_t offset) {
    if (REFUSES("memory")) return errno = ENOMEM, MAP_FAILED;
    return (void *)syscall(SYS_mmap, address, bytes, access, kind, fd, offset);
}

int pthread_create(pthread_t *thread, const pthread_attr_t *attributes, void *(*body)(void *), void *argument) {
    return REFUSES("threads") ? EAGAIN : NEXT(pthread_create)(thread, attributes, body, argument);
}

/* The descriptor that the SDK has of the driver, and the same once the program has taken it. */
static _Atomic int driver = -1, taken = -1;

int open64(const char *path, int flags, ...) {
    va_list rest;
    va_start(rest, flags);
    mode_t mode = va_arg(rest, mode_t);
    va_end(rest);
    if (REFUSES("descriptors")) return errno = EMFILE, -1;
    int fd = NEXT(open64)(path, flags, mode);
    if (!strcmp(path, "/dev/kfd") && is_wavetaps(__builtin_return_address(0))) driver = fd;
    return fd;
}

int ioctl(int fd, unsigned long request, void *argument) {
    static __typeof__(&ioctl) _Atomic next;
    REQUIRE(fd != taken || fd < 0);
    return (next ?: (next = NEXT(ioctl)))(fd, request, argument);
}

/* The pause lets a request end that is under way, and makes the next sample of the clock due. */
static void take_the_drivers_descriptor(void) {
    if (driver < 0) return;
    int fd = driver;
    REQUIRE(dup2(open("own", O_RDWR | O_CREAT, 0600), fd) == fd);
    usleep(200000);
    taken = fd;
}

static int limited = -1;
static struct rlimit before;
static void **hoard;

static void limit(int resource, rlim_t most) {
    REQUIRE(getrlimit(limited = resource, &before) == 0);
    REQUIRE(setrlimit(resource, &(struct rlimit){most, before.rlim_max}) == 0);
}

/* No mapping can be made. The heap has room left for what HIP needs at each launch. */
static void limit_addresses(void) {
    static void *volatile room;
    mallopt(M_MMAP_THRESHOLD, 32 << 20), mallopt(M_TRIM_THRESHOLD, 64 << 20);
    free(room = malloc(16 << 20));
    limit(RLIMIT_AS, 0);
}

static void exhaust_memory(void) {
    limit(RLIMIT_AS, 0);
    for (size_t bytes = 1 << 20; bytes >= sizeof hoard; bytes -= bytes > 1024 ? bytes / 2 : 8)
        for (void **block; (block = malloc(bytes)); hoard = block) *block = hoard;
}

static void limit_descriptors(void) { limit(RLIMIT_NOFILE, 0); }
static void limit_file_size(void) { limit(RLIMIT_FSIZE, 0); }

enum { MOST_DESCRIPTORS = 400 };
static int own_file = -1, kept[MOST_DESCRIPTORS];

/* Every number becomes one file of the program's. The runtime gets its own back at the end. */
static void take_descriptors(void) {
    for (int fd = 3; fd < MOST_DESCRIPTORS; fd++) kept[fd] = fcntl(fd, F_DUPFD_CLOEXEC, MOST_DESCRIPTORS), close(fd);
    REQUIRE((own_file = open("own", O_RDWR | O_CREAT, 0600)) == 3);
    for (int fd = 4; fd < MOST_DESCRIPTORS; fd++) REQUIRE(dup2(own_file, fd) == fd);
}

static void give_descriptors_back(void) {
    struct stat own, other;
    REQUIRE(fstat(own_file, &own) == 0 && own.st_size == 0);
    for (int fd = 3; fd < MOST_DESCRIPTORS; fd++) {
        REQUIRE(fstat(fd, &other) == 0 && other.st_ino == own.st_ino);
        kept[fd] < 0 ? close(fd) : dup2(kept[fd], fd);
    }
}

/* In these two there is something to report, and nowhere to report it. */
static int standard_error = -1;

static void reuse_standard_error(void) {
    standard_error = dup(STDERR_FILENO);
    close(STDERR_FILENO);
    REQUIRE(open("own", O_RDWR | O_CREAT | O_CLOEXEC, 0600) == STDERR_FILENO);
    refused = "memory";
}

static void break_standard_error(void) {
    int ends[2];
    standard_error = dup(STDERR_FILENO);
    REQUIRE(pipe(ends) == 0 && dup2(ends[1], STDERR_FILENO) == STDERR_FILENO && close(ends[0]) == 0);
    signal(SIGPIPE, SIG_DFL);
    refused = "memory";
}

static void fault_in_own_file(void) {
    int file = open("own", O_RDWR | O_CREAT, 0600);
    limit(RLIMIT_CORE, 0);
    *(volatile char *)mmap(NULL, 1, PROT_WRITE, MAP_SHARED, file, 0) = 1;
}

static const struct {
    const char *name;
    void (*begin)(void);
} ACTIONS[] = {
#define ACTION(name) {#name, name}
    ACTION(limit_addresses),  ACTION(exhaust_memory),       ACTION(limit_descriptors),    ACTION(limit_file_size),
    ACTION(take_descriptors), ACTION(reuse_standard_error), ACTION(break_standard_error), ACTION(fault_in_own_file),
    ACTION(take_the_drivers_descriptor),
};

void fault_begin(void) {
    const char *script = getenv("MIDWAY_SCRIPT"), *what = getenv("MIDWAY");
    if (script) unsetenv("LD_PRELOAD"), REQUIRE(system(script) == 0);
    if (!what) return;
    for (size_t i = 0; i < sizeof ACTIONS / sizeof *ACTIONS; i++)
        if (!strcmp(what, ACTIONS[i].name)) return ACTIONS[i].begin();
    refused = what;
}

void fault_end(void) {
    if (getenv("MIDWAY")) refused = "";
    if (limited >= 0) REQUIRE(setrlimit(limited, &before) == 0);
    for (void **next; hoard; hoard = next) next = *hoard, free(hoard);
    if (standard_error >= 0) dup2(standard_error, STDERR_FILENO);
    if (own_file >= 0) give_descriptors_back();
}
