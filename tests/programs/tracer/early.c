/* As a library: starts the runtime from a constructor. As a program: does nothing more. As a tool:
 * says whether it saw the runtime, and whether its own destructor ran before its finaliser. */
#if defined(LIBRARY)
#include <hsa/hsa.h>
__attribute__((constructor)) static void start(void) { hsa_init(); }

#elif defined(TOOL)
#include <rocprofiler-sdk/registration.h>
#include <rocprofiler-sdk/rocprofiler.h>
#include <stdio.h>

static int destroyed, tables;

__attribute__((destructor)) static void destroy(void) { destroyed = 1; }

static void on_table(rocprofiler_intercept_table_t kind, uint64_t version, uint64_t instance, void **all,
                     uint64_t count, void *unused) {
    (void)kind, (void)version, (void)instance, (void)all, (void)count, (void)unused;
    tables++;
}

static void finalize(void *unused) {
    (void)unused;
    printf("tables=%d destroyed=%d\n", tables, destroyed);
}

rocprofiler_tool_configure_result_t *rocprofiler_configure(uint32_t version, const char *text, uint32_t priority,
                                                           rocprofiler_client_id_t *id) {
    (void)version, (void)text, (void)priority, (void)id;
    static rocprofiler_tool_configure_result_t result = {sizeof result, NULL, finalize, NULL};
    rocprofiler_at_intercept_table_registration(on_table, ROCPROFILER_HSA_TABLE, NULL);
    return &result;
}

#else
int main(void) { return 0; }
#endif
