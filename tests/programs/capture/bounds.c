/* A tool that writes each dispatch's id, start, end and error bound to the file `live`. */
#include <rocprofiler-sdk/registration.h>
#include <rocprofiler-sdk/rocprofiler.h>
#include <stdio.h>
#include <stdlib.h>
#include <wavetap/timestamps.h>

#define EXPECT(call, status) \
    if ((call) != ROCPROFILER_STATUS_##status) fprintf(stderr, "bounds: %s\n", #call), abort()

static rocprofiler_buffer_id_t buffer;
static FILE *out;

static void on_records(rocprofiler_context_id_t context, rocprofiler_buffer_id_t id,
                       rocprofiler_record_header_t **headers, size_t count, void *data, uint64_t dropped) {
    (void)context, (void)id, (void)data, (void)dropped;
    if (!out) out = fopen("live", "w");
    for (size_t i = 0; i < count; i++) {
        const rocprofiler_buffer_tracing_kernel_dispatch_record_t *record = headers[i]->payload;
        uint64_t error_ns;
        EXPECT(wavetap_query_timestamp_error(record->end_timestamp, NULL), ERROR_INVALID_ARGUMENT);
        EXPECT(wavetap_query_timestamp_error(0, &error_ns), ERROR_INVALID_ARGUMENT);
        EXPECT(wavetap_query_timestamp_error(record->end_timestamp, &error_ns), SUCCESS);
        fprintf(out, "%lu %lu %lu %lu\n", record->dispatch_info.dispatch_id, record->start_timestamp,
                record->end_timestamp, error_ns);
    }
    fflush(out);
}

static int initialize(rocprofiler_client_finalize_t end_early, void *data) {
    (void)end_early;
    rocprofiler_context_id_t context = {0};
    EXPECT(rocprofiler_create_context(&context), SUCCESS);
    EXPECT(rocprofiler_create_buffer(context, 1 << 20, 1 << 19, ROCPROFILER_BUFFER_POLICY_LOSSLESS, on_records,
                                     data, &buffer),
           SUCCESS);
    EXPECT(rocprofiler_configure_buffer_tracing_service(context, ROCPROFILER_BUFFER_TRACING_KERNEL_DISPATCH,
                                                        NULL, 0, buffer),
           SUCCESS);
    EXPECT(rocprofiler_start_context(context), SUCCESS);
    return 0;
}

static void finalize(void *data) {
    (void)data;
    EXPECT(rocprofiler_flush_buffer(buffer), SUCCESS);
}

rocprofiler_tool_configure_result_t *rocprofiler_configure(uint32_t version, const char *version_text,
                                                           uint32_t priority, rocprofiler_client_id_t *client) {
    (void)version, (void)version_text, (void)priority;
    static rocprofiler_tool_configure_result_t result = {sizeof result, initialize, finalize, NULL};
    client->name = "bounds";
    return &result;
}
