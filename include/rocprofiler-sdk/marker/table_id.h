// Generated from wavetap's crates/abi/api by `cargo run -p wavetap-abi-gen`. Do not edit.
//
// The dispatch tables of roctx.

#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef enum rocprofiler_marker_table_id_t {
    ROCPROFILER_MARKER_TABLE_ID_NONE = -1,
    ROCPROFILER_MARKER_TABLE_ID_RoctxCore = 0,
    ROCPROFILER_MARKER_TABLE_ID_RoctxControl = 1,
    ROCPROFILER_MARKER_TABLE_ID_RoctxName = 2,
    ROCPROFILER_MARKER_TABLE_ID_RoctxCoreRange = 3,
    ROCPROFILER_MARKER_TABLE_ID_LAST = 4,
} rocprofiler_marker_table_id_t;

#ifdef __cplusplus
}
#endif
