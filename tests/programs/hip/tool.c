/* Writes down all that it is told of HIP. $HIP_TOOL holds words:
 *   only=NAME  traces that call alone         hsa      traces HSA's calls too, silently
 *   streams    gives work its stream's id as the external id; otherwise that is its call's id + MARK
 * Built with -DLATE it waits for the program to call start_tool. */
#include "tracer/events.h"

#include <rocprofiler-sdk/registration.h>
#include <rocprofiler-sdk/rocprofiler.h>

#define SDK(call) REQUIRE((call) == ROCPROFILER_STATUS_SUCCESS)
#define MARK 1000000
#define CALLBACKS(kind) ROCPROFILER_CALLBACK_TRACING_##kind
#define RECORDS(kind) ROCPROFILER_BUFFER_TRACING_##kind

static rocprofiler_context_id_t context;
static rocprofiler_buffer_id_t buffer;
static const char *kernel_names[4096];
static __thread uint64_t current_stream;

static const char *option(const char *word) {
    const char *found = getenv("HIP_TOOL") ? strstr(getenv("HIP_TOOL"), word) : NULL;
    return found ? found + strlen(word) : NULL;
}

static const char *call_name(rocprofiler_callback_tracing_kind_t kind, int operation) {
    const char *name;
    SDK(rocprofiler_query_callback_tracing_kind_operation_name(kind, operation, &name, NULL));
    return name;
}

/* An argument of up to eight bytes as a number, and a dim3 as its x. */
static int add_argument(rocprofiler_callback_tracing_kind_t kind, rocprofiler_tracing_operation_t operation,
                        uint32_t number, const void *address, int32_t stars, const char *type,
                        const char *name, const char *text, int32_t followed, void *line) {
    (void)kind, (void)operation, (void)number, (void)text, (void)followed;
    int wide = stars || strstr(type, "size_t") || strstr(type, "hipStream_t");
    uint64_t value = wide ? *(const uint64_t *)address : *(const uint32_t *)address;
    sprintf(strchr(line, 0), " .%s=%lu", name, value);
    return 0;
}

static void on_call(rocprofiler_callback_tracing_record_t record, rocprofiler_user_data_t *kept, void *unused) {
    (void)unused;
    const rocprofiler_callback_tracing_hip_api_data_t *data = record.payload;
    uint64_t id = record.correlation_id.internal;
    const char *name = call_name(record.kind, record.operation);
    char arguments[1024] = "";
    REQUIRE(record.thread_id == (uint64_t)gettid() && data->size == sizeof *data);
    SDK(rocprofiler_iterate_callback_tracing_kind_operation_args(record, add_argument, 1, arguments));
    if (record.phase == ROCPROFILER_CALLBACK_PHASE_ENTER) {
        kept->value = id;
        SDK(rocprofiler_push_external_correlation_id(context, gettid(), (rocprofiler_user_data_t){id + MARK}));
        note("enter call=%s id=%lu%s", name, id, arguments);
    } else {
        rocprofiler_user_data_t popped;
        REQUIRE(kept->value == id);
        SDK(rocprofiler_pop_external_correlation_id(context, gettid(), &popped));
        note("exit call=%s id=%lu result=%u%s", name, id, data->retval.hipError_t_retval, arguments);
    }
}

static void on_nothing(rocprofiler_callback_tracing_record_t record, rocprofiler_user_data_t *kept, void *unused) {
    (void)record, (void)kept, (void)unused;
}

static void on_stream(rocprofiler_callback_tracing_record_t record, rocprofiler_user_data_t *kept, void *unused) {
    (void)kept, (void)unused;
    const rocprofiler_callback_tracing_hip_stream_data_t *data = record.payload;
    if (record.operation == ROCPROFILER_HIP_STREAM_SET) {
        REQUIRE(record.phase == ROCPROFILER_CALLBACK_PHASE_ENTER || current_stream == data->stream_id.handle + MARK);
        current_stream = record.phase == ROCPROFILER_CALLBACK_PHASE_ENTER ? data->stream_id.handle + MARK : 0;
    } else {
        REQUIRE(record.phase == ROCPROFILER_CALLBACK_PHASE_NONE);
        note("%s id=%lu stream=%lu", record.operation == ROCPROFILER_HIP_STREAM_CREATE ? "created" : "destroyed",
             data->stream_id.handle, data->stream_value.value);
    }
}

