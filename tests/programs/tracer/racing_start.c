/* A tool starts while another thread is inside its first hsa_init. It prints the tables that it got. */
#include "hsa_program.h"

#include <rocprofiler-sdk/registration.h>
#include <rocprofiler-sdk/rocprofiler.h>

static atomic_int tables;

static void on_table(rocprofiler_intercept_table_t kind, uint64_t version, uint64_t instance, void **all,
                     uint64_t count, void *unused) {
    (void)kind, (void)version, (void)instance, (void)all, (void)count, (void)unused;
    tables++;
}

static rocprofiler_tool_configure_result_t *configure(uint32_t version, const char *text, uint32_t priority,
                                                      rocprofiler_client_id_t *id) {
    (void)version, (void)text, (void)priority, (void)id;
    static rocprofiler_tool_configure_result_t result = {sizeof result, NULL, NULL, NULL};
    rocprofiler_at_intercept_table_registration(on_table, ROCPROFILER_HSA_TABLE, NULL);
    return &result;
}

static void *start(void *unused) {
    HSA(hsa_init());
    return unused;
}

int main(void) {
    pthread_t thread = start_thread(start, NULL);
    for (uint16_t major; hsa_system_get_info(HSA_SYSTEM_INFO_VERSION_MAJOR, &major) != HSA_STATUS_SUCCESS;) {}
    REQUIRE(rocprofiler_force_configure(configure) == ROCPROFILER_STATUS_SUCCESS);
    join(thread);
    HSA(hsa_shut_down());
    printf("tables=%d\n", tables);
}
