/* Calls the SDK directly, rightly and wrongly: `PROGRAM SCENARIO`. A wrong answer is a line on
 * standard error and a failed exit. */
#include "events.h"

#include <hsa/hsa.h>
#include <hsa/hsa_ext_amd.h>
#include <rocprofiler-sdk/registration.h>
#include <rocprofiler-sdk/rocprofiler.h>
#include <wavetap/losses.h>

static int wrong;

static void expect(rocprofiler_status_t status, rocprofiler_status_t wanted, const char *call) {
    if (status == wanted) return;
    fprintf(stderr, "%s gave %s, not %s\n", call, rocprofiler_get_status_name(status),
            rocprofiler_get_status_name(wanted));
    wrong++;
}

#define OK(call) expect(rocprofiler_##call, ROCPROFILER_STATUS_SUCCESS, #call)
#define FAILS(error, call) expect(rocprofiler_##call, ROCPROFILER_STATUS_ERROR_##error, #call)
#define DISPATCH_RECORDS ROCPROFILER_BUFFER_TRACING_KERNEL_DISPATCH
#define DISPATCH_CALLBACKS ROCPROFILER_CALLBACK_TRACING_KERNEL_DISPATCH
#define LOSSLESS ROCPROFILER_BUFFER_POLICY_LOSSLESS
#define AGENTS_V0 ROCPROFILER_AGENT_INFO_VERSION_0

static const rocprofiler_context_id_t no_context = {987654};
static const rocprofiler_buffer_id_t no_buffer = {987654};
static rocprofiler_context_id_t context;
static rocprofiler_buffer_id_t buffer;
static rocprofiler_client_id_t *client;
static rocprofiler_client_finalize_t shut_down;
static void (*in_initialize)(void), (*in_finalize)(void);

#pragma GCC diagnostic ignored "-Wunused-parameter"
/* The null pointers are the point. */
#pragma GCC diagnostic ignored "-Wnonnull"

static void on_records(rocprofiler_context_id_t from, rocprofiler_buffer_id_t id,
                       rocprofiler_record_header_t **headers, size_t count, void *data, uint64_t dropped) {}

static void on_event(rocprofiler_callback_tracing_record_t record, rocprofiler_user_data_t *slot,
                     void *data) {}

static rocprofiler_status_t refuse_agents(rocprofiler_agent_version_t version, const void **agents,
                                          size_t count, void *data) {
    return ROCPROFILER_STATUS_ERROR_PERMISSION_DENIED;
}

static int initialize(rocprofiler_client_finalize_t finalize, void *data) {
    shut_down = finalize;
    OK(create_context(&context));
    OK(create_buffer(context, 4096, 2048, LOSSLESS, on_records, NULL, &buffer));
    OK(configure_buffer_tracing_service(context, DISPATCH_RECORDS, NULL, 0, buffer));
    if (in_initialize) in_initialize();
    /* The value is ignored. */
    return -1;
}

static void finalize(void *data) {
    if (in_finalize) in_finalize();
}

static rocprofiler_tool_configure_result_t *configure(uint32_t version, const char *text, uint32_t priority,
                                                      rocprofiler_client_id_t *id) {
    static rocprofiler_tool_configure_result_t result = {sizeof result, initialize, finalize, NULL};
    client = id;
    return &result;
}

static rocprofiler_tool_configure_result_t *never_configured(uint32_t version, const char *text,
                                                             uint32_t priority, rocprofiler_client_id_t *id) {
    abort();
}

static void require_state(int initialized, int finalized) {
    int state;
    OK(is_initialized(&state));
    REQUIRE(state == initialized);
    OK(is_finalized(&state));
    REQUIRE(state == finalized);
}

