// Prints each marker callback and record on a line:
//   enter|exit|record KIND OPERATION THREAD ID ANCESTOR EXTERNAL START END ARGUMENT
// It stops tracing marks and ranges at roctxProfilerPause, and goes on at roctxProfilerResume.
#define _GNU_SOURCE
#include <dlfcn.h>
#include <inttypes.h>
#include <rocprofiler-sdk/registration.h>
#include <rocprofiler-sdk/rocprofiler.h>
#include <string.h>
#include <unistd.h>

#include "expect.h"

#define OK(call) EXPECT((call) == ROCPROFILER_STATUS_SUCCESS)

static rocprofiler_context_id_t core, control;

static void print(const char *what, const char *kind, const char *operation, uint64_t thread,
                  rocprofiler_correlation_id_t id, uint64_t start, uint64_t end, const char *argument) {
    // With stdio, a forked child would flush a half-written line again.
    char line[256];
    int length = snprintf(line, sizeof line,
                          "%s %s %s %" PRIu64 " %" PRIu64 " %" PRIu64 " %" PRIu64 " %" PRIu64 " %" PRIu64 " %s\n", what,
                          kind, operation, thread, id.internal, id.ancestor, id.external.value, start, end, argument);
    EXPECT(write(1, line, length) == length);
}

static void on_call(rocprofiler_callback_tracing_record_t record, rocprofiler_user_data_t *kept, void *data) {
    (void)data;
    const rocprofiler_callback_tracing_marker_api_data_t *call = record.payload;
    const char *kind, *operation, *argument = "-";
    OK(rocprofiler_query_callback_tracing_kind_name(record.kind, &kind, NULL));
    OK(rocprofiler_query_callback_tracing_kind_operation_name(record.kind, record.operation, &operation, NULL));
    if (operation[strlen(operation) - 1] == 'A' || strstr(operation, "Name"))
        argument = call->args.roctxMarkA.message ? call->args.roctxMarkA.message : "null";

    bool entering = record.phase == ROCPROFILER_CALLBACK_PHASE_ENTER;
    if (entering) kept->value = record.correlation_id.internal;
    EXPECT(kept->value == record.correlation_id.internal);
    print(entering ? "enter" : "exit", kind, operation, record.thread_id, record.correlation_id, 0, 0, argument);

    if (entering && !strcmp(operation, "roctxProfilerPause")) OK(rocprofiler_stop_context(core));
    if (!entering && !strcmp(operation, "roctxProfilerResume")) OK(rocprofiler_start_context(core));
}

static void on_records(rocprofiler_context_id_t context, rocprofiler_buffer_id_t buffer,
                       rocprofiler_record_header_t **headers, size_t count, void *data, uint64_t dropped) {
    (void)context, (void)buffer, (void)data;
    EXPECT(dropped == 0);
    for (size_t i = 0; i < count; i++) {
        const rocprofiler_buffer_tracing_marker_api_record_t *record = headers[i]->payload;
        const char *kind, *operation;
        OK(rocprofiler_query_buffer_tracing_kind_name(record->kind, &kind, NULL));
        OK(rocprofiler_query_buffer_tracing_kind_operation_name(record->kind, record->operation, &operation, NULL));
        print("record", kind, operation, record->thread_id, record->correlation_id, record->start_timestamp,
              record->end_timestamp, "-");
    }
}

static int on_request(rocprofiler_thread_id_t thread, rocprofiler_context_id_t context,
                      rocprofiler_external_correlation_id_request_kind_t kind,
                      rocprofiler_tracing_operation_t operation, uint64_t internal,
                      rocprofiler_user_data_t *external, void *data) {
    (void)thread, (void)context, (void)kind, (void)operation, (void)data;
    external->value = internal + 1000;
    return 0;
}

static void trace(rocprofiler_context_id_t context, rocprofiler_callback_tracing_kind_t kind) {
    OK(rocprofiler_configure_callback_tracing_service(context, kind, NULL, 0, on_call, NULL));
}

static int initialize(rocprofiler_client_finalize_t finalize, void *data) {
    (void)finalize, (void)data;
    if (getenv("TOOL_STARTS_SLOWLY")) {
        void (*mark)(const char *) = (void (*)(const char *))dlsym(RTLD_DEFAULT, "roctxMarkA");
        mark("from-the-tool");
        usleep(100000);
    }
    OK(rocprofiler_create_context(&core));
    OK(rocprofiler_create_context(&control));
    rocprofiler_buffer_id_t buffer = {0};
    OK(rocprofiler_create_buffer(core, 1 << 16, 1 << 15, ROCPROFILER_BUFFER_POLICY_LOSSLESS, on_records, NULL,
                                 &buffer));
    OK(rocprofiler_configure_buffer_tracing_service(core, ROCPROFILER_BUFFER_TRACING_MARKER_CORE_RANGE_API, NULL, 0,
                                                    buffer));
    if (!getenv("TOOL_TAKES_RANGE_RECORDS_ONLY")) {
        OK(rocprofiler_configure_buffer_tracing_service(core, ROCPROFILER_BUFFER_TRACING_MARKER_CORE_API, NULL, 0,
                                                        buffer));
        trace(core, ROCPROFILER_CALLBACK_TRACING_MARKER_CORE_API);
        trace(core, ROCPROFILER_CALLBACK_TRACING_MARKER_CORE_RANGE_API);
    }
    trace(control, ROCPROFILER_CALLBACK_TRACING_MARKER_CONTROL_API);
    trace(control, ROCPROFILER_CALLBACK_TRACING_MARKER_NAME_API);
    rocprofiler_external_correlation_id_request_kind_t ranges =
        ROCPROFILER_EXTERNAL_CORRELATION_REQUEST_MARKER_CORE_RANGE_API;
    OK(rocprofiler_configure_external_correlation_id_request_service(core, &ranges, 1, on_request, NULL));
    OK(rocprofiler_start_context(core));
    OK(rocprofiler_start_context(control));
    return 0;
}

rocprofiler_tool_configure_result_t *rocprofiler_configure(uint32_t version, const char *runtime, uint32_t priority,
                                                           rocprofiler_client_id_t *id) {
    (void)version, (void)runtime, (void)priority, (void)id;
    static rocprofiler_tool_configure_result_t result = {.size = sizeof result, .initialize = initialize};
    return &result;
}

void tool_start_late(void) { OK(rocprofiler_force_configure(rocprofiler_configure)); }

// For roctxRegisterTracerCallback, as Proton has one beside its SDK callbacks.
int tool_tracer(uint32_t domain, uint32_t operation, void *data) {
    (void)domain, (void)data;
    dprintf(2, "tool's tracer %u\n", operation);
    return 0;
}
