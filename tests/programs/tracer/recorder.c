/* A tool that writes down all it is told: dispatch records to TOOL.records, the rest to events.log.
 * -DTOOL='"name"' makes another instance, and -DFORCED one that calls rocprofiler_force_configure as
 * it loads. The variable TOOL_OPTIONS holds any of these words:
 *
 *   opt_out         decline in rocprofiler_configure
 *   no_dispatches   ask for code objects only
 *   stopped         leave the dispatch context for the program to start
 *   callbacks       also take dispatches as callbacks
 *   request         supply external ids on request: 1000 + the internal id, if that is odd
 *   size=N, watermark=N, discard     the buffer, in bytes
 *   own_thread      give the buffer a callback thread of its own
 *   sleep_us=N      sleep in each buffer callback
 *   hold            block in the buffer callback until the program releases it
 *   destroy         try to destroy the buffer from its own callback
 *   final_flush     flush inside the finaliser
 */
#define IS_RECORDER
#include "recorder.h"

#include <rocprofiler-sdk/registration.h>
#include <rocprofiler-sdk/rocprofiler.h>
#include <stdatomic.h>
#include <wavetap/losses.h>

#ifndef TOOL
#define TOOL "recorder"
#endif

#define SDK(call) REQUIRE((call) == ROCPROFILER_STATUS_SUCCESS)
#define NOTE(name, format, ...) note(name " tool=" TOOL " " format, __VA_ARGS__)

static rocprofiler_client_id_t *client;
static rocprofiler_client_finalize_t end_early;
static rocprofiler_context_id_t code_context, context;
static rocprofiler_buffer_id_t buffer;
static atomic_ulong delivered;
static atomic_bool held;
static int records_file, tool_data;

/* The option's number, 1 if it has none, or `absent`. */
static long option(const char *name, long absent) {
    size_t length = strlen(name);
    for (const char *word = getenv(TOOL "_OPTIONS"); word; word = strchr(word, ' ')) {
        word += *word == ' ';
        if (!strncmp(word, name, length) && strchr(" =", word[length]))
            return word[length] == '=' ? atol(word + length + 1) : 1;
    }
    return absent;
}

static void note_state(const char *event) {
    int initialized, finalized;
    SDK(rocprofiler_is_initialized(&initialized));
    SDK(rocprofiler_is_finalized(&finalized));
    note("%s tool=" TOOL " initialized=%d finalized=%d delivered=%lu", event, initialized, finalized,
         delivered);
}

static void on_records(rocprofiler_context_id_t from, rocprofiler_buffer_id_t id,
                       rocprofiler_record_header_t **headers, size_t count, void *data, uint64_t dropped) {
    REQUIRE(from.handle == context.handle && id.handle == buffer.handle && data == &tool_data);
    while (held) usleep(1000);
    if (option("destroy", 0))
        NOTE("destroy", "status=%s", rocprofiler_get_status_name(rocprofiler_destroy_buffer(id)));
    usleep(option("sleep_us", 0));
    for (size_t i = 0; i < count;) {
        uint64_t rows[64][12];
        size_t filled = 0;
        for (; i < count && filled < COUNT(rows); i++) {
            const rocprofiler_buffer_tracing_kernel_dispatch_record_t *record = headers[i]->payload;
            const rocprofiler_kernel_dispatch_info_t *info = &record->dispatch_info;
            REQUIRE(headers[i]->category == ROCPROFILER_BUFFER_CATEGORY_TRACING);
            REQUIRE(headers[i]->kind == ROCPROFILER_BUFFER_TRACING_KERNEL_DISPATCH &&
                    record->kind == headers[i]->kind);
            REQUIRE(record->operation == ROCPROFILER_KERNEL_DISPATCH_COMPLETE);
            REQUIRE(record->size == sizeof *record && info->size == 72);
            uint64_t row[] = {info->dispatch_id,
                              info->kernel_id,
                              info->agent_id.handle,
                              info->queue_id.handle,
                              record->thread_id,
                              record->correlation_id.internal,
                              record->correlation_id.external.value,
                              record->start_timestamp,
                              record->end_timestamp,
                              info->grid_size.x,
                              info->workgroup_size.x,
                              info->group_segment_size};
            memcpy(rows[filled++], row, sizeof row);
        }
        REQUIRE(write(records_file, rows, filled * sizeof *rows) == (ssize_t)(filled * sizeof *rows));
    }
    NOTE("batch", "count=%zu dropped=%lu", count, dropped);
    delivered += count;
}

