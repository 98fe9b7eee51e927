/* Gives an SDK the HSA table on a ROCr that doesn't link the register library. Name it in HSA_TOOLS_LIB. */
#include <stdbool.h>
#include <stdint.h>

int rocprofiler_set_api_table(const char *name, uint64_t version, uint64_t instance, void **tables, uint64_t count);

bool OnLoad(void *table, uint64_t version, uint64_t failed_count, const char *const *failed) {
    (void)version, (void)failed_count, (void)failed;
    enum { ROCR_1_18 = 11800 };
    return rocprofiler_set_api_table("hsa", ROCR_1_18, 0, &table, 1) == 0;
}
