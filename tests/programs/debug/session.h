// The host side of a debugger: it starts the target, traces its main thread, and serves the library's
// callbacks and events while it waits.
#pragma once

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <signal.h>
#include <sys/ptrace.h>
#include <sys/user.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

#include "library.h"
#include "protocol.h"

enum { PATIENCE_SECONDS = 60 };

static char **target_command;
static struct {
    pid_t pid;
    int commands, answers, has_ended, status;
    status_t pid_status;
} target;
#define CLIENT ((amd_dbgapi_client_process_id_t) & target)
#define THREAD ((amd_dbgapi_client_thread_id_t) & target.pid)

static enum { WRITE_BREAKPOINTS, IGNORE_BREAKPOINTS, REFUSE_BREAKPOINTS } breakpoint_policy;
static struct {
    amd_dbgapi_breakpoint_id_t id;
    uint64_t address;
    uint8_t replaced;
} host_breakpoint;

// While this is set, events of the runtime and its code objects are printed.
static int shows_events = 1;
static int runtime_state;
// Events of waves that were reported and processed since these were last zeroed.
static int stops, terminations;

static size_t transfer(uint64_t address, size_t size, void *into, const void *from) {
    char path[32];
    snprintf(path, sizeof path, "/proc/%d/mem", target.pid);
    int file = open(path, O_RDWR);
    ssize_t count = into ? pread(file, into, size, address) : pwrite(file, from, size, address);
    close(file);
    return count < 0 ? 0 : count;
}

static void arm(int is_armed) {
    transfer(host_breakpoint.address, 1, NULL, is_armed ? &(uint8_t){0xcc} : &host_breakpoint.replaced);
}

static status_t on_info(amd_dbgapi_client_process_id_t, amd_dbgapi_client_process_info_t query, size_t,
                        void *value) {
    if (query != AMD_DBGAPI_CLIENT_PROCESS_INFO_OS_PID) return AMD_DBGAPI_STATUS_ERROR_NOT_AVAILABLE;
    if (target.pid_status == OK) *(pid_t *)value = target.pid;
    return target.pid_status;
}

static status_t on_insert(amd_dbgapi_client_process_id_t, uint64_t address, amd_dbgapi_breakpoint_id_t id) {
    if (breakpoint_policy == REFUSE_BREAKPOINTS) return AMD_DBGAPI_STATUS_ERROR;
    if (host_breakpoint.id.handle) fail("a second host breakpoint");
    host_breakpoint.id = id;
    host_breakpoint.address = address;
    transfer(address, 1, &host_breakpoint.replaced, NULL);
    arm(breakpoint_policy == WRITE_BREAKPOINTS);
    return OK;
}

static status_t on_remove(amd_dbgapi_client_process_id_t, amd_dbgapi_breakpoint_id_t id) {
    if (id.handle != host_breakpoint.id.handle) fail("an unknown host breakpoint is removed");
    arm(0);
    host_breakpoint.id.handle = 0;
    return OK;
}

static status_t on_transfer(amd_dbgapi_client_process_id_t, uint64_t address, uint64_t *size, void *into,
                            const void *from) {
    *size = transfer(address, *size, into, from);
    return *size ? OK : AMD_DBGAPI_STATUS_ERROR_MEMORY_ACCESS;
}

static void on_log(amd_dbgapi_log_level_t level, const char *message) {
    fprintf(stderr, "log %d: %s\n", level, message);
}

static amd_dbgapi_callbacks_t callbacks = {malloc, free, on_info, on_insert, on_remove, on_transfer, on_log};

static void step_over_host_breakpoint(void) {
    int status;
    arm(0);
    ptrace(PTRACE_SINGLESTEP, target.pid, 0, 0);
    if (waitpid(target.pid, &status, __WALL) < 0 || !WIFSTOPPED(status)) fail("the target ended in a host step");
    arm(1);
    ptrace(PTRACE_CONT, target.pid, 0, 0);
}

static void serve_thread(void) {
    int status;
    while (!target.has_ended && waitpid(target.pid, &status, WNOHANG | __WALL) > 0) {
        struct user_regs_struct registers;
        if (!WIFSTOPPED(status)) {
            target.has_ended = 1;
            target.status = status;
        } else if (WSTOPSIG(status) != SIGTRAP) {
            ptrace(PTRACE_CONT, target.pid, 0, WSTOPSIG(status));
        } else {
            ptrace(PTRACE_GETREGS, target.pid, 0, &registers);
            if (--registers.rip != host_breakpoint.address) fail("the target trapped elsewhere");
            ptrace(PTRACE_SETREGS, target.pid, 0, &registers);
            amd_dbgapi_breakpoint_action_t action;
            MUST(report_breakpoint_hit, host_breakpoint.id, THREAD, &action);
            if (shows_events)
                printf("host breakpoint: %s\n", action == AMD_DBGAPI_BREAKPOINT_ACTION_HALT ? "halt" : "resume");
            if (action == AMD_DBGAPI_BREAKPOINT_ACTION_RESUME) step_over_host_breakpoint();
        }
    }
}