static void on_code_object(rocprofiler_callback_tracing_record_t record, rocprofiler_user_data_t *slot,
                           void *data) {
    (void)slot;
    REQUIRE(record.kind == ROCPROFILER_CALLBACK_TRACING_CODE_OBJECT && data == &tool_data);
    const char *phase = record.phase == ROCPROFILER_CALLBACK_PHASE_LOAD ? "load" : "unload";
    if (record.operation == ROCPROFILER_CODE_OBJECT_LOAD) {
        const rocprofiler_callback_tracing_code_object_load_data_t *object = record.payload;
        NOTE("code_object", "phase=%s id=%lu agent=%lu base=%lu size=%lu uri=%s", phase,
             object->code_object_id, object->agent_id.handle, object->load_base, object->load_size,
             object->uri);
    } else if (record.operation == ROCPROFILER_CODE_OBJECT_DEVICE_KERNEL_SYMBOL_REGISTER) {
        const rocprofiler_callback_tracing_code_object_kernel_symbol_register_data_t *symbol = record.payload;
        NOTE("symbol", "phase=%s id=%lu code_object=%lu object=%lu kernarg_size=%u group_size=%u name=%s",
             phase, symbol->kernel_id, symbol->code_object_id, symbol->kernel_object,
             symbol->kernarg_segment_size, symbol->group_segment_size, symbol->kernel_name);
    }
}

static void on_dispatch(rocprofiler_callback_tracing_record_t record, rocprofiler_user_data_t *slot,
                        void *data) {
    REQUIRE(record.kind == ROCPROFILER_CALLBACK_TRACING_KERNEL_DISPATCH && data == &tool_data);
    REQUIRE(record.context_id.handle == context.handle);
    const rocprofiler_callback_tracing_kernel_dispatch_data_t *dispatch = record.payload;
    const char *step = "complete";
    if (record.operation == ROCPROFILER_KERNEL_DISPATCH_ENQUEUE) {
        int entering = record.phase == ROCPROFILER_CALLBACK_PHASE_ENTER;
        if (entering) slot->value = dispatch->dispatch_info.dispatch_id;
        REQUIRE(slot->value == dispatch->dispatch_info.dispatch_id);
        step = entering ? "enter" : "exit";
    } else {
        REQUIRE(record.operation == ROCPROFILER_KERNEL_DISPATCH_COMPLETE &&
                record.phase == ROCPROFILER_CALLBACK_PHASE_NONE);
    }
    /* This also shows that a callback may call the SDK. */
    rocprofiler_timestamp_t now;
    int active;
    SDK(rocprofiler_get_timestamp(&now));
    SDK(rocprofiler_context_is_active(context, &active));
    NOTE("dispatch",
         "step=%s id=%lu kernel=%lu thread=%lu internal=%lu external=%lu start=%lu end=%lu now=%lu", step,
         dispatch->dispatch_info.dispatch_id, dispatch->dispatch_info.kernel_id, record.thread_id,
         record.correlation_id.internal, record.correlation_id.external.value, dispatch->start_timestamp,
         dispatch->end_timestamp, now);
}

static int on_request(rocprofiler_thread_id_t thread, rocprofiler_context_id_t from,
                      rocprofiler_external_correlation_id_request_kind_t kind,
                      rocprofiler_tracing_operation_t operation, uint64_t internal,
                      rocprofiler_user_data_t *external, void *data) {
    (void)operation;
    REQUIRE(thread == (uint64_t)gettid() && from.handle == context.handle && data == &tool_data);
    REQUIRE(kind == ROCPROFILER_EXTERNAL_CORRELATION_REQUEST_KERNEL_DISPATCH);
    external->value = 1000 + internal;
    return internal % 2 == 0;
}

static rocprofiler_status_t on_agents(rocprofiler_agent_version_t version, const void **agents, size_t count,
                                      void *data) {
    (void)version, (void)data;
    for (size_t i = 0; i < count; i++) {
        const rocprofiler_agent_v0_t *agent = agents[i];
        if (agent->type == ROCPROFILER_AGENT_TYPE_GPU)
            NOTE("gpu", "agent=%lu number=%d", agent->id.handle, agent->logical_node_type_id);
    }
    return ROCPROFILER_STATUS_SUCCESS;
}

static void on_thread(const char *event, rocprofiler_runtime_library_t library, void *data) {
    REQUIRE(library == ROCPROFILER_LIBRARY && data == &tool_data);
    note("%s tool=" TOOL " threads=%ld", event, status_field("/proc/self/status", "Threads:"));
}

static void before_thread(rocprofiler_runtime_library_t library, void *data) {
    on_thread("before_thread", library, data);
}

static void after_thread(rocprofiler_runtime_library_t library, void *data) {
    on_thread("after_thread", library, data);
}

