/* The stress programs' tool. It writes each kernel and copy to events.log, as heard `by`:
 *
 *   first      a context that always runs, if STRESS_FIRST is 1 (lossless) or 2 (discarding)
 *   callback   that context's completion callbacks, if STRESS_CALLBACKS is 1
 *   second     a lossless context that the program starts and stops
 *
 * STRESS_BYTES is each buffer's size, and STRESS_SLEEP_US the time that each batch takes. With
 * STRESS_THREADS each buffer has its own thread. With STRESS_CALLS, HIP's and HSA's calls are traced too. */
#include "listening.h"

#include <rocprofiler-sdk/registration.h>
#include <rocprofiler-sdk/rocprofiler.h>
#include <stdatomic.h>

#define SDK(call) REQUIRE((call) == ROCPROFILER_STATUS_SUCCESS)

enum { LOSSLESS = 1, DISCARDING = 2 };

struct listener {
    const char *name;
    rocprofiler_context_id_t context;
    rocprofiler_buffer_id_t buffer;
};

static struct listener first = {.name = "first"}, second = {.name = "second"}, calls = {.name = "calls"};
static const char *_Atomic kernel_names[1 << 16];
static uint64_t gpu_agents[16];
static atomic_bool seen[TAGS], finalized;
static atomic_uint launch_calls;

/* Whose callback the program may exit from. It is one whose drops can be told from any others. */
static const struct listener *way_out(void) {
    if (!setting("STRESS_FIRST")) return &second;
    return setting("STRESS_FIRST") == LOSSLESS && setting("STRESS_CALLBACKS") ? NULL : &first;
}

static int gpu_of(rocprofiler_agent_id_t agent) {
    for (size_t gpu = 0; gpu < COUNT(gpu_agents); gpu++)
        if (gpu_agents[gpu] == agent.handle) return gpu;
    return -1;
}

static void note_kernel(const char *by, const rocprofiler_kernel_dispatch_info_t *info, uint64_t start, uint64_t end) {
    REQUIRE(info->kernel_id < COUNT(kernel_names) && kernel_names[info->kernel_id] && start <= end);
    note("heard by=%s name=%s gpu=%d tag=%u timed=%d", by, kernel_names[info->kernel_id], gpu_of(info->agent_id),
         info->group_segment_size, end != 0);
}

static void note_copy(const char *by, rocprofiler_agent_id_t from, rocprofiler_agent_id_t to, uint64_t bytes, uint64_t end) {
    note("heard by=%s name=copy gpu=%d tag=%lu timed=%d", by, gpu_of(gpu_of(from) < 0 ? to : from), bytes, end != 0);
}

static void on_record(const struct listener *listener, const rocprofiler_record_header_t *header) {
    if (header->kind == ROCPROFILER_BUFFER_TRACING_KERNEL_DISPATCH) {
        const rocprofiler_buffer_tracing_kernel_dispatch_record_t *it = header->payload;
        note_kernel(listener->name, &it->dispatch_info, it->start_timestamp, it->end_timestamp);
        if (listener == &first) seen[it->dispatch_info.group_segment_size % TAGS] = true;
    } else if (header->kind == ROCPROFILER_BUFFER_TRACING_MEMORY_COPY) {
        const rocprofiler_buffer_tracing_memory_copy_record_t *it = header->payload;
        note_copy(listener->name, it->src_agent_id, it->dst_agent_id, it->bytes, it->end_timestamp);
    } else if (header->kind == ROCPROFILER_BUFFER_TRACING_HIP_RUNTIME_API) {
        const rocprofiler_buffer_tracing_hip_api_record_t *it = header->payload;
        launch_calls += it->operation == ROCPROFILER_HIP_RUNTIME_API_ID_hipLaunchKernel;
    }
}

static void on_records(rocprofiler_context_id_t context, rocprofiler_buffer_id_t buffer,
                       rocprofiler_record_header_t **headers, size_t count, void *listener, uint64_t dropped) {
    (void)context, (void)buffer;
    REQUIRE(!finalized && (dropped == 0 || (listener == &first && setting("STRESS_FIRST") == DISCARDING)));
    if (listener != &calls && setting("STRESS_SLEEP_US")) usleep(setting("STRESS_SLEEP_US"));
    for (size_t i = 0; i < count; i++) on_record(listener, headers[i]);
    if (listener == way_out()) end_callback();
}

static void on_callback(rocprofiler_callback_tracing_record_t record, rocprofiler_user_data_t *slot, void *data) {
    (void)slot, (void)data;
    REQUIRE(!finalized);
    if (record.kind == ROCPROFILER_CALLBACK_TRACING_CODE_OBJECT) {
        if (record.operation != ROCPROFILER_CODE_OBJECT_DEVICE_KERNEL_SYMBOL_REGISTER) return;
        const rocprofiler_callback_tracing_code_object_kernel_symbol_register_data_t *it = record.payload;
        REQUIRE(it->kernel_id < COUNT(kernel_names));
        kernel_names[it->kernel_id] = it->kernel_name;
    } else if (record.kind == ROCPROFILER_CALLBACK_TRACING_MEMORY_COPY) {
        const rocprofiler_callback_tracing_memory_copy_data_t *it = record.payload;
        /* A copy that the runtime refuses has no times. */
        if (it->end_timestamp) note_copy("callback", it->src_agent_id, it->dst_agent_id, it->bytes, it->end_timestamp);
    } else if (record.operation == ROCPROFILER_KERNEL_DISPATCH_COMPLETE) {
        const rocprofiler_callback_tracing_kernel_dispatch_data_t *it = record.payload;
        note_kernel("callback", &it->dispatch_info, it->start_timestamp, it->end_timestamp);
        if (!way_out()) end_callback();
    }
}

