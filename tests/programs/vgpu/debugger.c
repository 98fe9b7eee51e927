/* KFD's debug interface, ioctl by ioctl. The program starts itself again as the target. */
#include <poll.h>
#include <pthread.h>
#include <signal.h>
#include <stddef.h>
#include <sys/prctl.h>
#include <sys/ptrace.h>
#include <sys/resource.h>
#include <sys/socket.h>
#include <sys/un.h>
#include <sys/wait.h>

#include "debug_target.h"

static pid_t target;
static int commands, answers, notifier[2];
static char *program;

static uint64_t hear(void) {
    uint64_t value;
    REQUIRE(read(answers, &value, sizeof value) == sizeof value);
    return value;
}

static void tell(char command) { REQUIRE(write(commands, &command, 1) == 1); }

static uint64_t ask(char command) { return tell(command), hear(); }

static bool is_readable(int fd, int milliseconds) { return poll(&(struct pollfd){fd, POLLIN, 0}, 1, milliseconds); }

static bool target_waits(void) { return !is_readable(answers, 150); }

/* Forks the target, which execs `words` when it gets its first byte. */
static void fork_target(char *const words[]) {
    int in[2], out[2];
    REQUIRE(pipe(in) == 0 && pipe(out) == 0 && (target = fork()) >= 0);
    if (!target) {
        char byte;
        setrlimit(RLIMIT_CORE, &(struct rlimit){0});
        prctl(PR_SET_PDEATHSIG, SIGKILL), prctl(PR_SET_PTRACER, PR_SET_PTRACER_ANY);
        REQUIRE(dup2(in[0], 0) == 0 && dup2(out[1], 1) == 1 && read(0, &byte, 1) == 1);
        REQUIRE(execv(words[0], words) == 0);
    }
    close(in[0]), close(out[1]);
    commands = in[1], answers = out[0];
}

static void start_target(void) {
    fork_target((char *[]){program, "target", (char *)code_object, NULL});
    ask(0);
}

static void trace(void) { REQUIRE(ptrace(PTRACE_SEIZE, target, 0, 0) == 0); }

#define CALL(operation, ...) debug_trap(target, operation, (uint64_t[3]){__VA_ARGS__})

static int enable(uint64_t subscribed) {
    return CALL(ENABLE, subscribed, (uint64_t)&runtime, pair(sizeof runtime, notifier[1]));
}

static void attach_to_running(uint64_t subscribed) {
    start_target(), ask(START), trace();
    REQUIRE(enable(subscribed) == 0 && runtime.state == 1 && runtime.r_debug);
}

static int suspend(uint32_t *ids, int count) { return CALL(SUSPEND, 0, (uint64_t)ids, count); }

static int resume(uint32_t *ids, int count) { return CALL(RESUME, (uint64_t)ids, count); }

static struct queue_entry entries[16];

static uint32_t list_queues(uint64_t clear, uint32_t room) {
    memset(entries, 0, sizeof entries);
    REQUIRE(CALL(QUEUES, clear, (uint64_t)entries, pair(room, sizeof *entries)) == 0);
    REQUIRE(returned[2] >> 32 == sizeof *entries);
    return returned[2];
}

static struct queue_entry find_queue(uint64_t ring) {
    for (uint32_t i = list_queues(0, COUNT(entries)); i--;)
        if (entries[i].ring == ring) return entries[i];
    REQUIRE(!"the queue is listed");
}

static uint32_t count_gpus(void) {
    uint32_t entry[32] = {[30] = 7};
    REQUIRE(CALL(DEVICES, 0, (uint64_t)entry, pair(1, sizeof entry)) == 0);
    REQUIRE(returned[2] >> 32 == 120 && entry[14] == gpu_id(0) && entry[22] == 90010 && entry[30] == 7);
    return returned[2];
}

/* Waits to be woken, and returns the event's mask. */
static uint64_t next_event(uint64_t clear) {
    char bytes[64];
    REQUIRE(read(notifier[0], bytes, sizeof bytes) > 0 && CALL(QUERY_EVENT, clear) == 0);
    return returned[0];
}

static void sees_runtime(uint32_t state) {
    REQUIRE(next_event(0) == BIT(RUNTIME));
    for (int status = 0; status >= -ENODATA; status -= ENODATA)
        REQUIRE(CALL(QUERY_INFO, (uint64_t)&runtime, sizeof runtime, pair(RUNTIME, 1)) == status);
    REQUIRE(runtime.state == state && target_waits());
}

static void *query_on_thread(void *unused) {
    REQUIRE(CALL(QUERY_EVENT, 0) == -EPERM);
    return unused;
}

