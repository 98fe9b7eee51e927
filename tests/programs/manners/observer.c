/* A profiler that adds a byte to the file `heard` for each kernel `plain`, and listens to calls and markers
 * as well. It is a tool of the SDK's, or with -DROCTRACER a client that starts at the program's first launch.
 * Whatever runs on the program's threads makes no system call. */
#define IS_RECORDER
#include "tracer/recorder.h"

#include <limits.h>
#include <stdatomic.h>

#define OK(call) REQUIRE((call) == 0)

static char path[PATH_MAX];
static atomic_ulong heard, calls;
static void (*_Atomic at_next_kernel)(void);

__attribute__((constructor)) static void find_file(void) {
    REQUIRE(getcwd(path, sizeof path - 8));
    strcat(path, "/heard");
}

static void hear(size_t kernels) {
    if (!kernels) return;
    int file = open(path, O_WRONLY | O_CREAT | O_APPEND | O_CLOEXEC, 0644);
    for (size_t n = 0; n < kernels; n++) REQUIRE(write(file, "k", 1) == 1);
    close(file);
    heard += kernels;
    void (*action)(void) = atomic_exchange(&at_next_kernel, NULL);
    if (action) action();
}

#ifdef ROCTRACER
#include <roctracer/roctracer.h>

static atomic_bool started;

static void on_call(uint32_t domain, uint32_t op, const void *data, void *arg) {
    (void)domain, (void)op, (void)data, (void)arg;
    calls++;
}

static void on_records(const char *begin, const char *end, void *arg) {
    size_t kernels = 0;
    (void)arg;
    for (const roctracer_record_t *record = (const void *)begin; record != (const void *)end;) {
        kernels += record->domain == ACTIVITY_DOMAIN_HIP_OPS && record->op == 0 &&
                   !strcmp(record->kernel_name, "plain");
        OK(roctracer_next_record(record, &record));
    }
    hear(kernels);
}

static void flush(void) {
    if (started) roctracer_flush_activity_expl(NULL);
}

static void start(void) {
    roctracer_properties_t properties = {0, 4096, NULL, NULL, on_records, NULL};
    OK(roctracer_open_pool_expl(&properties, NULL));
    OK(roctracer_enable_domain_callback(ACTIVITY_DOMAIN_HIP_API, on_call, NULL));
    OK(roctracer_enable_domain_callback(ACTIVITY_DOMAIN_ROCTX, on_call, NULL));
    OK(roctracer_enable_domain_activity_expl(ACTIVITY_DOMAIN_HIP_API, NULL));
    OK(roctracer_enable_domain_activity_expl(ACTIVITY_DOMAIN_HIP_OPS, NULL));
    started = 1;
    atexit(flush), at_quick_exit(flush);
}
#else
#include <rocprofiler-sdk/registration.h>
#include <rocprofiler-sdk/rocprofiler.h>

static rocprofiler_buffer_id_t buffer;
static atomic_bool is_plain[4096];

static void on_event(rocprofiler_callback_tracing_record_t record, rocprofiler_user_data_t *slot, void *data) {
    (void)slot, (void)data;
    calls++;
    if (record.kind == ROCPROFILER_CALLBACK_TRACING_CODE_OBJECT &&
        record.operation == ROCPROFILER_CODE_OBJECT_DEVICE_KERNEL_SYMBOL_REGISTER) {
        const rocprofiler_callback_tracing_code_object_kernel_symbol_register_data_t *symbol = record.payload;
        REQUIRE(symbol->kernel_id < COUNT(is_plain));
        is_plain[symbol->kernel_id] = !strcmp(symbol->kernel_name, "plain.kd");
    }
}

static void on_records(rocprofiler_context_id_t context, rocprofiler_buffer_id_t id,
                       rocprofiler_record_header_t **headers, size_t count, void *data, uint64_t dropped) {
    size_t kernels = 0;
    (void)context, (void)id, (void)data, (void)dropped;
    for (size_t i = 0; i < count; i++) {
        const rocprofiler_buffer_tracing_kernel_dispatch_record_t *record = headers[i]->payload;
        kernels += headers[i]->kind == ROCPROFILER_BUFFER_TRACING_KERNEL_DISPATCH &&
                   is_plain[record->dispatch_info.kernel_id];
    }
    hear(kernels);
}

static int initialize(rocprofiler_client_finalize_t finalize, void *data) {
    const rocprofiler_callback_tracing_kind_t callbacks[] = {
        ROCPROFILER_CALLBACK_TRACING_CODE_OBJECT, ROCPROFILER_CALLBACK_TRACING_HIP_RUNTIME_API,
        ROCPROFILER_CALLBACK_TRACING_MARKER_CORE_API, ROCPROFILER_CALLBACK_TRACING_KERNEL_DISPATCH};
    const rocprofiler_buffer_tracing_kind_t records[] = {
        ROCPROFILER_BUFFER_TRACING_HIP_RUNTIME_API, ROCPROFILER_BUFFER_TRACING_MARKER_CORE_API,
        ROCPROFILER_BUFFER_TRACING_KERNEL_DISPATCH, ROCPROFILER_BUFFER_TRACING_MEMORY_COPY};
    rocprofiler_context_id_t context = {0};
    (void)finalize, (void)data;
    OK(rocprofiler_create_context(&context));
    OK(rocprofiler_create_buffer(context, 16 << 10, 8 << 10, ROCPROFILER_BUFFER_POLICY_LOSSLESS, on_records, NULL,
                                 &buffer));
    for (size_t i = 0; i < COUNT(callbacks); i++)
        OK(rocprofiler_configure_callback_tracing_service(context, callbacks[i], NULL, 0, on_event, NULL));
    for (size_t i = 0; i < COUNT(records); i++)
        OK(rocprofiler_configure_buffer_tracing_service(context, records[i], NULL, 0, buffer));
    OK(rocprofiler_start_context(context));
    return 0;
}

rocprofiler_tool_configure_result_t *rocprofiler_configure(uint32_t version, const char *text, uint32_t priority,
                                                           rocprofiler_client_id_t *id) {
    static rocprofiler_tool_configure_result_t result = {sizeof result, initialize, NULL, NULL};
    (void)version, (void)text, (void)priority, (void)id;
    return &result;
}

static void flush(void) {
    if (buffer.handle) rocprofiler_flush_buffer(buffer);
}

static void start(void) {}
#endif

/* A flush fails once a callback has called exit, so the program goes by the count that it gets back. */
uint64_t recorder_steer(enum steering what, uint64_t value) {
    if (what == RECORDER_START) start();
    if (what == RECORDER_FLUSH) flush();
    /* The buffer callback that has the next kernel calls the function `value`. */
    if (what == RECORDER_RELEASE) at_next_kernel = (void (*)(void))value;
    return heard;
}