static void misuse_while_configuring(void) {
    rocprofiler_context_id_t used = context;
    rocprofiler_buffer_id_t live = buffer, spare = {0};
    rocprofiler_callback_thread_t thread;
    require_state(-1, 0);
    FAILS(CONFIGURATION_LOCKED, force_configure(never_configured));
    FAILS(CONTEXT_ID_NOT_ZERO, create_context(&used));
    FAILS(CONTEXT_NOT_FOUND,
          configure_callback_tracing_service(no_context, DISPATCH_CALLBACKS, NULL, 0, on_event, NULL));
    FAILS(CONTEXT_NOT_FOUND, configure_buffer_tracing_service(no_context, DISPATCH_RECORDS, NULL, 0, buffer));
    FAILS(SERVICE_ALREADY_CONFIGURED,
          configure_buffer_tracing_service(context, DISPATCH_RECORDS, NULL, 0, buffer));
    OK(configure_callback_tracing_service(context, DISPATCH_CALLBACKS, NULL, 0, on_event, NULL));
    FAILS(SERVICE_ALREADY_CONFIGURED,
          configure_callback_tracing_service(context, DISPATCH_CALLBACKS, NULL, 0, on_event, NULL));
    FAILS(SERVICE_ALREADY_CONFIGURED, create_buffer(context, 4096, 0, LOSSLESS, on_records, NULL, &live));

    rocprofiler_context_id_t fresh = {0};
    OK(create_context(&fresh));
    FAILS(KIND_NOT_FOUND, configure_callback_tracing_service(fresh, ROCPROFILER_CALLBACK_TRACING_NONE, NULL,
                                                             0, on_event, NULL));
    FAILS(KIND_NOT_FOUND,
          configure_buffer_tracing_service(fresh, ROCPROFILER_BUFFER_TRACING_NONE, NULL, 0, buffer));
    FAILS(BUFFER_NOT_FOUND, configure_buffer_tracing_service(fresh, DISPATCH_RECORDS, NULL, 0, spare));
    FAILS(THREAD_NOT_FOUND, assign_callback_thread(buffer, (rocprofiler_callback_thread_t){987654}));
    OK(create_callback_thread(&thread));
    FAILS(BUFFER_NOT_FOUND, assign_callback_thread(no_buffer, thread));
    OK(create_buffer(fresh, 4096, 0, LOSSLESS, on_records, NULL, &spare));
    OK(destroy_buffer(spare));
    FAILS(BUFFER_NOT_FOUND, flush_buffer(spare));
}

static void misuse_while_finalizing(void) {
    require_state(1, -1);
    FAILS(CONFIGURATION_LOCKED, start_context(context));
    OK(flush_buffer(buffer));
}

static void misuse(void) {
    rocprofiler_context_id_t fresh = {0}, used = {1};
    rocprofiler_buffer_id_t spare = {0};
    const char *name;
    require_state(0, 0);
    FAILS(CONFIGURATION_LOCKED, create_context(&fresh));
    FAILS(CONTEXT_ID_NOT_ZERO, create_context(&used));

    in_initialize = misuse_while_configuring;
    in_finalize = misuse_while_finalizing;
    OK(force_configure(configure));
    require_state(1, 0);
    FAILS(CONFIGURATION_LOCKED, create_context(&fresh));
    FAILS(CONFIGURATION_LOCKED, create_buffer(context, 4096, 0, LOSSLESS, on_records, NULL, &spare));
    FAILS(CONFIGURATION_LOCKED,
          configure_callback_tracing_service(context, ROCPROFILER_CALLBACK_TRACING_CODE_OBJECT, NULL, 0,
                                             on_event, NULL));
    FAILS(CONTEXT_NOT_FOUND, start_context(no_context));
    FAILS(CONTEXT_NOT_FOUND, stop_context(no_context));
    FAILS(CONTEXT_NOT_FOUND, stop_context(context));
    FAILS(CONTEXT_NOT_FOUND,
          push_external_correlation_id(no_context, gettid(), (rocprofiler_user_data_t){1}));
    FAILS(BUFFER_NOT_FOUND, flush_buffer(no_buffer));
    FAILS(BUFFER_NOT_FOUND, destroy_buffer(no_buffer));
    FAILS(KIND_NOT_FOUND, query_buffer_tracing_kind_name(9999, &name, NULL));
    FAILS(KIND_NOT_FOUND, query_callback_tracing_kind_name(9999, &name, NULL));
    FAILS(INVALID_ARGUMENT,
          query_available_agents(ROCPROFILER_AGENT_INFO_VERSION_LAST, refuse_agents, 312, NULL));
    FAILS(INCOMPATIBLE_ABI, query_available_agents(AGENTS_V0, refuse_agents, 320, NULL));
    FAILS(PERMISSION_DENIED, query_available_agents(AGENTS_V0, refuse_agents, 312, NULL));
    OK(start_context(context));

    shut_down(*client);
    require_state(1, 1);
    FAILS(CONFIGURATION_LOCKED, start_context(context));
    OK(stop_context(context));
    FAILS(FINALIZED, flush_buffer(buffer));
    FAILS(CONFIGURATION_LOCKED, force_configure(never_configured));
}

