// Generated from wavetap's crates/abi/api by `cargo run -p wavetap-abi-gen`. Do not edit.
//
// The operation ids of HSA's finalizer extension.

#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef enum rocprofiler_hsa_finalize_ext_api_id_t {
    ROCPROFILER_HSA_FINALIZE_EXT_API_ID_NONE = -1,
    ROCPROFILER_HSA_FINALIZE_EXT_API_ID_hsa_ext_program_create = 0,
    ROCPROFILER_HSA_FINALIZE_EXT_API_ID_hsa_ext_program_destroy = 1,
    ROCPROFILER_HSA_FINALIZE_EXT_API_ID_hsa_ext_program_add_module = 2,
    ROCPROFILER_HSA_FINALIZE_EXT_API_ID_hsa_ext_program_iterate_modules = 3,
    ROCPROFILER_HSA_FINALIZE_EXT_API_ID_hsa_ext_program_get_info = 4,
    ROCPROFILER_HSA_FINALIZE_EXT_API_ID_hsa_ext_program_finalize = 5,
    ROCPROFILER_HSA_FINALIZE_EXT_API_ID_LAST = 6,
} rocprofiler_hsa_finalize_ext_api_id_t;

#ifdef __cplusplus
}
#endif
