// Generated from wavetap's crates/abi/api by `cargo run -p wavetap-abi-gen`. Do not edit.
//
// The types that later releases of HSA added. Each has a stand-in unless HSA's headers state the versions of
// their tables.

#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include "hsa.h"

#if __has_include(<hsa/hsa_api_trace_version.h>) && __has_include(<hsa/hsa_amd_tool.h>)
#include <hsa/hsa_amd_tool.h>
#include <hsa/hsa_api_trace_version.h>
#define WAVETAP_HSA_RECENT(name) name
#else
#define WAVETAP_HSA_RECENT(name) wavetap_##name

typedef enum WAVETAP_HSA_RECENT(hsa_amd_memory_type_t) { wavetap_any_hsa_amd_memory_type_t = INT32_MAX } WAVETAP_HSA_RECENT(hsa_amd_memory_type_t);
typedef enum WAVETAP_HSA_RECENT(hsa_amd_sdma_engine_id_t) { wavetap_any_hsa_amd_sdma_engine_id_t = INT32_MAX } WAVETAP_HSA_RECENT(hsa_amd_sdma_engine_id_t);
typedef enum WAVETAP_HSA_RECENT(hsa_amd_tool_event_kind_t) { wavetap_any_hsa_amd_tool_event_kind_t = INT32_MAX } WAVETAP_HSA_RECENT(hsa_amd_tool_event_kind_t);
typedef enum WAVETAP_HSA_RECENT(hsa_queue_info_attribute_t) { wavetap_any_hsa_queue_info_attribute_t = INT32_MAX } WAVETAP_HSA_RECENT(hsa_queue_info_attribute_t);
typedef struct WAVETAP_HSA_RECENT(hsa_amd_memory_access_desc_t) WAVETAP_HSA_RECENT(hsa_amd_memory_access_desc_t);
typedef struct WAVETAP_HSA_RECENT(hsa_ext_sampler_descriptor_v2_t) WAVETAP_HSA_RECENT(hsa_ext_sampler_descriptor_v2_t);

typedef struct WAVETAP_HSA_RECENT(hsa_amd_vmem_alloc_handle_t) {
    uint64_t handle;
} WAVETAP_HSA_RECENT(hsa_amd_vmem_alloc_handle_t);

typedef struct WAVETAP_HSA_RECENT(hsa_amd_ais_file_handle_t) {
    __extension__ union {
        void *handle;
        int fd;
        uint8_t pad[8];
    };
} WAVETAP_HSA_RECENT(hsa_amd_ais_file_handle_t);

#endif
