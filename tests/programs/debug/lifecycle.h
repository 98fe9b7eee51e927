// Scenarios about attaching and detaching, the runtime, and code objects.
#pragma once

#include <hsa/hsa.h>

#include "session.h"

static const char *const process_lists[] = {"process_agent",    "process_code_object", "process_queue",
                                            "process_dispatch", "process_workgroup",   "process_wave"};

// Prints each list's length, or "same" if the library says that it hasn't changed.
static void show_changes(const char *label) {
    printf("%s:", label);
    for (size_t i = 0; i < COUNT(process_lists); i++) {
        struct list list;
        amd_dbgapi_changed_t changed;
        status_t status = ((list_function *)symbol_named("amd_dbgapi_%s_list", process_lists[i]))(
            process.handle, &list.count, &list.ids, &changed);
        printf(" %s=", process_lists[i] + strlen("process_"));
        if (status != OK) printf("%s", word(status));
        else if (changed) printf("%zu", list.count);
        else printf("same%s", list.count || list.ids ? ", yet not null" : "");
    }
    putchar('\n');
}

static void show_code_objects(void) {
    struct list all = list_of("process_code_object", process.handle);
    int in_files = 0, in_memory = 0;
    for (size_t i = 0; i < all.count; i++) {
        const char *uri =
            ASK(char *, code_object, (amd_dbgapi_code_object_id_t){all.ids[i]}, CODE_OBJECT_INFO_URI_NAME);
        in_files += !strncmp(uri, "file://", 7);
        in_memory += !strncmp(uri, "memory://", 9);
        describe("code_object", all.ids[i], "P-n", 1);
    }
    printf("%zu code objects: %d in files, %d in memory\n", all.count, in_files, in_memory);
}

static void show_devices(void) {
    describe("process", process.handle, "f8444f", 1);
    struct list agents = list_of("process_agent", process.handle),
                queues = list_of("process_queue", process.handle);
    // Libraries don't list in one order.
    for (uint64_t last = 0, shown = 0; shown < agents.count; shown++) {
        uint64_t next = -1, next_id = 0;
        for (size_t i = 0; i < agents.count; i++) {
            uint64_t id = ASK(uint64_t, agent, (amd_dbgapi_agent_id_t){agents.ids[i]}, AGENT_INFO_OS_ID);
            if (id > last && id < next) next = id, next_id = agents.ids[i];
        }
        describe("agent", next_id, "PsA42244888", 1);
        last = next;
    }
    for (uint64_t os_id = 0; os_id < 64; os_id++)
        for (size_t i = 0; i < queues.count; i++)
            if (ASK(uint64_t, queue, (amd_dbgapi_queue_id_t){queues.ids[i]}, QUEUE_INFO_OS_ID) == os_id)
                describe("queue", queues.ids[i], "nPA444n88", 1);
}

static void attach_early(void) {
    start();
    attach();
    SHOW("again", process_attach, CLIENT, &(amd_dbgapi_process_id_t){0});
    show_devices();
    show_changes("before the runtime");
    SHOW("bad value", process_set_wave_creation, process, 2);
    SHOW("bad value", set_memory_precision, process, 2);
    SHOW("precise", set_memory_precision, process, AMD_DBGAPI_MEMORY_PRECISION_PRECISE);
    SHOW("precise", set_alu_exceptions_precision, process, AMD_DBGAPI_ALU_EXCEPTIONS_PRECISION_PRECISE);
    command(START_HIP);
    show_changes("with the runtime");
    show_changes("again");
    show_devices();
    show_code_objects();
    describe("breakpoint", host_breakpoint.id.handle, "P", 1);
    puts("loading");
    command(LOAD_MODULE);
    show_changes("loaded");
    command(UNLOAD_MODULE);
    show_changes("unloaded");
    finish();
}

static void attach_late(void) {
    start();
    command(START_HIP);
    attach();
    amd_dbgapi_event_id_t event;
    printf("first event: %d\n", next_event(&event));
    describe("event", event.handle, "P4nnn4n", 1);
    SHOW("once", event_processed, event);
    SHOW("twice", event_processed, event);
    show_changes("attached");
    show_devices();
    show_code_objects();
    amd_dbgapi_process_id_t first = process;
    amd_dbgapi_agent_id_t agent = {list_of("process_agent", process.handle).ids[0]};
    detach();
    SHOW("twice", process_detach, first);
    attach();
    handle_events();
    printf("the new process id is %s\n", process.handle == first.handle ? "reused" : "new");
    describe("agent", agent.handle, "P", 0);
    printf("finalize: %s\n", word(FUNCTION(finalize)()));
    process.handle = 0;
    printf("host breakpoint: %s\n", host_breakpoint.id.handle ? "left" : "removed");
    finish();
}

static void runtime_restart(void) {
    start();
    attach();
    for (int i = 0; i < 2; i++) {
        printf("started: %" PRIu64 "\n", command(START_HSA));
        printf("ended: %" PRIu64 "\n", command(END_HSA));
        printf("state %d, %zu code objects, host breakpoint %s\n", runtime_state,
               list_of("process_code_object", process.handle).count,
               host_breakpoint.id.handle ? "left" : "removed");
    }
    finish();
}

// The runtime waits for its event to be processed, or for the debugger to leave.
static void runtime_waits(void) {
    start();
    attach();
    tell(START_HSA);
    amd_dbgapi_event_id_t event;
    for (time_t since = time(NULL); !next_event(&event); usleep(1000))
        if (time(NULL) > since + PATIENCE_SECONDS) fail("the runtime never started");
    usleep(200 * 1000);
    printf("the runtime %s\n", has_answer() ? "went on" : "waits");
    detach();
    printf("started: %" PRIu64 "\n", await_answer());
    finish();
}

// Whether or not the runtime can be debugged, the program works.
static void run_attached(void) {
    start();
    attach();
    shows_events = 0;
    command(START_HIP);
    printf("runtime state %d, %s queues\n", runtime_state,
           list_of("process_queue", process.handle).count ? "some" : "no");
    command(LAUNCH_PROBE);
    command(OPEN_GATE);
    printf("sum %" PRIu64 "\n", command(FINISH));
    finish();
}

static void refused_breakpoint(void) {
    breakpoint_policy = REFUSE_BREAKPOINTS;
    run_attached();
}

// As the ROCm debug agent does.
static void attach_to_self(void) {
    breakpoint_policy = IGNORE_BREAKPOINTS;
    printf("started: %d\n", hsa_init());
    target.pid = getpid();
    attach();
    handle_events();
    show_changes("attached");
    detach();
    printf("ended: %d\n", hsa_shut_down());
}
