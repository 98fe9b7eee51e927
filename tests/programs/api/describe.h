/* The logger's half that turns payloads and records into "key=value" words. */
#pragma once

static void *sdk = RTLD_DEFAULT;

#define SDK(name) ((__typeof__(rocprofiler_##name) *)dlsym(sdk, "rocprofiler_" #name))
#define OK(name, ...) REQUIRE(SDK(name)(__VA_ARGS__) == ROCPROFILER_STATUS_SUCCESS)

#define NAME(query, ...)                       \
    const char *name;                          \
    uint64_t length;                           \
    OK(query, __VA_ARGS__, &name, &length);    \
    REQUIRE(length && length == strlen(name)); \
    return name

static const char *callback_kind_name(unsigned kind) { NAME(query_callback_tracing_kind_name, kind); }
static const char *record_kind_name(unsigned kind) { NAME(query_buffer_tracing_kind_name, kind); }
static const char *request_kind_name(unsigned kind) { NAME(query_external_correlation_id_request_kind_name, kind); }
static const char *callback_operation_name(unsigned kind, int at) { NAME(query_callback_tracing_kind_operation_name, kind, at); }
static const char *record_operation_name(unsigned kind, int at) { NAME(query_buffer_tracing_kind_operation_name, kind, at); }

struct line {
    size_t length;
    char text[1800];
};

__attribute__((format(printf, 2, 3))) static void add(struct line *line, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    line->length += vsnprintf(line->text + line->length, sizeof line->text - line->length, format, arguments);
    va_end(arguments);
    REQUIRE(line->length < sizeof line->text);
}

static void add_ids(struct line *line, rocprofiler_correlation_id_t ids) {
    add(line, " id=%lu external=%lu ancestor=%lu", ids.internal, ids.external.value, ids.ancestor);
}

/* Adds "NUMBER=TYPE|NAME|TEXT|INDIRECTIONS|DEREFERENCES", with ~ for a space, and "NAME.value" for a pointer or a size. */
static int on_argument(rocprofiler_callback_tracing_kind_t kind, rocprofiler_tracing_operation_t operation,
                       uint32_t number, const void *address, int32_t indirections, const char *type, const char *name,
                       const char *text, int32_t dereferences, void *data) {
    (void)kind, (void)operation;
    struct line *line = data;
    size_t start = line->length + 1;
    add(line, " %u=%s|%s|%.60s|%d|%d", number, type, name, text, indirections, dereferences);
    for (char *at = line->text + start; *at; at++)
        if (*at <= ' ') *at = '~';
    if (indirections || !strcmp(type, "size_t")) add(line, " %s.value=%lu", name, *(const uint64_t *)address);
    return 0;
}

static int on_recorded_argument(rocprofiler_buffer_tracing_kind_t kind, rocprofiler_tracing_operation_t operation,
                                uint32_t number, const void *address, int32_t indirections, const char *type,
                                const char *name, const char *text, void *line) {
    (void)kind;
    return on_argument(0, operation, number, address, indirections, type, name, text, 0, line);
}

static int stop_at_once(rocprofiler_callback_tracing_kind_t kind, rocprofiler_tracing_operation_t operation,
                        uint32_t number, const void *address, int32_t indirections, const char *type, const char *name,
                        const char *text, int32_t dereferences, void *data) {
    (void)kind, (void)operation, (void)address, (void)indirections, (void)type, (void)name, (void)text;
    (void)dereferences, (void)data;
    REQUIRE(number == 0);
    return 1;
}

#define TYPED(type, payload) \
    const type *it = payload; \
    REQUIRE(it->size == sizeof *it)
#define PAYLOAD(kind) TYPED(rocprofiler_callback_tracing_##kind##_data_t, record.payload)
#define RECORD(kind) TYPED(rocprofiler_buffer_tracing_##kind##_record_t, header->payload)

#define ADD_TIMES() add(line, " start=%lu end=%lu", it->start_timestamp, it->end_timestamp)
#define ADD_COPY()                                                                                      \
    add(line, " from=%lu to=%lu source=%lu destination=%lu bytes=%lu", it->src_agent_id.handle,         \
        it->dst_agent_id.handle, it->src_address.value, it->dst_address.value, it->bytes)
#define ADD_ALLOCATION() \
    add(line, " agent=%lu address=%lu bytes=%lu", it->agent_id.handle, it->address.value, it->allocation_size)
#define ADD_SCRATCH() add(line, " agent=%lu queue=%lu flags=%u", it->agent_id.handle, it->queue_id.handle, it->flags)
#define ADD_ORIGIN() add(line, " op=%s thread=%lu", record_operation_name(it->kind, it->operation), it->thread_id)
#define ADD_ASYNC_IDS() add(line, " id=%lu external=%lu", it->correlation_id.internal, it->correlation_id.external.value)