// Reports the next event without processing it.
static amd_dbgapi_event_kind_t next_event(amd_dbgapi_event_id_t *event) {
    amd_dbgapi_event_kind_t kind;
    MUST(process_next_pending_event, process, event, &kind);
    return kind;
}

static void handle(amd_dbgapi_event_id_t event, amd_dbgapi_event_kind_t kind) {
    stops += kind == AMD_DBGAPI_EVENT_KIND_WAVE_STOP;
    terminations += kind == AMD_DBGAPI_EVENT_KIND_WAVE_COMMAND_TERMINATED;
    if (kind == AMD_DBGAPI_EVENT_KIND_RUNTIME) runtime_state = ASK(int, event, event, EVENT_INFO_RUNTIME_STATE);
    if (shows_events && kind > AMD_DBGAPI_EVENT_KIND_WAVE_COMMAND_TERMINATED)
        describe("event", event.handle, "P4nnn4n", 0);
    if (shows_events && kind == AMD_DBGAPI_EVENT_KIND_CODE_OBJECT_LIST_UPDATED)
        printf("code objects: %zu\n", list_of("process_code_object", process.handle).count);
    int resumes_thread = kind == AMD_DBGAPI_EVENT_KIND_BREAKPOINT_RESUME;
    if (resumes_thread && ASK(void *, event, event, EVENT_INFO_CLIENT_THREAD) != THREAD)
        fail("the wrong thread is resumed");
    MUST(event_processed, event);
    if (resumes_thread) step_over_host_breakpoint();
}

static void handle_events(void) {
    amd_dbgapi_event_id_t event;
    for (amd_dbgapi_event_kind_t kind; (kind = next_event(&event));) handle(event, kind);
}

// Waits a moment for anything. Events are fetched only if the notifier says so, so a lost wake-up is a hang.
static void serve(void) {
    struct pollfd notifier = {process.handle ? ASK(int, process, process, PROCESS_INFO_NOTIFIER) : -1, POLLIN, 0};
    serve_thread();
    if (poll(&notifier, 1, 1) <= 0) return;
    char bytes[256];
    while (read(notifier.fd, bytes, sizeof bytes) > 0) {
    }
    handle_events();
}

#define WAIT_UNTIL(condition)                              \
    for (time_t since = time(NULL); !(condition); serve()) \
        if (time(NULL) > since + PATIENCE_SECONDS) fail("%s:%d: never %s", __FILE__, __LINE__, #condition)

static int has_answer(void) { return poll(&(struct pollfd){target.answers, POLLIN, 0}, 1, 0) > 0; }

static uint64_t await_answer(void) {
    uint64_t answer;
    WAIT_UNTIL(has_answer());
    if (read(target.answers, &answer, sizeof answer) != sizeof answer) fail("the target ended without an answer");
    return answer;
}

static void tell(enum command command) {
    if (write(target.commands, &(char){command}, 1) != 1) fail("cannot command the target");
}

static uint64_t command(enum command command) {
    tell(command);
    return await_answer();
}

static void start_untraced(void) {
    int commands[2], answers[2];
    if (pipe2(commands, O_CLOEXEC) || pipe2(answers, O_CLOEXEC)) fail("no pipes");
    target = (__typeof__(target)){.pid = fork(), .commands = commands[1], .answers = answers[0]};
    if (target.pid == 0) {
        dup2(commands[0], STDIN_FILENO);
        dup2(answers[1], STDOUT_FILENO);
        execv(target_command[0], target_command);
        _exit(127);
    }
    close(commands[0]);
    close(answers[1]);
    await_answer();
}

static void start(void) {
    start_untraced();
    if (ptrace(PTRACE_SEIZE, target.pid, 0, PTRACE_O_EXITKILL))
        fail("cannot trace the target: %s", strerror(errno));
}

static void attach(void) {
    runtime_state = 0;
    MUST(process_attach, CLIENT, &process);
}

static void detach(void) {
    MUST(process_detach, process);
    process.handle = 0;
    if (host_breakpoint.id.handle) fail("the host breakpoint was left behind");
}

static void await_end(void) {
    WAIT_UNTIL(target.has_ended);
    close(target.commands);
    close(target.answers);
}

static void show_end(void) {
    await_end();
    printf("target: %s %d\n", WIFEXITED(target.status) ? "exit" : "signal",
           WIFEXITED(target.status) ? WEXITSTATUS(target.status) : WTERMSIG(target.status));
}

// Detaches if need be, and lets the target end.
static void finish(void) {
    if (process.handle) detach();
    tell(QUIT);
    show_end();
}
