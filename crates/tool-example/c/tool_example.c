/* The smallest useful tool, in C: at exit it prints how often and how long each kernel ran.
 *
 *   export PKG_CONFIG_PATH=PREFIX/lib/pkgconfig
 *   cc -shared -fPIC -pthread tool_example.c -o libtool_example_c.so \
 *       $(pkg-config --cflags --libs rocprofiler-sdk) -Wl,-rpath,PREFIX/lib
 *   LD_PRELOAD=$PWD/libtool_example_c.so ./app
 */
#include <inttypes.h>
#include <pthread.h>
#include <rocprofiler-sdk/registration.h>
#include <rocprofiler-sdk/rocprofiler.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <wavetap/losses.h>

struct kernel {
    const char *name;
    uint64_t count, total_ns;
};

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static struct kernel *kernels; /* indexed by kernel id */
static size_t capacity;
static rocprofiler_buffer_id_t buffer;

/* Needs the lock. Without memory, the kernels that don't fit share the nameless entry 0. */
static struct kernel *kernel_of(rocprofiler_kernel_id_t id) {
    if (id >= capacity) {
        struct kernel *grown = realloc(kernels, 2 * id * sizeof *kernels);
        if (!grown) return kernels;
        memset(grown + capacity, 0, (2 * id - capacity) * sizeof *kernels);
        kernels = grown;
        capacity = 2 * id;
    }
    return &kernels[id];
}

/* A record holds only its kernel's id. The name comes earlier, and stays valid until exit. */
static void on_code_object(rocprofiler_callback_tracing_record_t event, rocprofiler_user_data_t *slot, void *data) {
    (void)slot, (void)data;
    if (event.operation != ROCPROFILER_CODE_OBJECT_DEVICE_KERNEL_SYMBOL_REGISTER) return;
    const rocprofiler_callback_tracing_code_object_kernel_symbol_register_data_t *symbol = event.payload;
    pthread_mutex_lock(&lock);
    struct kernel *kernel = kernel_of(symbol->kernel_id);
    if (kernel != kernels) kernel->name = symbol->kernel_name;
    pthread_mutex_unlock(&lock);
}

static void on_records(rocprofiler_context_id_t context, rocprofiler_buffer_id_t from,
                       rocprofiler_record_header_t **headers, size_t count, void *data, uint64_t dropped) {
    (void)context, (void)from, (void)data, (void)dropped;
    pthread_mutex_lock(&lock);
    for (size_t i = 0; i < count; i++) {
        const rocprofiler_buffer_tracing_kernel_dispatch_record_t *record = headers[i]->payload;
        struct kernel *kernel = kernel_of(record->dispatch_info.kernel_id);
        kernel->count++;
        kernel->total_ns += record->end_timestamp - record->start_timestamp;
    }
    pthread_mutex_unlock(&lock);
}

static int failed(rocprofiler_status_t status) {
    if (status != ROCPROFILER_STATUS_SUCCESS) fprintf(stderr, "example: %s\n", rocprofiler_get_status_string(status));
    return status != ROCPROFILER_STATUS_SUCCESS;
}

static int initialize(rocprofiler_client_finalize_t finalize_early, void *data) {
    (void)finalize_early, (void)data;
    rocprofiler_context_id_t context = {0};
    return failed(rocprofiler_create_context(&context)) ||
           failed(rocprofiler_configure_callback_tracing_service(context, ROCPROFILER_CALLBACK_TRACING_CODE_OBJECT,
                                                                 NULL, 0, on_code_object, NULL)) ||
           failed(rocprofiler_create_buffer(context, 1 << 20, 1 << 19, ROCPROFILER_BUFFER_POLICY_LOSSLESS, on_records,
                                            NULL, &buffer)) ||
           failed(rocprofiler_configure_buffer_tracing_service(context, ROCPROFILER_BUFFER_TRACING_KERNEL_DISPATCH,
                                                               NULL, 0, buffer)) ||
           failed(rocprofiler_start_context(context));
}

static void finalize(void *data) {
    (void)data;
    if (failed(rocprofiler_flush_buffer(buffer))) return;
    pthread_mutex_lock(&lock);
    fprintf(stderr, "%10s %14s  kernel\n", "count", "total ns");
    for (const struct kernel *kernel = kernels; kernel < kernels + capacity; kernel++) {
        const char *name = kernel->name ? kernel->name : "";
        if (kernel->count) fprintf(stderr, "%10" PRIu64 " %14" PRIu64 "  %s\n", kernel->count, kernel->total_ns, name);
    }
    pthread_mutex_unlock(&lock);

    wavetap_losses_t lost = {.size = sizeof lost}, none = lost;
    if (!failed(wavetap_query_losses(&lost)) && memcmp(&lost, &none, sizeof lost))
        fputs("the table is incomplete\n", stderr);
}

rocprofiler_tool_configure_result_t *rocprofiler_configure(uint32_t version, const char *version_text,
                                                           uint32_t priority, rocprofiler_client_id_t *client) {
    (void)version, (void)version_text, (void)priority;
    static rocprofiler_tool_configure_result_t result = {sizeof result, initialize, finalize, NULL};
    client->name = "example";
    kernels = calloc(capacity = 1, sizeof *kernels);
    return kernels ? &result : NULL;
}
