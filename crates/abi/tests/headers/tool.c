// What a tool does with the headers. It must compile as C and as C++, whichever ROCm headers exist.

#include <rocprofiler-sdk/registration.h>
#include <rocprofiler-sdk/rocprofiler.h>
#include <roctracer/roctx.h>
#include <wavetap/losses.h>

uint64_t blocks_launched(rocprofiler_callback_tracing_record_t record) {
    if (record.operation != ROCPROFILER_HIP_RUNTIME_API_ID_hipLaunchKernel) return 0;
    return ((rocprofiler_callback_tracing_hip_api_data_t *)record.payload)->args.hipLaunchKernel.numBlocks.x;
}

uint64_t agent_handle(const rocprofiler_callback_tracing_code_object_load_data_t *load) {
    return load->hsa_agent.handle;
}

// Where a runtime's headers exist, arguments have the runtime's own types.
#if __has_include(<hip/hip_runtime_api.h>)
hipStream_t *stream_of(rocprofiler_hip_api_args_t *args) { return &args->hipLaunchKernel.stream; }
#endif
#if __has_include(<hsa/hsa.h>)
hsa_agent_t *agent_of(rocprofiler_hsa_api_args_t *args) { return &args->hsa_queue_create.agent; }
#ifdef __cplusplus
#define AMD_INTERNAL_BUILD
#include <hsa/hsa_api_trace.h>
#endif
#endif

static int initialize(rocprofiler_client_finalize_t finalize, void *data) {
    (void)finalize, (void)data;
    rocprofiler_context_id_t context = ROCPROFILER_CONTEXT_NONE;
    return rocprofiler_create_context(&context) != ROCPROFILER_STATUS_SUCCESS;
}

rocprofiler_tool_configure_result_t *rocprofiler_configure(uint32_t version, const char *runtime_version,
                                                           uint32_t priority, rocprofiler_client_id_t *id) {
    (void)version, (void)runtime_version, (void)priority;
    static rocprofiler_tool_configure_result_t result = {sizeof result, initialize, NULL, NULL};
    id->name = "tool";
    return &result;
}