static void pass_null_pointers(void) {
    rocprofiler_buffer_id_t spare = {0};
    FAILS(INVALID_ARGUMENT, create_context(NULL));
    FAILS(INVALID_ARGUMENT, context_is_active(context, NULL));
    FAILS(INVALID_ARGUMENT, context_is_valid(context, NULL));
    FAILS(INVALID_ARGUMENT, create_buffer(context, 4096, 0, LOSSLESS, on_records, NULL, NULL));
    FAILS(INVALID_ARGUMENT, create_buffer(context, 4096, 0, LOSSLESS, NULL, NULL, &spare));
    FAILS(INVALID_ARGUMENT,
          configure_callback_tracing_service(context, DISPATCH_CALLBACKS, NULL, 0, NULL, NULL));
    FAILS(INVALID_ARGUMENT,
          configure_callback_tracing_service(context, DISPATCH_CALLBACKS, NULL, 2, on_event, NULL));
    FAILS(INVALID_ARGUMENT, configure_external_correlation_id_request_service(context, NULL, 0, NULL, NULL));
    FAILS(INVALID_ARGUMENT, create_callback_thread(NULL));
    FAILS(INVALID_ARGUMENT, query_available_agents(AGENTS_V0, NULL, 312, NULL));
    FAILS(INVALID_ARGUMENT, iterate_buffer_tracing_kinds(NULL, NULL));
    FAILS(INVALID_ARGUMENT, iterate_callback_tracing_kinds(NULL, NULL));
    FAILS(INVALID_ARGUMENT, iterate_buffer_tracing_kind_operations(DISPATCH_RECORDS, NULL, NULL));
    FAILS(INVALID_ARGUMENT, iterate_callback_tracing_kind_operations(DISPATCH_CALLBACKS, NULL, NULL));
    FAILS(INVALID_ARGUMENT, get_timestamp(NULL));
    FAILS(INVALID_ARGUMENT, get_thread_id(NULL));
    FAILS(INVALID_ARGUMENT, get_version_triplet(NULL));
    FAILS(INVALID_ARGUMENT, is_initialized(NULL));
    FAILS(INVALID_ARGUMENT, is_finalized(NULL));
    expect(wavetap_query_losses(NULL), ROCPROFILER_STATUS_ERROR_INVALID_ARGUMENT,
           "wavetap_query_losses(NULL)");
    /* These results are optional. */
    OK(get_version(NULL, NULL, NULL));
    OK(query_buffer_tracing_kind_name(DISPATCH_RECORDS, NULL, NULL));
    OK(pop_external_correlation_id(context, gettid(), NULL));
    OK(at_internal_thread_create(NULL, NULL, ROCPROFILER_LIBRARY, NULL));
}

static void null_pointers(void) {
    in_initialize = pass_null_pointers;
    OK(force_configure(configure));
    REQUIRE(buffer.handle);
}

static void print_context(const char *when, rocprofiler_context_id_t id) {
    int active = -1, valid = -1;
    rocprofiler_context_is_active(id, &active);
    rocprofiler_context_is_valid(id, &valid);
    printf("%s: active %d, valid %d\n", when, active, valid);
}

static void contexts(void) {
    OK(force_configure(configure));
    print_context("new", context);
    OK(start_context(context));
    OK(start_context(context));
    print_context("started twice", context);
    OK(stop_context(context));
    print_context("stopped", context);
    print_context("unknown", no_context);
}

