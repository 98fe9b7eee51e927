/* A tool that writes every callback and record to events.log. TOOL is its name, and the words of the
 * variable TOOL "_OPTIONS" say what it asks for:
 *   callbacks:KIND[:OPERATION,...]  records:KIND[:OPERATION,...]
 *   request:KIND   supplies 5000000 plus the internal id, except for hsa_status_string
 *   push           pushes 7000000 plus the internal id at each entry, and pops it at the exit
 *   slow           takes 2 ms over each callback
 *   agents, tables, threads, names
 * Built with LATE, it exports nothing and links no SDK: as it is loaded it opens $LATE_SDK, globally if
 * $LATE_GLOBAL is set, and makes every call through that copy. */
#include "tracer/events.h"

#include <dlfcn.h>
#include <inttypes.h>
#include <rocprofiler-sdk/registration.h>
#include <rocprofiler-sdk/rocprofiler.h>
#include <stdbool.h>

#include "describe.h"

enum { REQUESTED = 5000000, PUSHED = 7000000, MOST_OPERATIONS = 32 };

static rocprofiler_context_id_t context;
static rocprofiler_buffer_id_t buffer;
static bool pushes, is_slow;

static void on_callback(rocprofiler_callback_tracing_record_t record, rocprofiler_user_data_t *slot, void *data) {
    static const char *const phases[] = {"none", "enter", "exit"};
    REQUIRE(data == &context && record.context_id.handle == context.handle);
    struct line line = {0};
    add(&line, "kind=%s op=%s phase=%s thread=%lu began=%lu slot=%lu", callback_kind_name(record.kind),
        callback_operation_name(record.kind, record.operation), phases[record.phase], record.thread_id, now_ns(),
        slot ? slot->value : 0);
    add_ids(&line, record.correlation_id);
    describe_payload(&line, record);

    uint64_t id = record.correlation_id.internal;
    rocprofiler_user_data_t popped;
    if (record.phase == ROCPROFILER_CALLBACK_PHASE_ENTER) {
        /* Two tools keep different words. */
        if (slot) slot->value = id << 8 | TOOL[0];
        if (pushes) OK(push_external_correlation_id, context, record.thread_id, (rocprofiler_user_data_t){PUSHED + id});
    } else if (pushes) {
        OK(pop_external_correlation_id, context, record.thread_id, &popped);
    }
    if (is_slow) usleep(2000);
    note("callback tool=" TOOL " %s ended=%lu", line.text, now_ns());
}

static void on_records(rocprofiler_context_id_t from, rocprofiler_buffer_id_t id, rocprofiler_record_header_t **headers,
                       size_t count, void *data, uint64_t dropped) {
    (void)data;
    REQUIRE(from.handle == context.handle && id.handle == buffer.handle && count > 0 && dropped == 0);
    for (size_t i = 0; i < count; i++) {
        struct line line = {0};
        describe_record(&line, headers[i]);
        note("record tool=" TOOL " %s", line.text);
    }
}

static int on_request(rocprofiler_thread_id_t thread, rocprofiler_context_id_t from,
                      rocprofiler_external_correlation_id_request_kind_t kind, rocprofiler_tracing_operation_t operation,
                      uint64_t internal, rocprofiler_user_data_t *external, void *data) {
    REQUIRE(from.handle == context.handle && data == &buffer);
    note("request tool=" TOOL " kind=%s id=%lu thread=%lu", request_kind_name(kind), internal, thread);
    external->value = REQUESTED + internal;
    return kind == ROCPROFILER_EXTERNAL_CORRELATION_REQUEST_HSA_CORE_API &&
           operation == ROCPROFILER_HSA_CORE_API_ID_hsa_status_string;
}

static rocprofiler_status_t on_agents(rocprofiler_agent_version_t version, const void **agents, size_t count, void *data) {
    (void)version, (void)data;
    for (size_t i = 0; i < count; i++) {
        const rocprofiler_agent_v0_t *agent = agents[i];
        note("agent tool=" TOOL " id=%lu name=%s%d", agent->id.handle,
             agent->type == ROCPROFILER_AGENT_TYPE_GPU ? "gpu" : "cpu", agent->logical_node_type_id);
    }
    return ROCPROFILER_STATUS_SUCCESS;
}

