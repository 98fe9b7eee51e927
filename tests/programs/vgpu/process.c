/* The device's process, as the application and its parent see it. */
#define _GNU_SOURCE
#include <dirent.h>
#include <errno.h>
#include <signal.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/wait.h>

#include "hsa_cases.h"

static hsa_queue_t *queue;
static uint64_t quick;

static void run_a_kernel(void) {
    if (!queue) {
        start_runtime();
        quick = load_kernel(0, "quick.kd");
        queue = new_queue(0);
    }
    await(dispatch(queue, quick, ORDERED));
}

/* A process's state letter, or 0 if it is gone. */
static char state_of(pid_t pid, char name[32]) {
    char path[40], state = 0;
    snprintf(path, sizeof path, "/proc/%d/stat", pid);
    FILE *file = fopen(path, "r");
    if (file && fscanf(file, "%*d (%31[^)]) %c", name, &state) != 2) state = 0;
    if (file) fclose(file);
    return state;
}

/* The live device of an application, or 0. */
static pid_t device_of(pid_t application) {
    char wanted[32], name[32];
    pid_t found = 0;
    snprintf(wanted, sizeof wanted, "vgpu-%d", application);
    DIR *all = opendir("/proc");
    for (struct dirent *entry; (entry = readdir(all));) {
        char state = state_of(atoi(entry->d_name), name);
        if (state && state != 'Z' && state != 'X' && !strcmp(name, wanted)) found = atoi(entry->d_name);
    }
    closedir(all);
    return found;
}

static void await_end_of_device(pid_t application) {
    while (device_of(application)) usleep(1000);
}

static int status_of(pid_t child) {
    int status;
    REQUIRE(waitpid(child, &status, 0) == child);
    return status;
}

static void block_sigchld(void) {
    sigset_t set;
    sigemptyset(&set);
    sigaddset(&set, SIGCHLD);
    sigprocmask(SIG_BLOCK, &set, NULL);
}

static void require_no_child(int flags) {
    sigset_t pending;
    REQUIRE(waitpid(-1, NULL, WNOHANG | flags) == -1 && errno == ECHILD);
    REQUIRE(sigpending(&pending) == 0 && !sigismember(&pending, SIGCHLD));
}

static void invisible(void) {
    int ends[2];
    char byte;
    block_sigchld();
    REQUIRE(pipe(ends) == 0);
    run_a_kernel();
    REQUIRE(device_of(getpid()));
    require_no_child(0);
    close(ends[1]);
    REQUIRE(read(ends[0], &byte, 1) == 0);
}

static void invisible_to_a_subreaper(void) {
    REQUIRE(prctl(PR_SET_CHILD_SUBREAPER, 1) == 0);
    invisible();
}

/* Ends an application with `end` while a kernel is stuck. Returns its status, once its standard
 * error has no writer left and its device is gone. */
static int outlive(void (*end)(void)) {
    int ends[2];
    char text[256];
    REQUIRE(pipe(ends) == 0);
    pid_t application = fork();
    if (!application) {
        dup2(ends[1], STDERR_FILENO);
        run_a_kernel();
        REQUIRE(is_pending(dispatch(queue, load_kernel(0, "stuck.kd"), ORDERED)) && device_of(getpid()));
        end();
    }
    close(ends[1]);
    for (ssize_t bytes; (bytes = read(ends[0], text, sizeof text)) > 0;) fwrite(text, 1, bytes, stderr);
    await_end_of_device(application);
    return status_of(application);
}

static void exit_with_3(void) { exit(3); }
static void kill_self(void) { raise(SIGKILL); }

static void exec_self(void) {
    block_sigchld();
    execl("/proc/self/exe", "process", "after_exec", code_object, NULL);
    REQUIRE(!"exec returned");
}

static void after_exec(void) {
    await_end_of_device(getpid());
    require_no_child(__WALL);
    run_a_kernel();
}

static void ends_on_exit(void) { REQUIRE(outlive(exit_with_3) == W_EXITCODE(3, 0)); }
static void ends_on_kill(void) { REQUIRE(outlive(kill_self) == SIGKILL); }
static void ends_on_exec(void) { REQUIRE(outlive(exec_self) == 0); }

static void fork_after_init(void) {
    run_a_kernel();
    pid_t device = device_of(getpid()), child = fork();
    if (!child) _exit(0);
    REQUIRE(status_of(child) == 0);
    run_a_kernel();
    REQUIRE(device && device_of(getpid()) == device);
}

