// Generated from wavetap's crates/abi/api by `cargo run -p wavetap-abi-gen`. Do not edit.
//
// The dispatch tables of HSA.

#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef enum rocprofiler_hsa_table_id_t {
    ROCPROFILER_HSA_TABLE_ID_NONE = -1,
    ROCPROFILER_HSA_TABLE_ID_Core = 0,
    ROCPROFILER_HSA_TABLE_ID_AmdExt = 1,
    ROCPROFILER_HSA_TABLE_ID_ImageExt = 2,
    ROCPROFILER_HSA_TABLE_ID_FinalizeExt = 3,
    ROCPROFILER_HSA_TABLE_ID_AmdTool = 4,
    ROCPROFILER_HSA_TABLE_ID_PcSamplingExt = 5,
    ROCPROFILER_HSA_TABLE_ID_LAST = 6,
} rocprofiler_hsa_table_id_t;

#ifdef __cplusplus
}
#endif