static void *hsa_table;
static hsa_status_t (*next_system_get_info)(hsa_system_info_t, void *);

static hsa_status_t system_get_info(hsa_system_info_t attribute, void *value) {
    note("intercepted tool=" TOOL);
    return next_system_get_info(attribute, value);
}

static void on_table(rocprofiler_intercept_table_t type, uint64_t version, uint64_t instance, void **tables,
                     uint64_t count, void *data) {
    const char *name;
    REQUIRE(data == &hsa_table);
    OK(query_intercept_table_name, type, &name, NULL);
    note("table tool=" TOOL " type=%u version=%lu instance=%lu count=%lu address=%lu name=%s", type, version, instance,
         count, (uintptr_t)tables[0], name);
    if (type != ROCPROFILER_HSA_TABLE) return;
    /* Each of HSA's tables starts with a version of two words. */
    void **core = ((void ***)(hsa_table = tables[0]))[2] + 2;
    next_system_get_info = core[ROCPROFILER_HSA_CORE_API_ID_hsa_system_get_info];
    core[ROCPROFILER_HSA_CORE_API_ID_hsa_system_get_info] = system_get_info;
}

static void on_thread(const char *when, rocprofiler_runtime_library_t library, void *data) {
    note("thread when=%s library=%u data=%s count=%ld", when, library, (char *)data, status_field("/proc/self/status", "Threads:"));
}
static void before_thread(rocprofiler_runtime_library_t library, void *data) { on_thread("before", library, data); }
static void after_thread(rocprofiler_runtime_library_t library, void *data) { on_thread("after", library, data); }

static int on_callback_operation(rocprofiler_callback_tracing_kind_t kind, rocprofiler_tracing_operation_t number, void *data) {
    (void)data;
    note("operation of=callbacks kind=%s number=%d name=%s", callback_kind_name(kind), number, callback_operation_name(kind, number));
    return 0;
}

static int on_callback_kind(rocprofiler_callback_tracing_kind_t kind, void *data) {
    note("kind of=callbacks number=%u name=%s", kind, callback_kind_name(kind));
    OK(iterate_callback_tracing_kind_operations, kind, on_callback_operation, data);
    return 0;
}

static int on_record_operation(rocprofiler_buffer_tracing_kind_t kind, rocprofiler_tracing_operation_t number, void *data) {
    (void)data;
    note("operation of=records kind=%s number=%d name=%s", record_kind_name(kind), number, record_operation_name(kind, number));
    return 0;
}

static int on_record_kind(rocprofiler_buffer_tracing_kind_t kind, void *data) {
    note("kind of=records number=%u name=%s", kind, record_kind_name(kind));
    OK(iterate_buffer_tracing_kind_operations, kind, on_record_operation, data);
    return 0;
}

/* Each of the name functions fails on a number past the last. */
static unsigned kind_named(const char *(*name_of)(unsigned), const char *name) {
    unsigned kind = 0;
    while (strcmp(name_of(kind), name)) kind++;
    return kind;
}

static size_t operations_named(const char *(*name_of)(unsigned, int), unsigned kind, char *names, int *operations) {
    size_t count = 0;
    for (const char *name; (name = strsep(&names, ",")); count++) {
        REQUIRE(count < MOST_OPERATIONS);
        for (operations[count] = 0; strcmp(name_of(kind, operations[count]), name);) operations[count]++;
    }
    return count;
}