static int on_request(rocprofiler_thread_id_t thread, rocprofiler_context_id_t asker,
                      rocprofiler_external_correlation_id_request_kind_t kind,
                      rocprofiler_tracing_operation_t operation, uint64_t id, rocprofiler_user_data_t *external,
                      void *unused) {
    (void)thread, (void)asker, (void)kind, (void)operation, (void)id, (void)unused;
    external->value = current_stream;
    return 0;
}

static void on_symbol(rocprofiler_callback_tracing_record_t record, rocprofiler_user_data_t *kept, void *unused) {
    (void)kept, (void)unused;
    if (record.operation == ROCPROFILER_CODE_OBJECT_DEVICE_KERNEL_SYMBOL_REGISTER) {
        const rocprofiler_callback_tracing_code_object_kernel_symbol_register_data_t *kernel = record.payload;
        REQUIRE(kernel->kernel_id < COUNT(kernel_names));
        kernel_names[kernel->kernel_id] = kernel->kernel_name;
    } else if (record.operation == ROCPROFILER_CODE_OBJECT_HOST_KERNEL_SYMBOL_REGISTER) {
        const rocprofiler_callback_tracing_code_object_host_kernel_symbol_register_data_t *host = record.payload;
        REQUIRE(kernel_names[host->kernel_id] && record.phase == ROCPROFILER_CALLBACK_PHASE_LOAD);
        note("host_function id=%lu address=%lu modules=%lu function=%s kernel=%s kernel_id=%lu",
             host->host_function_id, host->host_function.value, host->modules.value, host->device_function,
             kernel_names[host->kernel_id], host->kernel_id);
    }
}

static void on_start(rocprofiler_callback_tracing_record_t record, rocprofiler_user_data_t *kept, void *unused) {
    (void)kept, (void)unused;
    const rocprofiler_callback_tracing_runtime_initialization_data_t *data = record.payload;
    if (record.operation == ROCPROFILER_RUNTIME_INITIALIZATION_HIP) note("hip_starts version=%lu", data->version);
}

static void on_records(rocprofiler_context_id_t owner, rocprofiler_buffer_id_t from,
                       rocprofiler_record_header_t **headers, size_t count, void *unused, uint64_t dropped) {
    (void)owner, (void)from, (void)unused;
    REQUIRE(!dropped);
    for (size_t at = 0; at < count; at++) {
        uint32_t kind = headers[at]->kind;
        if (kind == RECORDS(KERNEL_DISPATCH)) {
            const rocprofiler_buffer_tracing_kernel_dispatch_record_t *record = headers[at]->payload;
            const rocprofiler_kernel_dispatch_info_t *info = &record->dispatch_info;
            note("kernel name=%s kernel_id=%lu tag=%u id=%lu external=%lu thread=%lu agent=%lu queue=%lu",
                 kernel_names[info->kernel_id], info->kernel_id, info->grid_size.x, record->correlation_id.internal,
                 record->correlation_id.external.value, record->thread_id, info->agent_id.handle,
                 info->queue_id.handle);
        } else if (kind == RECORDS(MEMORY_COPY)) {
            const rocprofiler_buffer_tracing_memory_copy_record_t *record = headers[at]->payload;
            note("copy bytes=%lu id=%lu external=%lu thread=%lu agent=%lu", record->bytes,
                 record->correlation_id.internal, record->correlation_id.external.value, record->thread_id,
                 record->dst_agent_id.handle);
        } else if (kind == RECORDS(CORRELATION_ID_RETIREMENT)) {
            const rocprofiler_buffer_tracing_correlation_id_retirement_record_t *record = headers[at]->payload;
            if (option("retire")) note("retired id=%lu", record->internal_correlation_id);
        } else {
            const rocprofiler_buffer_tracing_hip_api_record_t *record = headers[at]->payload;
            REQUIRE(record->start_timestamp && record->start_timestamp <= record->end_timestamp);
            note("record call=%s id=%lu thread=%lu",
                 call_name(kind == RECORDS(HIP_RUNTIME_API) ? CALLBACKS(HIP_RUNTIME_API) : CALLBACKS(HIP_COMPILER_API),
                           record->operation),
                 record->correlation_id.internal, record->thread_id);
        }
    }
}

