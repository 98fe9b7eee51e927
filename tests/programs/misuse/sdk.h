/* The objects and the undeclared functions that sdk.rules uses. */
#include "traced_process.h"

#include <rocprofiler-sdk/deprecated/counters.h>
#include <rocprofiler-sdk/device_counting_service.h>
#include <rocprofiler-sdk/dispatch_counting_service.h>
#include <rocprofiler-sdk/experimental/counters.h>
#include <rocprofiler-sdk/experimental/thread_trace.h>
#include <rocprofiler-sdk/ompt.h>
#include <rocprofiler-sdk/pc_sampling.h>
#include <rocprofiler-sdk/spm.h>
#include <wavetap/losses.h>
#include <wavetap/timestamps.h>

bool OnLoad(void *table, uint64_t version, uint64_t failed_count, const char **failed_names);
int rocprofiler_set_api_table(const char *library, uint64_t version, uint64_t instance, void **tables, uint64_t table_count);
void *ompt_start_tool(unsigned int omp_version, const char *runtime_version);
bool wavetap_marker_reaches(uint32_t operation, size_t code_start, size_t code_end);
rocprofiler_status_t wavetap_complete_directly(rocprofiler_context_id_t context);
rocprofiler_status_t wavetap_watch_untraced(void *watcher);
rocprofiler_status_t wavetap_watch_clocks(void *watcher);
rocprofiler_status_t wavetap_count_thread(void);
rocprofiler_status_t wavetap_query_hip_device(rocprofiler_agent_id_t agent, uint32_t *device);

#define E(name) ROCPROFILER_STATUS_ERROR_##name
#define INVALID E(INVALID_ARGUMENT)
#define LOCKED E(CONFIGURATION_LOCKED)
#define IS_OVER (state >= FORKED)
/* No context or buffer exists before the first tool. */
#define WITH_CONTEXT(status) (state == BEFORE ? E(CONTEXT_NOT_FOUND) : (status))
#define WITH_BUFFER(status) (state == BEFORE ? E(BUFFER_NOT_FOUND) : (status))

/* A context with no service; a new one if that can be had. */
static uint64_t a_context(void) {
    static rocprofiler_context_id_t context;
    if (state == INITIALISER) {
        context.handle = 0;
        SDK(create_context(&context));
    }
    return context.handle;
}

static rocprofiler_buffer_id_t buffers[16];
enum { KEPT_BUFFER, DESTROYED_BUFFER, FIRST_SPARE_BUFFER };

static uint64_t buffer_at(size_t index) {
    if (state == INITIALISER && !buffers[0].handle) {
        for (size_t i = 0; i < COUNT(buffers); i++)
            SDK(create_buffer(tracing, 4096, 0, ROCPROFILER_BUFFER_POLICY_LOSSLESS, (void *)nothing, NULL, &buffers[i]));
        SDK(destroy_buffer(buffers[DESTROYED_BUFFER]));
    }
    return buffers[index].handle;
}

static uint64_t a_buffer(void) { return buffer_at(KEPT_BUFFER); }

static uint64_t a_thread(void) {
    static rocprofiler_callback_thread_t thread;
    if (state == INITIALISER && !thread.handle) SDK(create_callback_thread(&thread));
    return thread.handle;
}

static rocprofiler_status_t take_last_agent(rocprofiler_agent_version_t, const void **agents, size_t count, void *id) {
    *(uint64_t *)id = ((const rocprofiler_agent_v0_t *)agents[count - 1])->id.handle;
    return ROCPROFILER_STATUS_SUCCESS;
}

static uint64_t an_agent(void) {
    uint64_t id;
    SDK(query_available_agents(ROCPROFILER_AGENT_INFO_VERSION_0, take_last_agent, sizeof(rocprofiler_agent_v0_t), &id));
    return id;
}

static uint64_t a_counter_config(void) {
    rocprofiler_counter_config_id_t config = {0};
    SDK(create_counter_config((rocprofiler_agent_id_t){an_agent()}, NULL, 0, &config));
    return config.handle;
}

#define ONE(type, value) (&(type){value})
#define CALLBACK_RECORD(its_kind, its_operation, its_payload) .kind = its_kind, .operation = its_operation, .payload = its_payload
#define HSA_CALLBACK ROCPROFILER_CALLBACK_TRACING_HSA_CORE_API
#define HEADER(its_category, its_kind, its_payload) .category = its_category, .kind = its_kind, .payload = its_payload
#define TRACING ROCPROFILER_BUFFER_CATEGORY_TRACING
#define HIP_RECORD ROCPROFILER_BUFFER_TRACING_HIP_RUNTIME_API_EXT
#define RECORD_OF(its_operation) (&(rocprofiler_buffer_tracing_hip_api_ext_record_t){.operation = its_operation})

/* A table with no function in it. */
static uint64_t empty_table[1] = {sizeof empty_table};

/* A query that fails must not leave the last name for the caller to take as this one. */
static const char *name_place;
static uint64_t length_place;
#define CHECK_NO_NAME(got) REQUIRE((got) == 0 || (!name_place && !length_place))