static int print_operation(rocprofiler_callback_tracing_kind_t kind,
                           rocprofiler_tracing_operation_t operation, void *data) {
    const char *name;
    uint64_t length;
    OK(query_callback_tracing_kind_operation_name(kind, operation, &name, &length));
    REQUIRE(length == strlen(name));
    printf("%d %s\n", operation, name);
    return 0;
}

static int print_first_kinds(rocprofiler_buffer_tracing_kind_t kind, void *data) {
    const char *name;
    OK(query_buffer_tracing_kind_name(kind, &name, NULL));
    printf("%d %s\n", kind, name);
    return kind == 1;
}

static void names(void) {
    OK(iterate_buffer_tracing_kinds(print_first_kinds, NULL));
    OK(iterate_callback_tracing_kind_operations(DISPATCH_CALLBACKS, print_operation, NULL));
    puts(rocprofiler_get_status_name(ROCPROFILER_STATUS_ERROR_BUFFER_BUSY));
    rocprofiler_timestamp_t before = now_ns(), now;
    OK(get_timestamp(&now));
    REQUIRE(before <= now && now <= now_ns());
}

static rocprofiler_status_t note_agents(rocprofiler_agent_version_t version, const void **agents,
                                        size_t count, void *data) {
    for (size_t i = 0; i < count; i++) {
        const rocprofiler_agent_v0_t *agent = agents[i];
        REQUIRE(version == AGENTS_V0 && agent->size == sizeof *agent && agent->name && agent->vendor_name);
        if (agent->type == ROCPROFILER_AGENT_TYPE_CPU)
            note("sdk_cpu id=%lu node=%u", agent->id.handle, agent->node_id);
        else
            note("sdk_gpu id=%lu number=%d node=%u name=%s units=%u wave=%u chip=%u", agent->id.handle,
                 agent->logical_node_type_id, agent->node_id, agent->name, agent->cu_count,
                 agent->wave_front_size, agent->device_id);
    }
    return ROCPROFILER_STATUS_SUCCESS;
}

static uint32_t number_of(hsa_agent_t agent, int attribute) {
    uint32_t value = 0;
    REQUIRE(hsa_agent_get_info(agent, attribute, &value) == HSA_STATUS_SUCCESS);
    return value;
}

static hsa_status_t note_runtime_agent(hsa_agent_t agent, void *data) {
    char name[64];
    REQUIRE(hsa_agent_get_info(agent, HSA_AGENT_INFO_NAME, name) == HSA_STATUS_SUCCESS);
    uint32_t node = number_of(agent, HSA_AGENT_INFO_NODE);
    if (number_of(agent, HSA_AGENT_INFO_DEVICE) == HSA_DEVICE_TYPE_CPU)
        note("hsa_cpu node=%u", node);
    else
        note("hsa_gpu node=%u name=%s units=%u wave=%u chip=%u", node, name,
             number_of(agent, HSA_AMD_AGENT_INFO_COMPUTE_UNIT_COUNT),
             number_of(agent, HSA_AGENT_INFO_WAVEFRONT_SIZE), number_of(agent, HSA_AMD_AGENT_INFO_CHIP_ID));
    return HSA_STATUS_SUCCESS;
}

static void agents(void) {
    OK(query_available_agents(AGENTS_V0, note_agents, sizeof(rocprofiler_agent_v0_t), NULL));
    REQUIRE(hsa_init() == HSA_STATUS_SUCCESS);
    REQUIRE(hsa_iterate_agents(note_runtime_agent, NULL) == HSA_STATUS_SUCCESS);
}

int main(int argc, char **argv) {
    static const struct scenario scenarios[] = {SCENARIO(misuse), SCENARIO(null_pointers), SCENARIO(contexts),
                                                SCENARIO(names), SCENARIO(agents)};
    REQUIRE(argc == 2);
    run_scenario(scenarios, COUNT(scenarios), argv[1]);
    return wrong != 0;
}
