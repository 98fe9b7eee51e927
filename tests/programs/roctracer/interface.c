/* What a client can ask with no GPU runtime running. */
#include <roctracer/roctracer_hip.h>
#include <roctracer/roctracer_hsa.h>
#include <roctracer/roctracer_roctx.h>
#include <rocprofiler-sdk/registration.h>
#include <time.h>

#include "client.h"

static void require_error(roctracer_status_t got, roctracer_status_t status, const char *cause, int line) {
    char *text = (char *)roctracer_error_string();
    if (got != status || !strstr(text, cause)) fprintf(stderr, "line %d: %d, \"%s\"\n", line, got, text), exit(1);
    free(text);
}
#define FAILS(call, status, cause) require_error(call, ROCTRACER_STATUS_ERROR_##status, cause, __LINE__)

static void ignore(uint32_t domain, uint32_t op, const void *data, void *arg) {
    (void)domain, (void)op, (void)data, (void)arg;
}

static void refuse(char **memory, size_t size, void *arg) { (void)memory, (void)size, (void)arg; }

static void misuse(void) {
    uint32_t op;
    uint64_t id = 5;
    roctracer_pool_t *pool, *other;
    roctracer_properties_t properties = pool_of(4096, NULL, NULL);
    FAILS(roctracer_enable_domain_callback(99, ignore, NULL), INVALID_DOMAIN_ID, "no domain 99");
    FAILS(roctracer_disable_domain_activity(ACTIVITY_DOMAIN_KFD_API), INVALID_DOMAIN_ID, "no domain 4");
    FAILS(roctracer_enable_op_callback(ACTIVITY_DOMAIN_ROCTX, 5, ignore, NULL), INVALID_ARGUMENT, "no operation 5");
    FAILS(roctracer_enable_domain_callback(ACTIVITY_DOMAIN_HIP_API, NULL, NULL), INVALID_ARGUMENT, "`callback`");
    FAILS(roctracer_op_code(ACTIVITY_DOMAIN_HIP_API, "hipNone", &op, NULL), INVALID_ARGUMENT, "hipNone");
    FAILS(roctracer_op_code(ACTIVITY_DOMAIN_HIP_OPS, "Marker", &op, NULL), INVALID_DOMAIN_ID, "HIP_OPS");
    FAILS(roctracer_op_code(ACTIVITY_DOMAIN_HIP_API, NULL, &op, NULL), INVALID_ARGUMENT, "`str`");
    FAILS(roctracer_op_code(ACTIVITY_DOMAIN_HIP_API, "hipFree", NULL, NULL), INVALID_ARGUMENT, "`op`");
    FAILS(roctracer_get_timestamp(NULL), INVALID_ARGUMENT, "`timestamp`");
    FAILS(roctracer_next_record(NULL, NULL), INVALID_ARGUMENT, "`record`");
    FAILS(roctracer_set_properties(ACTIVITY_DOMAIN_EXT_API, NULL), INVALID_ARGUMENT, "`properties`");
    FAILS(roctracer_set_properties(ACTIVITY_DOMAIN_ROCTX, NULL), INVALID_DOMAIN_ID, "no properties");
    FAILS(roctracer_activity_pop_external_correlation_id(&id), MISMATCHED_EXTERNAL_CORRELATION_ID, "to pop");
    REQUIRE(id == 0);

    FAILS(roctracer_enable_domain_activity(ACTIVITY_DOMAIN_HIP_OPS), DEFAULT_POOL_UNDEFINED, "no default pool");
    OK(roctracer_flush_activity());
    OK(roctracer_close_pool());
    FAILS(roctracer_open_pool(NULL), INVALID_ARGUMENT, "`properties`");
    OK(roctracer_open_pool(&properties));
    FAILS(roctracer_open_pool_expl(&properties, NULL), DEFAULT_POOL_ALREADY_DEFINED, "open already");
    FAILS(roctracer_enable_op_activity(ACTIVITY_DOMAIN_HIP_OPS, HIP_OP_ID_BARRIER), NOT_IMPLEMENTED, "barriers");

    OK(roctracer_open_pool_expl(&properties, &pool));
    other = roctracer_default_pool_expl(pool);
    REQUIRE(other && other != pool && roctracer_default_pool() == pool);
    OK(roctracer_close_pool());
    REQUIRE(!roctracer_default_pool());
    FAILS(roctracer_flush_activity_expl(pool), INVALID_ARGUMENT, "not an open pool");
    FAILS(roctracer_close_pool_expl(&id), INVALID_ARGUMENT, "not an open pool");
    OK(roctracer_close_pool_expl(other));

    properties.buffer_size = SIZE_MAX;
    FAILS(roctracer_open_pool(&properties), MEMORY_ALLOCATION, "cannot allocate");
    properties.buffer_size = 4096, properties.alloc_fun = refuse;
    FAILS(roctracer_open_pool(&properties), MEMORY_ALLOCATION, "4096 bytes");
}