static int initialize(rocprofiler_client_finalize_t finalize, void *data) {
    (void)finalize, (void)data;
    rocprofiler_external_correlation_id_request_kind_t requests[16];
    size_t request_count = 0;
    note("initialize tool=" TOOL);
    OK(create_context, &context);
    OK(create_buffer, context, 1 << 20, 1 << 19, ROCPROFILER_BUFFER_POLICY_LOSSLESS, on_records, NULL, &buffer);
    for (char *options = strdup(getenv(TOOL "_OPTIONS")), *rest; (rest = strsep(&options, " "));) {
        const char *word = strsep(&rest, ":"), *name = strsep(&rest, ":");
        int operations[MOST_OPERATIONS];
        if (!strcmp(word, "callbacks")) {
            unsigned kind = kind_named(callback_kind_name, name);
            size_t count = operations_named(callback_operation_name, kind, rest, operations);
            OK(configure_callback_tracing_service, context, kind, operations, count, on_callback, &context);
        } else if (!strcmp(word, "records")) {
            unsigned kind = kind_named(record_kind_name, name);
            size_t count = operations_named(record_operation_name, kind, rest, operations);
            OK(configure_buffer_tracing_service, context, kind, operations, count, buffer);
        } else if (!strcmp(word, "request")) {
            requests[request_count++] = kind_named(request_kind_name, name);
        } else if (!strcmp(word, "agents")) {
            OK(query_available_agents, ROCPROFILER_AGENT_INFO_VERSION_0, on_agents, sizeof(rocprofiler_agent_v0_t), NULL);
        } else if (!strcmp(word, "tables")) {
            OK(at_intercept_table_registration, on_table, ROCPROFILER_HSA_TABLE | ROCPROFILER_RCCL_TABLE, &hsa_table);
        } else if (!strcmp(word, "names")) {
            OK(iterate_callback_tracing_kinds, on_callback_kind, NULL);
            OK(iterate_buffer_tracing_kinds, on_record_kind, NULL);
        } else {
            pushes |= !strcmp(word, "push");
            is_slow |= !strcmp(word, "slow");
            REQUIRE(!strcmp(word, "push") || !strcmp(word, "slow") || !strcmp(word, "threads"));
        }
    }
    if (request_count)
        OK(configure_external_correlation_id_request_service, context, requests, request_count, on_request, &buffer);
    OK(start_context, context);
    return 0;
}

static void finalize(void *data) {
    (void)data;
    OK(flush_buffer, buffer);
    note("finalize tool=" TOOL);
}

static rocprofiler_tool_configure_result_t *configure(uint32_t version, const char *version_text, uint32_t priority,
                                                      rocprofiler_client_id_t *client) {
    (void)version, (void)version_text, (void)priority;
    static rocprofiler_tool_configure_result_t result = {sizeof result, initialize, finalize, NULL};
    client->name = TOOL;
    note("configure tool=" TOOL);
    if (strstr(getenv(TOOL "_OPTIONS"), "threads")) {
        OK(at_internal_thread_create, before_thread, after_thread, ROCPROFILER_LIBRARY, "sdk");
        OK(at_internal_thread_create, before_thread, after_thread, ROCPROFILER_ROCJPEG_LIBRARY, "rocjpeg");
    }
    return &result;
}

#ifdef LATE
__attribute__((constructor)) static void join(void) {
    Dl_info copy;
    sdk = dlopen(getenv("LATE_SDK"), RTLD_NOW | (getenv("LATE_GLOBAL") ? RTLD_GLOBAL : RTLD_LOCAL));
    REQUIRE(sdk && dladdr(SDK(force_configure), &copy));
    note("forced status=%u through=%s", SDK(force_configure)(configure), copy.dli_fname);
}
#else
rocprofiler_tool_configure_result_t *rocprofiler_configure(uint32_t version, const char *version_text,
                                                           uint32_t priority, rocprofiler_client_id_t *client) {
    return configure(version, version_text, priority, client);
}

/* What a program may ask of the first logger. */
void logger_push(uint64_t id) { OK(push_external_correlation_id, context, gettid(), (rocprofiler_user_data_t){id}); }

void logger_pop(void) { OK(pop_external_correlation_id, context, gettid(), &(rocprofiler_user_data_t){0}); }

void logger_stop(void) { OK(stop_context, context); }

void logger_start(void) { OK(start_context, context); }

void *logger_hsa_table(void) { return hsa_table; }
#endif