static rocprofiler_status_t on_agents(rocprofiler_agent_version_t version, const void **agents, size_t count, void *data) {
    (void)version, (void)data;
    for (size_t i = 0; i < count; i++) {
        const rocprofiler_agent_v0_t *agent = agents[i];
        if (agent->type == ROCPROFILER_AGENT_TYPE_GPU) gpu_agents[agent->logical_node_type_id] = agent->id.handle;
    }
    return ROCPROFILER_STATUS_SUCCESS;
}

static void listen_to(struct listener *it, long policy, const rocprofiler_buffer_tracing_kind_t *kinds, size_t count) {
    long bytes = setting("STRESS_BYTES");
    SDK(rocprofiler_create_context(&it->context));
    SDK(rocprofiler_create_buffer(it->context, bytes, bytes / 2,
                                  policy == LOSSLESS ? ROCPROFILER_BUFFER_POLICY_LOSSLESS : ROCPROFILER_BUFFER_POLICY_DISCARD,
                                  on_records, it, &it->buffer));
    for (size_t i = 0; i < count; i++)
        SDK(rocprofiler_configure_buffer_tracing_service(it->context, kinds[i], NULL, 0, it->buffer));
    if (setting("STRESS_THREADS")) {
        rocprofiler_callback_thread_t thread;
        SDK(rocprofiler_create_callback_thread(&thread));
        SDK(rocprofiler_assign_callback_thread(it->buffer, thread));
    }
}

static void call_back(rocprofiler_context_id_t context, rocprofiler_callback_tracing_kind_t kind) {
    SDK(rocprofiler_configure_callback_tracing_service(context, kind, NULL, 0, on_callback, NULL));
}

static int initialize(rocprofiler_client_finalize_t finalize, void *data) {
    static const rocprofiler_buffer_tracing_kind_t
        work[] = {ROCPROFILER_BUFFER_TRACING_KERNEL_DISPATCH, ROCPROFILER_BUFFER_TRACING_MEMORY_COPY},
        host[] = {ROCPROFILER_BUFFER_TRACING_HIP_RUNTIME_API, ROCPROFILER_BUFFER_TRACING_HSA_CORE_API,
                  ROCPROFILER_BUFFER_TRACING_CORRELATION_ID_RETIREMENT};
    (void)finalize, (void)data;
    SDK(rocprofiler_query_available_agents(ROCPROFILER_AGENT_INFO_VERSION_0, on_agents, sizeof(rocprofiler_agent_v0_t), NULL));
    rocprofiler_context_id_t code = {0};
    SDK(rocprofiler_create_context(&code));
    call_back(code, ROCPROFILER_CALLBACK_TRACING_CODE_OBJECT);
    SDK(rocprofiler_start_context(code));
    listen_to(&second, LOSSLESS, work, COUNT(work));
    if (setting("STRESS_FIRST")) {
        listen_to(&first, setting("STRESS_FIRST"), work, COUNT(work));
        if (setting("STRESS_CALLBACKS")) {
            call_back(first.context, ROCPROFILER_CALLBACK_TRACING_KERNEL_DISPATCH);
            call_back(first.context, ROCPROFILER_CALLBACK_TRACING_MEMORY_COPY);
        }
        SDK(rocprofiler_start_context(first.context));
    }
    if (setting("STRESS_CALLS")) {
        listen_to(&calls, LOSSLESS, host, COUNT(host));
        SDK(rocprofiler_start_context(calls.context));
    }
    return 0;
}

static void finalize(void *data) {
    (void)data;
    finalized = true;
    note_losses(launch_calls);
}

rocprofiler_tool_configure_result_t *rocprofiler_configure(uint32_t version, const char *version_text,
                                                           uint32_t priority, rocprofiler_client_id_t *id) {
    static rocprofiler_tool_configure_result_t result = {sizeof result, initialize, finalize, NULL};
    (void)version, (void)version_text, (void)priority;
    id->name = "stress";
    return &result;
}

static bool set_running(bool on) {
    return (on ? rocprofiler_start_context : rocprofiler_stop_context)(second.context) == ROCPROFILER_STATUS_SUCCESS;
}

static void flush(void) {
    const struct listener *listeners[] = {&first, &second};
    for (size_t i = 0; i < COUNT(listeners); i++) {
        if (!listeners[i]->buffer.handle) continue;
        rocprofiler_status_t status = rocprofiler_flush_buffer(listeners[i]->buffer);
        int ending;
        SDK(rocprofiler_is_finalized(&ending));
        REQUIRE(status == ROCPROFILER_STATUS_SUCCESS || ending || (status == ROCPROFILER_STATUS_ERROR_BUFFER_BUSY && stress_tool.after_callback));
    }
}

static bool has_seen(uint32_t tag) { return setting("STRESS_FIRST") != LOSSLESS || seen[tag]; }

struct tool stress_tool = {set_running, flush, has_seen, NULL, NULL};