static void describe_payload(struct line *line, rocprofiler_callback_tracing_record_t record) {
    uint32_t result = 0;
    rocprofiler_status_t iteration = ROCPROFILER_STATUS_ERROR_NOT_IMPLEMENTED;
    switch (record.kind) {
    case ROCPROFILER_CALLBACK_TRACING_CODE_OBJECT:
        if (record.operation == ROCPROFILER_CODE_OBJECT_DEVICE_KERNEL_SYMBOL_REGISTER) {
            PAYLOAD(code_object_kernel_symbol_register);
            add(line, " kernel=%lu name=%.200s", it->kernel_id, it->kernel_name);
        }
        break;
    case ROCPROFILER_CALLBACK_TRACING_MEMORY_COPY: {
        PAYLOAD(memory_copy);
        ADD_TIMES(), ADD_COPY();
    } break;
    case ROCPROFILER_CALLBACK_TRACING_MEMORY_ALLOCATION: {
        PAYLOAD(memory_allocation);
        ADD_TIMES(), ADD_ALLOCATION();
    } break;
    case ROCPROFILER_CALLBACK_TRACING_SCRATCH_MEMORY: {
        PAYLOAD(scratch_memory);
        ADD_SCRATCH(), add(line, " event=%u", it->args_kind);
        if (record.operation == ROCPROFILER_SCRATCH_MEMORY_ALLOC) add(line, " dispatch=%lu", it->args.alloc_start.dispatch_id);
        if (record.operation == ROCPROFILER_SCRATCH_MEMORY_ALLOC && record.phase == ROCPROFILER_CALLBACK_PHASE_EXIT)
            add(line, " bytes=%zu slots=%zu", it->args.alloc_end.size, it->args.alloc_end.num_slots);
    } break;
    case ROCPROFILER_CALLBACK_TRACING_RUNTIME_INITIALIZATION: {
        PAYLOAD(runtime_initialization);
        add(line, " version=%lu instance=%lu", it->version, it->instance);
    } break;
#define CALLS_OF(api, member)                   \
    {                                           \
        PAYLOAD(api##_api);                     \
        result = it->retval.member;             \
        iteration = ROCPROFILER_STATUS_SUCCESS; \
    }                                           \
    break
    case ROCPROFILER_CALLBACK_TRACING_HSA_CORE_API ... ROCPROFILER_CALLBACK_TRACING_HSA_FINALIZE_EXT_API:
        CALLS_OF(hsa, uint32_t_retval);
    case ROCPROFILER_CALLBACK_TRACING_RCCL_API: CALLS_OF(rccl, ncclResult_t_retval);
    case ROCPROFILER_CALLBACK_TRACING_ROCDECODE_API: CALLS_OF(rocdecode, rocDecStatus_retval);
    case ROCPROFILER_CALLBACK_TRACING_ROCJPEG_API: CALLS_OF(rocjpeg, rocJpegStatus_retval);
    default: break;
    }
    if (iteration == ROCPROFILER_STATUS_SUCCESS && record.phase == ROCPROFILER_CALLBACK_PHASE_EXIT) add(line, " result=%u", result);
    /* Even at the entry, where what a call is about to put out is still wild. */
    REQUIRE(SDK(iterate_callback_tracing_kind_operation_args)(record, on_argument, 2, line) == iteration);
    REQUIRE(SDK(iterate_callback_tracing_kind_operation_args)(record, stop_at_once, 0, NULL) == iteration);
}

static void describe_record(struct line *line, const rocprofiler_record_header_t *header) {
    rocprofiler_status_t iteration = ROCPROFILER_STATUS_ERROR_NOT_IMPLEMENTED;
    REQUIRE(header->category == ROCPROFILER_BUFFER_CATEGORY_TRACING);
    REQUIRE(((const rocprofiler_buffer_tracing_hsa_api_record_t *)header->payload)->kind == header->kind);
    add(line, "kind=%s", record_kind_name(header->kind));
    switch (header->kind) {
    case ROCPROFILER_BUFFER_TRACING_KERNEL_DISPATCH: {
        RECORD(kernel_dispatch);
        ADD_ORIGIN(), ADD_ASYNC_IDS(), ADD_TIMES(), add(line, " kernel=%lu", it->dispatch_info.kernel_id);
        add(line, " queue=%lu", it->dispatch_info.queue_id.handle);
    } break;
    case ROCPROFILER_BUFFER_TRACING_MEMORY_COPY: {
        RECORD(memory_copy);
        ADD_ORIGIN(), ADD_ASYNC_IDS(), ADD_TIMES(), ADD_COPY();
    } break;
    case ROCPROFILER_BUFFER_TRACING_MEMORY_ALLOCATION: {
        RECORD(memory_allocation);
        ADD_ORIGIN(), add_ids(line, it->correlation_id), ADD_TIMES(), ADD_ALLOCATION();
    } break;
    case ROCPROFILER_BUFFER_TRACING_SCRATCH_MEMORY: {
        RECORD(scratch_memory);
        ADD_ORIGIN(), add_ids(line, it->correlation_id), ADD_TIMES(), ADD_SCRATCH(), add(line, " bytes=%lu", it->allocation_size);
    } break;
    case ROCPROFILER_BUFFER_TRACING_RUNTIME_INITIALIZATION: {
        RECORD(runtime_initialization);
        ADD_ORIGIN(), add_ids(line, it->correlation_id);
        add(line, " time=%lu version=%lu instance=%lu", it->timestamp, it->version, it->instance);
    } break;
    case ROCPROFILER_BUFFER_TRACING_CORRELATION_ID_RETIREMENT: {
        RECORD(correlation_id_retirement);
        add(line, " id=%lu time=%lu", it->internal_correlation_id, it->timestamp);
    } break;
    case ROCPROFILER_BUFFER_TRACING_ROCDECODE_API_EXT: {
        RECORD(rocdecode_api_ext);
        ADD_ORIGIN(), add_ids(line, it->correlation_id), ADD_TIMES(), add(line, " result=%u", it->retval.rocDecStatus_retval);
        iteration = ROCPROFILER_STATUS_SUCCESS;
    } break;
    default: {
        RECORD(hsa_api);
        ADD_ORIGIN(), add_ids(line, it->correlation_id), ADD_TIMES();
    }
    }
    REQUIRE(SDK(iterate_buffer_tracing_record_args)(*header, on_recorded_argument, line) == iteration);
}
