/* The tool that the benchmarks load. BENCH_TOOL says what it asks for:
 *   code-objects  code object callbacks alone
 *   stopped       those, and kernel records in a context that it never starts
 *   kernels       the same, started
 *   hip-call, hsa-call, hip-call-stopped, hsa-call-stopped
 *                 the same, with records of the workers' one call in place of the kernels'
 *   range         the same, with records of roctx ranges */
#include <rocprofiler-sdk/registration.h>
#include <rocprofiler-sdk/rocprofiler.h>
#include <stdatomic.h>
#include <stddef.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#define SDK(call)                                                                        \
    do {                                                                                 \
        rocprofiler_status_t status = (call);                                            \
        if (status != ROCPROFILER_STATUS_SUCCESS) {                                      \
            fprintf(stderr, "%s: %s\n", #call, rocprofiler_get_status_string(status)); \
            _exit(1);                                                                    \
        }                                                                                \
    } while (0)

enum { BUFFER_BYTES = 1 << 20 };

static rocprofiler_buffer_id_t buffer;
static atomic_uint_fast64_t timed;
static atomic_bool saw_code;

static void on_code_object(rocprofiler_callback_tracing_record_t record, rocprofiler_user_data_t *slot, void *data) {
    (void)record, (void)slot, (void)data;
    saw_code = true;
}

#define TIMES_OF(kind) offsetof(rocprofiler_buffer_tracing_##kind##_record_t, start_timestamp)
_Static_assert(TIMES_OF(hip_api) == TIMES_OF(kernel_dispatch) && TIMES_OF(hsa_api) == TIMES_OF(kernel_dispatch),
               "every record is read as a kernel's");

static void on_records(rocprofiler_context_id_t context, rocprofiler_buffer_id_t from,
                       rocprofiler_record_header_t **headers, size_t count, void *data, uint64_t dropped) {
    (void)context, (void)from, (void)data, (void)dropped;
    uint64_t good = 0;
    for (size_t i = 0; i < count; i++) {
        const rocprofiler_buffer_tracing_kernel_dispatch_record_t *record = headers[i]->payload;
        good += record->start_timestamp && record->end_timestamp >= record->start_timestamp;
    }
    timed += good;
}

static int initialize(rocprofiler_client_finalize_t finalize, void *mode) {
    (void)finalize;
    rocprofiler_context_id_t code = {0}, records = {0};
    SDK(rocprofiler_create_context(&code));
    SDK(rocprofiler_configure_callback_tracing_service(code, ROCPROFILER_CALLBACK_TRACING_CODE_OBJECT, NULL, 0,
                                                       on_code_object, NULL));
    SDK(rocprofiler_start_context(code));
    if (!strcmp(mode, "code-objects")) return 0;

    rocprofiler_buffer_tracing_kind_t kind = ROCPROFILER_BUFFER_TRACING_KERNEL_DISPATCH;
    rocprofiler_tracing_operation_t operation = ROCPROFILER_KERNEL_DISPATCH_COMPLETE;
    if (strstr(mode, "hip-call"))
        kind = ROCPROFILER_BUFFER_TRACING_HIP_RUNTIME_API, operation = ROCPROFILER_HIP_RUNTIME_API_ID_hipGetDevice;
    if (strstr(mode, "hsa-call"))
        kind = ROCPROFILER_BUFFER_TRACING_HSA_CORE_API, operation = ROCPROFILER_HSA_CORE_API_ID_hsa_system_get_info;
    if (!strcmp(mode, "range"))
        kind = ROCPROFILER_BUFFER_TRACING_MARKER_CORE_RANGE_API,
        operation = ROCPROFILER_MARKER_CORE_RANGE_API_ID_roctxThreadRangeA;
    SDK(rocprofiler_create_context(&records));
    SDK(rocprofiler_create_buffer(records, BUFFER_BYTES, BUFFER_BYTES / 2, ROCPROFILER_BUFFER_POLICY_LOSSLESS,
                                  on_records, NULL, &buffer));
    SDK(rocprofiler_configure_buffer_tracing_service(records, kind, &operation, 1, buffer));
    if (!strstr(mode, "stopped")) SDK(rocprofiler_start_context(records));
    return 0;
}

rocprofiler_tool_configure_result_t *rocprofiler_configure(uint32_t version, const char *version_text,
                                                           uint32_t priority, rocprofiler_client_id_t *client) {
    (void)version, (void)version_text, (void)priority;
    static rocprofiler_tool_configure_result_t result = {sizeof result, initialize, NULL, NULL};
    client->name = "bench";
    result.tool_data = getenv("BENCH_TOOL");
    return result.tool_data ? &result : NULL;
}

uint64_t bench_deliver(void) {
    /* An idle tool has no records to show that it is there, and an absent one would look cheap. */
    if (!saw_code) {
        fputs("the tool was never told of a code object, so the runtime is not hooked\n", stderr);
        _exit(1);
    }
    if (buffer.handle) SDK(rocprofiler_flush_buffer(buffer));
    return timed;
}
