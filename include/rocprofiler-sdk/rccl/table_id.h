// Generated from wavetap's crates/abi/api by `cargo run -p wavetap-abi-gen`. Do not edit.
//
// The dispatch tables of RCCL.

#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef enum rocprofiler_rccl_table_id_t {
    ROCPROFILER_RCCL_TABLE_ID_NONE = -1,
    ROCPROFILER_RCCL_TABLE_ID = 0,
    ROCPROFILER_RCCL_TABLE_ID_LAST = 1,
} rocprofiler_rccl_table_id_t;

#ifdef __cplusplus
}
#endif