static void permissions(void) {
    pthread_t thread;
    REQUIRE(enable(0) == -ESRCH);
    start_target(), ask(START);
    REQUIRE(enable(0) == -EPERM && CALL(QUEUES, 0) == -EPERM);
    trace();
    for (int operation = DISABLE; operation <= DEVICES + 1; operation++) REQUIRE(CALL(operation, 0) == -EINVAL);
    REQUIRE(CALL(ENABLE, 0, (uint64_t)&runtime, pair(sizeof runtime, 999)) == -EBADF);
    REQUIRE(CALL(ENABLE, 0, 0, pair(sizeof runtime, notifier[1])) == -EFAULT);
    REQUIRE(ask(DEBUG_SELF) == 0 && enable(0) == -EALREADY);
    REQUIRE(ask(LEAVE_SELF) == 0 && enable(0) == 0);
    REQUIRE(enable(0) == -EALREADY && (int)ask(DEBUG_SELF) == -EALREADY);
    REQUIRE(CALL(QUERY_EVENT, 0) == -EAGAIN && CALL(DEVICES + 1, 0) == -EINVAL);
    REQUIRE(pthread_create(&thread, NULL, query_on_thread, NULL) == 0 && pthread_join(thread, NULL) == 0);
    REQUIRE(ptrace(PTRACE_INTERRUPT, target, 0, 0) == 0 && waitpid(target, NULL, 0) == target);
    REQUIRE(ptrace(PTRACE_DETACH, target, 0, 0) == 0);
    REQUIRE(CALL(QUERY_EVENT, 0) == -EPERM && CALL(DISABLE, 0) == 0);
}

/* Whether the target's device answers a request that comes straight to its socket. */
static bool device_answers(void) {
    struct sockaddr_un address = {.sun_family = AF_UNIX};
    uint64_t name = ask(SOCKET_NAME), request[4] = {QUERY_EVENT};
    int fd = socket(AF_UNIX, SOCK_SEQPACKET, 0);
    memcpy(address.sun_path + 1, &name, 5);
    REQUIRE(connect(fd, (struct sockaddr *)&address, offsetof(struct sockaddr_un, sun_path) + 6) == 0);
    return send(fd, request, sizeof request, MSG_NOSIGNAL) > 0 && recv(fd, request, sizeof request, 0) > 0;
}

static void strangers(void) {
    start_target(), ask(START);
    REQUIRE(!device_answers());
    trace();
    REQUIRE(device_answers());
}

static void needs_runtime(void) {
    for (int operation = OVERRIDE; operation <= CLEAR_WATCH; operation++) REQUIRE(CALL(operation, 0) == -EACCES);
    REQUIRE(CALL(QUERY_EVENT, 0) == -EAGAIN && count_gpus() == 2);
}

static void before_exec(void) {
    fork_target((char *[]){program, "target", (char *)code_object, NULL});
    trace();
    runtime.state = 9;
    REQUIRE(enable(0) == 0 && runtime.state == 0 && enable(0) == -EALREADY);
    REQUIRE(CALL(SUBSCRIBE, BIT(RUNTIME)) == 0 && CALL(FLAGS, 1) == 0 && list_queues(0, 1) == 0);
    needs_runtime();
    ask(0), tell(START), sees_runtime(1);
    REQUIRE(CALL(FLAGS, 0) == 0 && returned[0] == 1);
    REQUIRE(CALL(SEND, BIT(RUNTIME)) == 0);
    hear(), tell(END), sees_runtime(0);
    needs_runtime();
    REQUIRE(CALL(DISABLE, 0) == 0 && hear() == 0);
}

static void another_vgpu(void) {
    fork_target((char *[]){getenv("WAVETAP"), "vgpu", "--gpus=3", "--", program, "target", (char *)code_object, NULL});
    ask(0), trace();
    REQUIRE(enable(0) == 0 && count_gpus() == 3 && CALL(DISABLE, 0) == 0);
    ask(START);
    REQUIRE(enable(0) == 0 && runtime.state == 1 && count_gpus() == 3);
}

static int set_watch(int gpu, uint32_t mode) { return CALL(SET_WATCH, 0x1000, pair(mode, -64), gpu_id(gpu)); }

static void change_every_setting(void) {
    for (uint32_t slot = 0; slot < 4; slot++) REQUIRE(set_watch(0, slot) == 0 && returned[2] >> 32 == slot);
    REQUIRE(CALL(OVERRIDE, pair(0, WATCH_TRAP), WATCH_TRAP) == 0 && returned[0] >> 32 == 0);
    REQUIRE(CALL(FLAGS, 1) == 0 && returned[0] == 0 && CALL(LAUNCH_MODE, 1) == 0);
}