static rocprofiler_status_t on_agents(rocprofiler_agent_version_t version, const void **agents, size_t count,
                                      void *unused) {
    (void)version, (void)unused;
    for (size_t at = 0; at < count; at++) {
        const rocprofiler_agent_v0_t *agent = agents[at];
        if (agent->type == ROCPROFILER_AGENT_TYPE_GPU)
            note("agent id=%lu gpu=%d bus=%u in_hip=%d", agent->id.handle, agent->logical_node_type_id,
                 agent->location_id >> 8, agent->runtime_visibility.hip);
    }
    return ROCPROFILER_STATUS_SUCCESS;
}

static void call_back(rocprofiler_callback_tracing_kind_t kind, rocprofiler_callback_tracing_cb_t callback) {
    SDK(rocprofiler_configure_callback_tracing_service(context, kind, NULL, 0, callback, NULL));
}

static void record(rocprofiler_buffer_tracing_kind_t kind) {
    SDK(rocprofiler_configure_buffer_tracing_service(context, kind, NULL, 0, buffer));
}

static void trace_only(const char *name) {
    rocprofiler_tracing_operation_t operation = 0;
    while (strcmp(call_name(CALLBACKS(HIP_RUNTIME_API), operation), name)) operation++;
    SDK(rocprofiler_configure_callback_tracing_service(context, CALLBACKS(HIP_RUNTIME_API), &operation, 1, on_call, NULL));
    SDK(rocprofiler_configure_buffer_tracing_service(context, RECORDS(HIP_RUNTIME_API), &operation, 1, buffer));
}

/* A C++ compiler has a static object destroyed in just this way. */
static void destroy_statics(void) { note("statics_destroyed"); }

static int initialize(rocprofiler_client_finalize_t finalize, void *unused) {
    (void)finalize, (void)unused;
    atexit(destroy_statics);
    SDK(rocprofiler_query_available_agents(ROCPROFILER_AGENT_INFO_VERSION_0, on_agents, sizeof(rocprofiler_agent_v0_t), NULL));
    SDK(rocprofiler_create_context(&context));
    SDK(rocprofiler_create_buffer(context, 1 << 22, 1 << 21, ROCPROFILER_BUFFER_POLICY_LOSSLESS, on_records, NULL, &buffer));
    call_back(CALLBACKS(CODE_OBJECT), on_symbol);
    call_back(CALLBACKS(RUNTIME_INITIALIZATION), on_start);
    record(RECORDS(KERNEL_DISPATCH));
    record(RECORDS(MEMORY_COPY));
    record(RECORDS(CORRELATION_ID_RETIREMENT));
    if (option("hsa")) call_back(CALLBACKS(HSA_CORE_API), on_nothing), call_back(CALLBACKS(HSA_AMD_EXT_API), on_nothing);
    if (option("streams")) {
        call_back(CALLBACKS(HIP_STREAM), on_stream);
        SDK(rocprofiler_configure_external_correlation_id_request_service(context, NULL, 0, on_request, NULL));
    } else if (option("only=")) {
        trace_only(option("only="));
    } else {
        call_back(CALLBACKS(HIP_RUNTIME_API), on_call);
        call_back(CALLBACKS(HIP_COMPILER_API), on_call);
        record(RECORDS(HIP_RUNTIME_API));
        record(RECORDS(HIP_COMPILER_API));
    }
    SDK(rocprofiler_start_context(context));
    return 0;
}

static void finalize(void *unused) {
    (void)unused;
    note("finalize");
}

static rocprofiler_tool_configure_result_t *configure(uint32_t version, const char *text, uint32_t priority,
                                                      rocprofiler_client_id_t *id) {
    (void)version, (void)text, (void)priority, (void)id;
    static rocprofiler_tool_configure_result_t result = {sizeof result, initialize, finalize, NULL};
    return &result;
}

void switch_tool(int on) { SDK(on ? rocprofiler_start_context(context) : rocprofiler_stop_context(context)); }

void flush_tool(void) { SDK(rocprofiler_flush_buffer(buffer)); }

#ifdef LATE
void start_tool(void) { SDK(rocprofiler_force_configure(configure)); }
#else
rocprofiler_tool_configure_result_t *rocprofiler_configure(uint32_t version, const char *text, uint32_t priority,
                                                           rocprofiler_client_id_t *id) {
    return configure(version, text, priority, id);
}
#endif
