// Asks for everything that wavetap does not provide, and checks each answer.
#include <rocprofiler-sdk/deprecated/counters.h>
#include <rocprofiler-sdk/device_counting_service.h>
#include <rocprofiler-sdk/dispatch_counting_service.h>
#include <rocprofiler-sdk/experimental/counters.h>
#include <rocprofiler-sdk/experimental/thread_trace.h>
#include <rocprofiler-sdk/ompt.h>
#include <rocprofiler-sdk/pc_sampling.h>
#include <rocprofiler-sdk/registration.h>
#include <rocprofiler-sdk/rocprofiler.h>
#include <rocprofiler-sdk/spm.h>
#include <string.h>

#include "markers/expect.h"

#pragma GCC diagnostic ignored "-Wunused-parameter"

#define OK(call) EXPECT(rocprofiler_##call == ROCPROFILER_STATUS_SUCCESS)
#define FAILS(status, call) EXPECT(rocprofiler_##call == ROCPROFILER_STATUS_ERROR_##status)

static rocprofiler_agent_id_t gpu;
static const rocprofiler_agent_id_t nobody = {0xbad};
static rocprofiler_context_id_t context, rival;
static rocprofiler_buffer_id_t buffer;
static int dispatches;

static rocprofiler_status_t on_agents(rocprofiler_agent_version_t version, const void **agents, size_t count,
                                      void *data) {
    for (size_t i = 0; i < count; i++) {
        const rocprofiler_agent_v0_t *agent = agents[i];
        if (agent->type == ROCPROFILER_AGENT_TYPE_GPU) gpu = agent->id;
    }
    return ROCPROFILER_STATUS_SUCCESS;
}

static rocprofiler_status_t on_counters(rocprofiler_agent_id_t agent, rocprofiler_counter_id_t *counters,
                                        size_t count, void *listed) {
    *(size_t *)listed = count;
    return ROCPROFILER_STATUS_SUCCESS;
}

static rocprofiler_status_t on_configurations(const rocprofiler_pc_sampling_configuration_t *all, size_t count,
                                              void *listed) {
    *(size_t *)listed = count;
    return ROCPROFILER_STATUS_SUCCESS;
}

static void on_dispatch(rocprofiler_callback_tracing_record_t record, rocprofiler_user_data_t *kept, void *data) {
    dispatches += record.phase == ROCPROFILER_CALLBACK_PHASE_ENTER;
}

// Stands for every callback that must not be called.
static void never_called(void) { abort(); }
#define NEVER ((void *)never_called)

static void counters(void) {
    size_t number = 9;
    OK(iterate_agent_supported_counters(gpu, on_counters, &number));
    EXPECT(number == 0);
    FAILS(AGENT_NOT_FOUND, iterate_agent_supported_counters(nobody, NEVER, NULL));
    FAILS(INVALID_ARGUMENT, iterate_agent_supported_counters(gpu, NULL, NULL));

    rocprofiler_counter_id_t counter = {1};
    rocprofiler_counter_info_v0_t info;
    FAILS(COUNTER_NOT_FOUND, query_counter_info(counter, ROCPROFILER_COUNTER_INFO_VERSION_0, &info));
    FAILS(INVALID_ARGUMENT, query_counter_info(counter, ROCPROFILER_COUNTER_INFO_VERSION_0, NULL));
    FAILS(COUNTER_NOT_FOUND, iterate_counter_dimensions(counter, NEVER, NULL));
    number = 9;
    FAILS(COUNTER_NOT_FOUND, query_counter_instance_count(gpu, counter, &number));
    EXPECT(number == 0);
    FAILS(INVALID_ARGUMENT, query_counter_instance_count(gpu, counter, NULL));
    FAILS(COUNTER_NOT_FOUND, query_record_counter_id(1, &counter));
    FAILS(INVALID_ARGUMENT, query_record_counter_id(1, NULL));
    FAILS(COUNTER_NOT_FOUND, query_record_dimension_position(1, 1, &number));
    FAILS(INVALID_ARGUMENT, query_record_dimension_position(1, 1, NULL));
    FAILS(NOT_IMPLEMENTED, create_counter("a", 1, "1", 1, NULL, 0, gpu, &counter));
    FAILS(INVALID_ARGUMENT, create_counter("a", 1, "1", 1, NULL, 0, gpu, NULL));
    FAILS(NOT_IMPLEMENTED, load_counter_definition("", 0, ROCPROFILER_COUNTER_FLAG_NONE));

    rocprofiler_counter_config_id_t config = {0};
    FAILS(PROFILE_NOT_FOUND, destroy_counter_config(config));
    FAILS(COUNTER_NOT_FOUND, create_counter_config(gpu, &counter, 1, &config));
    FAILS(AGENT_NOT_FOUND, create_counter_config(nobody, NULL, 0, &config));
    FAILS(INVALID_ARGUMENT, create_counter_config(gpu, NULL, 0, NULL));
    OK(create_counter_config(gpu, NULL, 0, &config));
    FAILS(NOT_IMPLEMENTED, configure_spm_service(context, buffer, config, 1));
    OK(destroy_counter_config(config));

    FAILS(NOT_IMPLEMENTED, configure_device_counting_service(context, buffer, gpu, NEVER, NULL));
    number = 9;
    FAILS(NOT_IMPLEMENTED, sample_device_counting_service(context, (rocprofiler_user_data_t){0},
                                                          ROCPROFILER_COUNTER_FLAG_NONE, NULL, &number));
    EXPECT(number == 0);
}

