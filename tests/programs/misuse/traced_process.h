/* usage: PROGRAM LIBRARY CODE_OBJECT before|traced
 *
 * Runs the cases before anything has started, or else in each later state of a process that has a tool. */
#pragma once
#include "cases.h"
#include "tracer/hsa_program.h"

#include <rocprofiler-sdk/registration.h>
#include <rocprofiler-sdk/rocprofiler.h>

#define SDK(call) REQUIRE(rocprofiler_##call == ROCPROFILER_STATUS_SUCCESS)

static enum state { BEFORE, INITIALISER, RUNNING, CALLBACK, FORKED, FINALISER, FINALISED } state;
static rocprofiler_context_id_t tracing;
static rocprofiler_client_id_t *tool_id;
static rocprofiler_client_finalize_t finalise_tool;
static _Atomic uint64_t enqueued, last_end;

static void run_in(enum state next) {
    static const char *const names[] = {"before", "initialiser", "running", "callback", "forked", "finaliser", "finalised"};
    state = next;
    state_name = names[next];
    run_cases();
}

static void run_forked(void) { run_in(FORKED); }

static void on_event(rocprofiler_callback_tracing_record_t record, rocprofiler_user_data_t *, void *) {
    bool enters = record.phase == ROCPROFILER_CALLBACK_PHASE_ENTER;
    if (record.kind == ROCPROFILER_CALLBACK_TRACING_KERNEL_DISPATCH) {
        rocprofiler_callback_tracing_kernel_dispatch_data_t *dispatch = record.payload;
        enqueued += enters;
        if (dispatch->end_timestamp) last_end = dispatch->end_timestamp;
    } else if (record.kind == ROCPROFILER_CALLBACK_TRACING_HSA_CORE_API) {
        if (enters && record.operation == ROCPROFILER_HSA_CORE_API_ID_hsa_status_string) run_in(CALLBACK);
    }
}

static int initialise_tool(rocprofiler_client_finalize_t finalise, void *) {
    finalise_tool = finalise;
    SDK(create_context(&tracing));
    // Some kinds are not provided.
    for (int kind = 1; kind < ROCPROFILER_CALLBACK_TRACING_LAST; kind++)
        rocprofiler_configure_callback_tracing_service(tracing, kind, NULL, 0, on_event, NULL);
    SDK(start_context(tracing));
    run_in(INITIALISER);
    return 0;
}

static void run_in_finaliser(void *) { run_in(FINALISER); }

static rocprofiler_tool_configure_result_t *configure_tool(uint32_t, const char *, uint32_t, rocprofiler_client_id_t *id) {
    static rocprofiler_tool_configure_result_t result = {sizeof result, initialise_tool, run_in_finaliser, NULL};
    tool_id = id;
    return &result;
}

static void trace_a_kernel(struct queue queue) {
    enqueued = last_end = 0;
    launch(queue, PLAIN, NO_SIGNAL);
    synchronise(queue);
    REQUIRE(enqueued == 1);
    while (!last_end) usleep(100);
}

int main(int argc, char **argv) {
    REQUIRE(argc == 4);
    if (!(subject = dlopen(argv[1], RTLD_NOW))) give_up(dlerror());
    code_object_path = argv[2];
    if (!strcmp(argv[3], "before")) return run_in(BEFORE), 0;

    SDK(force_configure(configure_tool));
    start_runtime();
    struct queue queue = new_queue(0, 64);
    trace_a_kernel(queue);
    run_in(RUNNING);
    HSA(hsa_status_string(HSA_STATUS_SUCCESS, &(const char *){NULL}));
    in_child(run_forked);
    // None of that has harmed the tool.
    trace_a_kernel(queue);
    finalise_tool(*tool_id);
    run_in(FINALISED);
}
