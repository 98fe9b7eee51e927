/* Counts the records that it is given, and leaves the number in the file `delivered`.
 * As an SDK tool it takes kernels and marks. With -DROCTRACER it takes kernels and HIP's calls. */
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>

static _Atomic long delivered;

static void write_count(void) {
    FILE *file = fopen("delivered", "w");
    if (!file || fprintf(file, "%ld", delivered) < 0 || fclose(file)) abort();
}

#ifdef ROCTRACER
#include "roctracer/client.h"

static roctracer_pool_t *pool;

static void count(const char *begin, const char *end, void *data) {
    (void)data;
    EACH_RECORD(record, begin, end) delivered++;
}

static void allocate(char **block, size_t bytes, void *data) {
    (void)data;
    *block = realloc(*block, bytes);
}

void client_begin(void) {
    roctracer_properties_t properties = pool_of(1 << 16, count, NULL);
    properties.alloc_fun = allocate;
    if (roctracer_open_pool_expl(&properties, &pool)) return;
    const char *names[] = {"hipHostMalloc", "hipLaunchKernel", "hipDeviceSynchronize"};
    for (uint32_t i = 0, op; i < 3; i++) {
        OK(roctracer_op_code(ACTIVITY_DOMAIN_HIP_API, names[i], &op, NULL));
        OK(roctracer_enable_op_activity_expl(ACTIVITY_DOMAIN_HIP_API, op, pool));
    }
    OK(roctracer_enable_domain_activity_expl(ACTIVITY_DOMAIN_HIP_OPS, pool));
}

void client_end(void) {
    if (pool) OK(roctracer_flush_activity_expl(pool));
    write_count();
}

#else
#include <rocprofiler-sdk/registration.h>
#include <rocprofiler-sdk/rocprofiler.h>

#define OK(call) ((call) == ROCPROFILER_STATUS_SUCCESS ? (void)0 : abort())

static void count(rocprofiler_context_id_t context, rocprofiler_buffer_id_t buffer,
                  rocprofiler_record_header_t **headers, size_t records, void *data, uint64_t dropped) {
    (void)context, (void)buffer, (void)headers, (void)data, (void)dropped;
    delivered += records;
}

static int initialize(rocprofiler_client_finalize_t end, void *data) {
    (void)end, (void)data;
    rocprofiler_context_id_t context = {0};
    rocprofiler_buffer_id_t buffer;
    OK(rocprofiler_create_context(&context));
    OK(rocprofiler_create_buffer(context, 1 << 18, 1 << 17, ROCPROFILER_BUFFER_POLICY_LOSSLESS, count, NULL, &buffer));
    OK(rocprofiler_configure_buffer_tracing_service(context, ROCPROFILER_BUFFER_TRACING_KERNEL_DISPATCH, NULL, 0, buffer));
    OK(rocprofiler_configure_buffer_tracing_service(context, ROCPROFILER_BUFFER_TRACING_MARKER_CORE_API, NULL, 0, buffer));
    OK(rocprofiler_start_context(context));
    return 0;
}

static void finalize(void *data) { (void)data, write_count(); }

rocprofiler_tool_configure_result_t *rocprofiler_configure(uint32_t version, const char *text, uint32_t priority,
                                                           rocprofiler_client_id_t *id) {
    (void)version, (void)text, (void)priority, (void)id;
    static rocprofiler_tool_configure_result_t result = {sizeof result, initialize, finalize, NULL};
    return &result;
}
#endif
