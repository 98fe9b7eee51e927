// Generated from wavetap's crates/abi/api by `cargo run -p wavetap-abi-gen`. Do not edit.
//
// The operation ids of HSA's image extension.

#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef enum rocprofiler_hsa_image_ext_api_id_t {
    ROCPROFILER_HSA_IMAGE_EXT_API_ID_NONE = -1,
    ROCPROFILER_HSA_IMAGE_EXT_API_ID_hsa_ext_image_get_capability = 0,
    ROCPROFILER_HSA_IMAGE_EXT_API_ID_hsa_ext_image_data_get_info = 1,
    ROCPROFILER_HSA_IMAGE_EXT_API_ID_hsa_ext_image_create = 2,
    ROCPROFILER_HSA_IMAGE_EXT_API_ID_hsa_ext_image_import = 3,
    ROCPROFILER_HSA_IMAGE_EXT_API_ID_hsa_ext_image_export = 4,
    ROCPROFILER_HSA_IMAGE_EXT_API_ID_hsa_ext_image_copy = 5,
    ROCPROFILER_HSA_IMAGE_EXT_API_ID_hsa_ext_image_clear = 6,
    ROCPROFILER_HSA_IMAGE_EXT_API_ID_hsa_ext_image_destroy = 7,
    ROCPROFILER_HSA_IMAGE_EXT_API_ID_hsa_ext_sampler_create = 8,
    ROCPROFILER_HSA_IMAGE_EXT_API_ID_hsa_ext_sampler_destroy = 9,
    ROCPROFILER_HSA_IMAGE_EXT_API_ID_hsa_ext_image_get_capability_with_layout = 10,
    ROCPROFILER_HSA_IMAGE_EXT_API_ID_hsa_ext_image_data_get_info_with_layout = 11,
    ROCPROFILER_HSA_IMAGE_EXT_API_ID_hsa_ext_image_create_with_layout = 12,
    ROCPROFILER_HSA_IMAGE_EXT_API_ID_LAST = 13,
} rocprofiler_hsa_image_ext_api_id_t;

#ifdef __cplusplus
}
#endif