static void settings(void) {
    attach_to_running(0);
    REQUIRE(set_watch(0, 4) == -EINVAL && set_watch(2, 0) == -ENODEV);
    change_every_setting();
    REQUIRE(set_watch(0, 0) == -ENOMEM && set_watch(1, 0) == 0);
    REQUIRE(CALL(CLEAR_WATCH, pair(gpu_id(0), 2)) == 0 && CALL(CLEAR_WATCH, pair(gpu_id(0), 2)) == -EINVAL);
    REQUIRE(CALL(CLEAR_WATCH, pair(gpu_id(0), 4)) == -EINVAL && set_watch(0, 0) == 0 && returned[2] >> 32 == 2);
    REQUIRE(CALL(OVERRIDE, 0) == 0 && returned[0] >> 32 == WATCH_TRAP && returned[1] & WATCH_TRAP);
    REQUIRE(CALL(OVERRIDE, 2) == -EPERM && CALL(OVERRIDE, 0, 1 << 30) == -EACCES);
    REQUIRE(CALL(LAUNCH_MODE, 2) == -EINVAL && CALL(FLAGS, 2) == -EACCES && returned[0] == 1);
    for (uint32_t code = 0; code < 130; code += 43)
        REQUIRE(CALL(QUERY_INFO, (uint64_t)&runtime, 0, pair(code, 0)) == -EINVAL);
    REQUIRE(CALL(SEND, BIT(PAGE_FAULT), 0) == -ENODEV);
}

static void queues(void) {
    /* The runtime makes its own queues first. */
    start_target(), ask(START), ask(NEW_QUEUE), ask(RUN), trace();
    REQUIRE(enable(0) == 0);
    uint32_t old = list_queues(0, 0);
    uint64_t first = ask(NEW_QUEUE), second = ask(NEW_QUEUE);
    REQUIRE(!is_readable(notifier[0], 0) && CALL(SUBSCRIBE, BIT(QUEUE_NEW) | BIT(QUEUE_DELETED)) == 0);
    REQUIRE(next_event(0) == BIT(QUEUE_NEW));
    uint64_t source = returned[1];
    REQUIRE(source == pair(gpu_id(0), find_queue(first).id));
    REQUIRE(list_queues(BIT(QUEUE_NEW), old + 1) == old + 2 && entries[old].raised && !entries[old + 1].ring);
    REQUIRE(!find_queue(first).raised && find_queue(second).raised == BIT(QUEUE_NEW));

    uint32_t id = find_queue(second).id, ids[] = {find_queue(first).id, id, 900};
    REQUIRE(suspend(ids, 3) == 1 && ids[0] < 900 && ids[1] == (id | INVALID) && ids[2] == (900 | INVALID));
    list_queues(BIT(QUEUE_NEW), COUNT(entries));
    REQUIRE(suspend(&id, 1) == 1);
    tell(RUN);
    REQUIRE(target_waits() && resume(&id, 1) == 1 && hear() == RESULT);
    REQUIRE(suspend(&id, 1) == 1);
    tell(DESTROY_QUEUE);
    REQUIRE(target_waits() && resume(&id, 1) == 1 && hear() == 0);
    REQUIRE(next_event(BIT(QUEUE_DELETED)) == BIT(QUEUE_DELETED) && CALL(QUERY_EVENT, 0) == -EAGAIN);
    REQUIRE(resume(&id, 1) == 0 && id & INVALID);
}

static void starts_stepping(void) {
    attach_to_running(BIT(WAVE_TRAP));
    ask(NEW_QUEUE);
    REQUIRE(CALL(LAUNCH_MODE, 3) == 0);
    tell(RUN);
    REQUIRE(next_event(0) & BIT(WAVE_TRAP) && target_waits());
}

/* The runtime hears of an exception only from the debugger, and then ends the target. */
static void passes_on(uint64_t exception, uint64_t source) {
    int status;
    REQUIRE(target_waits() && CALL(SEND, exception, source) == 0);
    while (waitpid(target, &status, 0) == target && WIFSTOPPED(status)) ptrace(PTRACE_CONT, target, 0, WSTOPSIG(status));
    REQUIRE(WIFSIGNALED(status) && WTERMSIG(status) == SIGABRT);
}

static void bad_packet(void) {
    attach_to_running(BIT(BAD_CODE));
    ask(NEW_QUEUE), ask(LAUNCH_NULL);
    REQUIRE(next_event(0) & BIT(BAD_CODE));
    passes_on(BIT(BAD_CODE), returned[1]);
}

