/* An SDK tool that prints its kernels and launches. With ALSO_ROCTRACER it is a roctracer client too. */
#include <rocprofiler-sdk/registration.h>
#include <rocprofiler-sdk/rocprofiler.h>

#include "client.h"

static rocprofiler_buffer_id_t buffer;

static void print(rocprofiler_context_id_t context, rocprofiler_buffer_id_t id, rocprofiler_record_header_t **headers,
                  size_t count, void *data, uint64_t dropped) {
    (void)context, (void)id, (void)data, (void)dropped;
    for (size_t i = 0; i < count; i++) {
        const rocprofiler_buffer_tracing_kernel_dispatch_record_t *kernel = headers[i]->payload;
        const rocprofiler_buffer_tracing_hip_api_record_t *call = headers[i]->payload;
        if (headers[i]->kind == ROCPROFILER_BUFFER_TRACING_KERNEL_DISPATCH)
            printf("sdk_kernel id=%lu begin=%lu end=%lu thread=%lu\n", kernel->correlation_id.internal,
                   kernel->start_timestamp, kernel->end_timestamp, kernel->thread_id);
        else
            printf("sdk_span id=%lu begin=%lu end=%lu\n", call->correlation_id.internal, call->start_timestamp,
                   call->end_timestamp);
    }
}

static void print_early(uint32_t domain, uint32_t op, const void *data, void *arg) {
    (void)domain, (void)op, (void)data, (void)arg;
    printf("early thread=%u\n", thread_id());
}

static int initialize(rocprofiler_client_finalize_t end, void *data) {
    (void)end, (void)data;
    rocprofiler_context_id_t context = {0};
    rocprofiler_tracing_operation_t launch = ROCPROFILER_HIP_RUNTIME_API_ID_hipLaunchKernel;
    OK(rocprofiler_create_context(&context));
    OK(rocprofiler_create_buffer(context, 1 << 20, 1 << 19, ROCPROFILER_BUFFER_POLICY_LOSSLESS, print, NULL, &buffer));
    OK(rocprofiler_configure_buffer_tracing_service(context, ROCPROFILER_BUFFER_TRACING_KERNEL_DISPATCH, NULL, 0, buffer));
    OK(rocprofiler_configure_buffer_tracing_service(context, ROCPROFILER_BUFFER_TRACING_HIP_RUNTIME_API, &launch, 1, buffer));
    OK(rocprofiler_start_context(context));
    uint32_t op;
    OK(roctracer_op_code(ACTIVITY_DOMAIN_HSA_API, "hsa_executable_freeze", &op, NULL));
    if (getenv("ALSO_ROCTRACER")) OK(roctracer_enable_op_callback(ACTIVITY_DOMAIN_HSA_API, op, print_early, NULL));
    return 0;
}

void flush_sdk_tool(void) { OK(rocprofiler_flush_buffer(buffer)); }

rocprofiler_tool_configure_result_t *rocprofiler_configure(uint32_t version, const char *text, uint32_t priority,
                                                           rocprofiler_client_id_t *id) {
    (void)version, (void)text, (void)id;
    static rocprofiler_tool_configure_result_t result = {sizeof result, initialize, NULL, NULL};
    REQUIRE(priority == 0);
    return &result;
}
