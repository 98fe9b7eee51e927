// Generated from wavetap's crates/abi/api by `cargo run -p wavetap-abi-gen`. Do not edit.
//
// The dispatch tables of rocDecode.

#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef enum rocprofiler_rocdecode_table_id_t {
    ROCPROFILER_ROCDECODE_TABLE_ID_NONE = -1,
    ROCPROFILER_ROCDECODE_TABLE_ID_CORE = 0,
    ROCPROFILER_ROCDECODE_TABLE_ID_LAST = 1,
} rocprofiler_rocdecode_table_id_t;

#ifdef __cplusplus
}
#endif