static void dispatch_counting(void) {
    FAILS(CONTEXT_NOT_FOUND,
          configure_callback_dispatch_counting_service((rocprofiler_context_id_t){99}, NEVER, NULL, NEVER, NULL));
    FAILS(BUFFER_NOT_FOUND,
          configure_buffer_dispatch_counting_service(rival, (rocprofiler_buffer_id_t){99}, NEVER, NULL));
    OK(configure_callback_dispatch_counting_service(context, NEVER, NULL, NEVER, NULL));
    FAILS(SERVICE_ALREADY_CONFIGURED, configure_buffer_dispatch_counting_service(context, buffer, NEVER, NULL));
    OK(configure_buffer_dispatch_counting_service(rival, buffer, NEVER, NULL));
    OK(start_context(rival));
    FAILS(CONTEXT_CONFLICT, start_context(context));
    OK(stop_context(rival));
    OK(start_context(context));
    OK(start_context(context));
}

static void sampling_and_thread_trace(void) {
    size_t number = 9;
    OK(query_pc_sampling_agent_configurations(gpu, on_configurations, &number));
    EXPECT(number == 0);
    FAILS(AGENT_NOT_FOUND, query_pc_sampling_agent_configurations(nobody, NEVER, NULL));
    FAILS(INVALID_ARGUMENT, query_pc_sampling_agent_configurations(gpu, NULL, NULL));
    FAILS(NOT_IMPLEMENTED, configure_pc_sampling_service(context, gpu, ROCPROFILER_PC_SAMPLING_METHOD_HOST_TRAP,
                                                         ROCPROFILER_PC_SAMPLING_UNIT_TIME, 1, buffer, 0));
    EXPECT(!strcmp(rocprofiler_get_pc_sampling_instruction_type_name(ROCPROFILER_PC_SAMPLING_INSTRUCTION_TYPE_LDS),
                   "ROCPROFILER_PC_SAMPLING_INSTRUCTION_TYPE_LDS"));
    EXPECT(!rocprofiler_get_pc_sampling_instruction_not_issued_reason_name(99));

    rocprofiler_thread_trace_decoder_id_t decoder = {9};
    FAILS(NOT_IMPLEMENTED,
          configure_device_thread_trace_service(context, gpu, NULL, 0, NEVER, (rocprofiler_user_data_t){0}));
    FAILS(NOT_IMPLEMENTED, configure_dispatch_thread_trace_service(context, gpu, NULL, 0, NEVER, NEVER, NULL));
    FAILS(INVALID_ARGUMENT, thread_trace_decoder_create(NULL, ""));
    FAILS(NOT_IMPLEMENTED, thread_trace_decoder_create(&decoder, ""));
    FAILS(NOT_IMPLEMENTED, thread_trace_decoder_codeobj_load(decoder, 1, 0, 0, NULL, 0));
    FAILS(NOT_IMPLEMENTED, thread_trace_decoder_codeobj_unload(decoder, 1));
    FAILS(NOT_IMPLEMENTED, trace_decode(decoder, NEVER, NULL, 0, NULL));
    EXPECT(!rocprofiler_thread_trace_decoder_info_string(decoder, 99));
    rocprofiler_thread_trace_decoder_destroy(decoder);
}

static void other_kinds(void) {
    int answer = 9;
    FAILS(NOT_IMPLEMENTED, ompt_is_initialized(&answer));
    EXPECT(answer == 0);
    FAILS(INVALID_ARGUMENT, ompt_is_finalized(NULL));
    EXPECT(!rocprofiler_ompt_start_tool(201811, "test"));
    FAILS(NOT_IMPLEMENTED,
          configure_callback_tracing_service(context, ROCPROFILER_CALLBACK_TRACING_OMPT, NULL, 0, NEVER, NULL));
    FAILS(NOT_IMPLEMENTED,
          configure_buffer_tracing_service(context, ROCPROFILER_BUFFER_TRACING_KFD_PAGE_FAULT, NULL, 0, buffer));
}

static int initialize(rocprofiler_client_finalize_t finalize, void *data) {
    OK(query_available_agents(ROCPROFILER_AGENT_INFO_VERSION_0, on_agents, sizeof(rocprofiler_agent_v0_t), NULL));
    OK(create_context(&context));
    OK(create_context(&rival));
    OK(create_buffer(context, 4096, 1, ROCPROFILER_BUFFER_POLICY_LOSSLESS, NEVER, NULL, &buffer));
    OK(configure_callback_tracing_service(context, ROCPROFILER_CALLBACK_TRACING_KERNEL_DISPATCH, NULL, 0,
                                          on_dispatch, NULL));
    counters();
    sampling_and_thread_trace();
    other_kinds();
    dispatch_counting();
    return 0;
}

rocprofiler_tool_configure_result_t *rocprofiler_configure(uint32_t version, const char *runtime, uint32_t priority,
                                                           rocprofiler_client_id_t *id) {
    static rocprofiler_tool_configure_result_t result = {.size = sizeof result, .initialize = initialize};
    return &result;
}

int dispatches_seen(void) {
    FAILS(CONFIGURATION_LOCKED, configure_callback_dispatch_counting_service(rival, NEVER, NULL, NEVER, NULL));
    return dispatches;
}