static void page_fault(void) {
    uint64_t data[4];
    attach_to_running(BIT(PAGE_FAULT));
    ask(NEW_QUEUE), ask(LAUNCH_UNMAPPED);
    REQUIRE(next_event(0) == BIT(PAGE_FAULT) && returned[1] == gpu_id(0));
    REQUIRE(CALL(QUERY_INFO, (uint64_t)data, pair(sizeof data, gpu_id(0)), PAGE_FAULT) == 0);
    REQUIRE(data[0] == 1 && data[2] == UNMAPPED && data[3] == gpu_id(0));
    passes_on(BIT(PAGE_FAULT), gpu_id(0));
}

static int open_memory(void) {
    char path[40];
    snprintf(path, sizeof path, "/proc/%d/mem", target);
    return open(path, O_RDWR);
}

static void memory(void) {
    attach_to_running(0);
    int file = open_memory();
    uint32_t value = 0;
    /* The first is read before the second is mapped. */
    for (const char *kind = (char[]){SHARE_LOCKED, SHARE_PROTECTED, 0}; *kind; kind++) {
        uint64_t address = ask(*kind);
        REQUIRE(pread(file, &value, 4, address) == 4 && value == RESULT);
        REQUIRE(pwrite(file, &(uint32_t){77}, 4, address) == 4 && ask(READ_SHARED) == 77);
    }
    REQUIRE(pread(file, &value, 4, UNMAPPED) == -1 && errno == EIO);
}

static void stopped_threads(void) {
    start_target(), ask(START);
    uint64_t ring = ask(NEW_QUEUE);
    ask(LAUNCH_ENDLESS);
    REQUIRE(kill(target, SIGSTOP) == 0 && waitpid(target, NULL, WUNTRACED) == target);
    trace();
    REQUIRE(enable(0) == 0);
    struct queue_entry queue = find_queue(ring);
    uint32_t header[4], stack[4];
    int file = open_memory();
    REQUIRE(suspend(&queue.id, 1) == 1 && pread(file, header, sizeof header, queue.save_area) == sizeof header);
    REQUIRE(header[1] == sizeof stack && header[0] + header[1] == header[2] - header[3]);
    REQUIRE(pread(file, stack, sizeof stack, queue.save_area + header[0]) == sizeof stack);
    REQUIRE(stack[3] == 3 << 16 && header[3] == ((stack[2] & 63) + 1) * 8 * 256 + (stack[2] >> 6 & 7) * 64 + 192);
    REQUIRE(resume(&queue.id, 1) == 1);
}

static void killed_debugger(void) {
    start_target(), ask(START);
    uint64_t ring = ask(NEW_QUEUE);
    int status, lifeline[2];
    REQUIRE(pipe(lifeline) == 0);
    pid_t debugger = fork();
    if (!debugger) {
        kfd = open_kfd(), close(lifeline[1]), trace();
        REQUIRE(enable(0) == 0 && suspend(&(uint32_t){find_queue(ring).id}, 1) == 1);
        change_every_setting();
        /* A child of the debugger outlives it. */
        if (!fork()) _exit(is_readable(lifeline[0], -1));
        tell(RUN);
        REQUIRE(target_waits());
        raise(SIGKILL);
    }
    REQUIRE(waitpid(debugger, &status, 0) == debugger && WIFSIGNALED(status) && hear() == RESULT);
    trace();
    REQUIRE(enable(0) == 0);
    change_every_setting();
}

static void exits(void) {
    for (int delay = 0; delay < 4; delay++) {
        start_target(), trace();
        REQUIRE(enable(BIT(RUNTIME)) == 0);
        if (delay) tell(START), next_event(0);
        if (delay > 1) REQUIRE(CALL(SEND, BIT(RUNTIME)) == 0);
        if (delay > 2) hear();
        REQUIRE(kill(target, SIGKILL) == 0);
        int status;
        while ((status = CALL(QUEUES, 0)) == 0) {}
        REQUIRE(status == -ESRCH && waitpid(target, NULL, 0) == target);
        for (int operation = ENABLE; operation <= DEVICES; operation++) REQUIRE(CALL(operation, 0) == -ESRCH);
    }
}

static void device_is_a_thread(void) {
    start_target(), ask(START), trace();
    REQUIRE(enable(0) == -ENODEV);
}

int main(int argc, char **argv) {
    static const struct test_case cases[] = {
        CASE(permissions),     CASE(strangers), CASE(before_exec),        CASE(another_vgpu),
        CASE(settings),        CASE(queues),    CASE(memory),             CASE(stopped_threads),
        CASE(killed_debugger), CASE(exits),     CASE(device_is_a_thread), CASE(starts_stepping),
        CASE(bad_packet),      CASE(page_fault),
    };
    REQUIRE(argc == 3 && pipe(notifier) == 0);
    program = argv[0], code_object = argv[2];
    if (!strcmp(argv[1], "target")) return obey();
    kfd = open_kfd();
    run_case(cases, COUNT(cases), argv[1]);
}