static void trace_dispatches(void) {
    long size = option("size", 1 << 20);
    held = option("hold", 0);
    SDK(rocprofiler_create_context(&context));
    SDK(rocprofiler_create_buffer(context, size, option("watermark", size / 2),
                                  option("discard", 0) ? ROCPROFILER_BUFFER_POLICY_DISCARD
                                                       : ROCPROFILER_BUFFER_POLICY_LOSSLESS,
                                  on_records, &tool_data, &buffer));
    SDK(rocprofiler_configure_buffer_tracing_service(context, ROCPROFILER_BUFFER_TRACING_KERNEL_DISPATCH,
                                                     NULL, 0, buffer));
    if (option("own_thread", 0)) {
        rocprofiler_callback_thread_t thread;
        SDK(rocprofiler_create_callback_thread(&thread));
        SDK(rocprofiler_assign_callback_thread(buffer, thread));
    }
    if (option("callbacks", 0))
        SDK(rocprofiler_configure_callback_tracing_service(
            context, ROCPROFILER_CALLBACK_TRACING_KERNEL_DISPATCH, NULL, 0, on_dispatch, &tool_data));
    if (option("request", 0))
        SDK(rocprofiler_configure_external_correlation_id_request_service(context, NULL, 0, on_request,
                                                                          &tool_data));
    if (!option("stopped", 0)) SDK(rocprofiler_start_context(context));
}

static int initialize(rocprofiler_client_finalize_t finalize, void *data) {
    REQUIRE(data == &tool_data);
    note_state("initialize");
    end_early = finalize;
    records_file = open(TOOL ".records", O_WRONLY | O_CREAT | O_APPEND | O_CLOEXEC, 0644);
    SDK(rocprofiler_query_available_agents(ROCPROFILER_AGENT_INFO_VERSION_0, on_agents,
                                           sizeof(rocprofiler_agent_v0_t), NULL));
    SDK(rocprofiler_create_context(&code_context));
    SDK(rocprofiler_configure_callback_tracing_service(code_context, ROCPROFILER_CALLBACK_TRACING_CODE_OBJECT,
                                                       NULL, 0, on_code_object, &tool_data));
    SDK(rocprofiler_start_context(code_context));
    if (!option("no_dispatches", 0)) trace_dispatches();
    return 0;
}

static void finalize(void *data) {
    REQUIRE(data == &tool_data);
    if (option("final_flush", 0)) NOTE("final_flush", "status=%d", rocprofiler_flush_buffer(buffer));
    wavetap_losses_t losses = {.size = sizeof losses};
    SDK(wavetap_query_losses(&losses));
    NOTE("losses", "unfinished=%lu untimed=%lu untraced=%lu untraced_queues=%lu dropped=%lu",
         losses.unfinished_dispatches, losses.untimed_dispatches, losses.untraced_dispatches,
         losses.untraced_queues, losses.dropped_records);
    note_state("finalize");
}

static rocprofiler_tool_configure_result_t *configure(uint32_t version, const char *version_text,
                                                      uint32_t priority, rocprofiler_client_id_t *id) {
    static rocprofiler_tool_configure_result_t result = {sizeof result, initialize, finalize, &tool_data};
    client = id;
    client->name = TOOL;
    NOTE("configure", "priority=%u version=%u text=%s", priority, version, version_text);
    SDK(rocprofiler_at_internal_thread_create(before_thread, after_thread, ROCPROFILER_LIBRARY, &tool_data));
    return option("opt_out", 0) ? NULL : &result;
}

#ifdef FORCED
__attribute__((constructor)) static void force(void) { SDK(rocprofiler_force_configure(configure)); }
#else
rocprofiler_tool_configure_result_t *rocprofiler_configure(uint32_t version, const char *version_text,
                                                           uint32_t priority, rocprofiler_client_id_t *id) {
    return configure(version, version_text, priority, id);
}
#endif

uint64_t recorder_steer(enum steering what, uint64_t value) {
    rocprofiler_user_data_t id = {.value = value};
    static _Thread_local rocprofiler_thread_id_t thread;
    if (!thread) SDK(rocprofiler_get_thread_id(&thread));
    if (!buffer.handle) return 0;
    switch (what) {
    case RECORDER_START: SDK(rocprofiler_start_context(context)); break;
    case RECORDER_STOP: SDK(rocprofiler_stop_context(context)); break;
    case RECORDER_FLUSH: SDK(rocprofiler_flush_buffer(buffer)); break;
    case RECORDER_COUNT: return delivered;
    case RECORDER_PUSH: SDK(rocprofiler_push_external_correlation_id(context, thread, id)); break;
    case RECORDER_POP:
        id.value = ~0ul;
        SDK(rocprofiler_pop_external_correlation_id(context, thread, &id));
        return id.value;
    case RECORDER_RELEASE: held = 0; break;
    case RECORDER_FINALIZE: end_early(*client); break;
    }
    return 0;
}