/* Two signals lie in memory that the parent shares. It opens the barrier while the child is stopped. */
static void runs_while_stopped(void) {
    enum { GATE, DONE };
    amd_signal_t *signals = mmap(NULL, 4096, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
    signals[GATE].value = signals[DONE].value = 1;
    pid_t application = fork();
    if (!application) {
        amd_signal_t *pinned;
        run_a_kernel();
        HSA(hsa_amd_memory_lock(signals, 4096, gpus, 1, (void **)&pinned));
        hsa_barrier_and_packet_t barrier = {.dep_signal = {{(uint64_t)&pinned[GATE]}}};
        packet_t packet = packet_for(quick, (hsa_signal_t){(uint64_t)&pinned[DONE]});
        submit(queue, HSA_PACKET_TYPE_BARRIER_AND, &barrier);
        submit(queue, DISPATCH, &packet);
        raise(SIGSTOP);
        exit(0);
    }
    int status;
    REQUIRE(waitpid(application, &status, WUNTRACED) == application && WIFSTOPPED(status));
    REQUIRE(signals[DONE].value == 1);
    signals[GATE].value = 0;
    while (signals[DONE].value) usleep(1000);
    kill(application, SIGCONT);
    REQUIRE(status_of(application) == 0);
}

/* How many workers the device has. Adds up how often they have gone to sleep, and how many are awake. */
static int workers_of(pid_t device, long *sleeps, int *awake) {
    char path[64], line[128], name[32];
    int workers = 0;
    *sleeps = *awake = 0;
    snprintf(path, sizeof path, "/proc/%d/task", device);
    DIR *tasks = opendir(path);
    for (struct dirent *entry; tasks && (entry = readdir(tasks));) {
        pid_t task = atoi(entry->d_name);
        snprintf(path, sizeof path, "/proc/%d/status", task);
        FILE *status = task && task != device ? fopen(path, "r") : NULL;
        if (!status) continue;
        for (long count; fgets(line, sizeof line, status);)
            if (sscanf(line, "voluntary_ctxt_switches: %ld", &count) == 1) *sleeps += count;
        fclose(status);
        workers++, *awake += state_of(task, name) != 'S';
    }
    if (tasks) closedir(tasks);
    return workers;
}

static void workers(void) {
    pid_t *device = mmap(NULL, 4096, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0), application = fork();
    long before, after;
    int awake;
    if (!application) {
        run_a_kernel();
        *device = device_of(getpid());
        packet_t large = packet_for(quick, new_signal(1));
        large.grid_size_x = 64 * 100000;
        submit(queue, DISPATCH, &large);
        await(large.completion_signal);
        do REQUIRE(workers_of(*device, &before, &awake) == 2);
        while (awake);
        workers_of(*device, &before, &awake);
        for (int i = 0; i < 100; i++) run_a_kernel();
        REQUIRE(workers_of(*device, &after, &awake) == 2 && after == before && !awake);
        kill_self();
    }
    REQUIRE(status_of(application) == SIGKILL);
    while (workers_of(*device, &after, &awake)) usleep(1000);
}

static void as_thread(void) {
    run_a_kernel();
    REQUIRE(!device_of(getpid()));
}

static hsa_status_t exit_on_fault(const hsa_amd_event_t *event, void *unused) {
    (void)unused;
    _exit(event->event_type != HSA_AMD_GPU_MEMORY_FAULT_EVENT);
}

static void device_killed(void) {
    run_a_kernel();
    HSA(hsa_amd_register_system_event_handler(exit_on_fault, NULL));
    pid_t device = device_of(getpid());
    REQUIRE(device > 0 && kill(device, SIGKILL) == 0);
    for (;;) pause();
}

int main(int argc, char **argv) {
    static const struct test_case cases[] = {
        CASE(invisible),  CASE(invisible_to_a_subreaper), CASE(ends_on_exit),       CASE(ends_on_kill), CASE(ends_on_exec),
        CASE(after_exec), CASE(fork_after_init),          CASE(runs_while_stopped), CASE(as_thread),    CASE(device_killed),
        CASE(workers),
    };
    REQUIRE(argc == 3);
    code_object = argv[2];
    run_case(cases, COUNT(cases), argv[1]);
}