static void require_name(uint32_t domain, uint32_t op, uint32_t kind, const char *name) {
    const char *got = roctracer_op_string(domain, op, kind);
    if (!got || strcmp(got, name)) fprintf(stderr, "%s is called %s\n", name, got), exit(1);
}

static void names(void) {
    require_name(ACTIVITY_DOMAIN_HSA_API, HSA_API_ID_hsa_amd_memory_fill, 0, "hsa_amd_memory_fill");
    require_name(ACTIVITY_DOMAIN_HSA_OPS, HSA_OP_ID_COPY, 0, "COPY");
    require_name(ACTIVITY_DOMAIN_HSA_EVT, HSA_EVT_ID_CODEOBJ, 0, "CODEOBJ");
    require_name(ACTIVITY_DOMAIN_EXT_API, ACTIVITY_EXT_OP_EXTERN_ID, 0, "EXT_API");
    require_name(ACTIVITY_DOMAIN_HIP_API, 1 << 20, 0, "unknown");
    REQUIRE(!roctracer_op_string(ACTIVITY_DOMAIN_HSA_EVT, HSA_EVT_ID_NUMBER, 0) && !roctracer_op_string(99, 0, 0));
    for (uint32_t id = 0, op, kind = 1; id < HSA_API_ID_DISPATCH; id++) {
        OK(roctracer_op_code(ACTIVITY_DOMAIN_HSA_API, roctracer_op_string(ACTIVITY_DOMAIN_HSA_API, id, 0), &op, &kind));
        REQUIRE(op == id && kind == 0);
    }
}

static uint64_t boot_time(void) {
    struct timespec time;
    clock_gettime(CLOCK_BOOTTIME, &time);
    return time.tv_sec * 1000000000ull + time.tv_nsec;
}

static int starts, stops;
static void on_start(void) { starts++; }
static void on_stop(void) { stops++; }

/* What frameworks call whether or not they profile. */
static void idle(void) {
    uint64_t before = boot_time(), time, id;
    OK(roctracer_get_timestamp(&time));
    REQUIRE(before <= time && time <= boot_time());
    REQUIRE(roctracer_version_major() == 4 && roctracer_version_minor() == 1);

    roctracer_ext_properties_t hooks = {on_start, on_stop};
    OK(roctracer_set_properties(ACTIVITY_DOMAIN_EXT_API, &hooks));
    OK(roctracer_set_properties(ACTIVITY_DOMAIN_HIP_API, NULL));
    roctracer_start(), roctracer_stop(), roctracer_stop();
    REQUIRE(starts == 0 && stops == 1);
    roctracer_start();
    REQUIRE(starts == 1);

    OK(roctracer_activity_push_external_correlation_id(7));
    OK(roctracer_activity_pop_external_correlation_id(&id));
    REQUIRE(id == 7);
    OK(roctracer_disable_domain_callback(ACTIVITY_DOMAIN_HIP_API));
    int initialized;
    OK(rocprofiler_is_initialized(&initialized));
    REQUIRE(initialized == 0);
}

static void print_mark(uint32_t domain, uint32_t op, const void *data, void *arg) {
    const roctx_api_data_t *mark = data;
    REQUIRE(domain == ACTIVITY_DOMAIN_ROCTX);
    printf("%s %u %s %lu\n", (char *)arg, op, mark->args.message ? mark->args.message : "-", mark->args.id);
}

static void marks(void) {
    roctxMarkA("before");
    OK(roctracer_enable_domain_callback(ACTIVITY_DOMAIN_ROCTX, print_mark, "first"));
    roctxMarkA("mark");
    roctracer_stop();
    roctxRangePushA("pushed");
    roctxRangePop();
    OK(roctracer_enable_op_callback(ACTIVITY_DOMAIN_ROCTX, ROCTX_API_ID_roctxRangeStop, print_mark, "second"));
    OK(roctracer_disable_op_callback(ACTIVITY_DOMAIN_ROCTX, ROCTX_API_ID_roctxMarkA));
    roctxMarkA("unheard");
    roctxRangeStop(roctxRangeStartA("started"));
}

static rocprofiler_tool_configure_result_t *print_priority(uint32_t version, const char *text, uint32_t priority,
                                                           rocprofiler_client_id_t *id) {
    (void)version, (void)text, (void)id;
    printf("priority %u\n", priority);
    return NULL;
}

static void later_tool(void) {
    OK(roctracer_enable_domain_callback(ACTIVITY_DOMAIN_HIP_API, ignore, NULL));
    OK(rocprofiler_force_configure(print_priority));
}

MAIN(CASE(later_tool), CASE(misuse), CASE(names), CASE(idle), CASE(marks))
