// Generated from wavetap's crates/abi/api by `cargo run -p wavetap-abi-gen`. Do not edit.
//
// The types of HSA that records mention and that ROCm 5.2 has already. Without HSA's headers, each has a
// stand-in of the same layout, named with the prefix `wavetap_`.

#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#if __has_include(<hsa/hsa.h>)
#include <hsa/hsa.h>
#include <hsa/hsa_ext_amd.h>
#include <hsa/hsa_ext_finalize.h>
#include <hsa/hsa_ext_image.h>
#include <hsa/hsa_ven_amd_loader.h>
#define WAVETAP_HSA(name) name
#else
#define WAVETAP_HSA(name) wavetap_##name

typedef enum WAVETAP_HSA(hsa_access_permission_t) { wavetap_any_hsa_access_permission_t = INT32_MAX } WAVETAP_HSA(hsa_access_permission_t);
typedef enum WAVETAP_HSA(hsa_agent_info_t) { wavetap_any_hsa_agent_info_t = INT32_MAX } WAVETAP_HSA(hsa_agent_info_t);
typedef enum WAVETAP_HSA(hsa_amd_agent_memory_pool_info_t) { wavetap_any_hsa_amd_agent_memory_pool_info_t = INT32_MAX } WAVETAP_HSA(hsa_amd_agent_memory_pool_info_t);
typedef enum WAVETAP_HSA(hsa_amd_coherency_type_t) { wavetap_any_hsa_amd_coherency_type_t = INT32_MAX } WAVETAP_HSA(hsa_amd_coherency_type_t);
typedef enum WAVETAP_HSA(hsa_amd_copy_direction_t) { wavetap_any_hsa_amd_copy_direction_t = INT32_MAX } WAVETAP_HSA(hsa_amd_copy_direction_t);
typedef enum WAVETAP_HSA(hsa_amd_memory_pool_info_t) { wavetap_any_hsa_amd_memory_pool_info_t = INT32_MAX } WAVETAP_HSA(hsa_amd_memory_pool_info_t);
typedef enum WAVETAP_HSA(hsa_amd_queue_priority_t) { wavetap_any_hsa_amd_queue_priority_t = INT32_MAX } WAVETAP_HSA(hsa_amd_queue_priority_t);
typedef enum WAVETAP_HSA(hsa_cache_info_t) { wavetap_any_hsa_cache_info_t = INT32_MAX } WAVETAP_HSA(hsa_cache_info_t);
typedef enum WAVETAP_HSA(hsa_code_object_info_t) { wavetap_any_hsa_code_object_info_t = INT32_MAX } WAVETAP_HSA(hsa_code_object_info_t);
typedef enum WAVETAP_HSA(hsa_code_object_type_t) { wavetap_any_hsa_code_object_type_t = INT32_MAX } WAVETAP_HSA(hsa_code_object_type_t);
typedef enum WAVETAP_HSA(hsa_code_symbol_info_t) { wavetap_any_hsa_code_symbol_info_t = INT32_MAX } WAVETAP_HSA(hsa_code_symbol_info_t);
typedef enum WAVETAP_HSA(hsa_default_float_rounding_mode_t) { wavetap_any_hsa_default_float_rounding_mode_t = INT32_MAX } WAVETAP_HSA(hsa_default_float_rounding_mode_t);
typedef enum WAVETAP_HSA(hsa_executable_info_t) { wavetap_any_hsa_executable_info_t = INT32_MAX } WAVETAP_HSA(hsa_executable_info_t);
typedef enum WAVETAP_HSA(hsa_executable_state_t) { wavetap_any_hsa_executable_state_t = INT32_MAX } WAVETAP_HSA(hsa_executable_state_t);
typedef enum WAVETAP_HSA(hsa_executable_symbol_info_t) { wavetap_any_hsa_executable_symbol_info_t = INT32_MAX } WAVETAP_HSA(hsa_executable_symbol_info_t);
typedef enum WAVETAP_HSA(hsa_ext_image_data_layout_t) { wavetap_any_hsa_ext_image_data_layout_t = INT32_MAX } WAVETAP_HSA(hsa_ext_image_data_layout_t);
typedef enum WAVETAP_HSA(hsa_ext_image_geometry_t) { wavetap_any_hsa_ext_image_geometry_t = INT32_MAX } WAVETAP_HSA(hsa_ext_image_geometry_t);
typedef enum WAVETAP_HSA(hsa_ext_program_info_t) { wavetap_any_hsa_ext_program_info_t = INT32_MAX } WAVETAP_HSA(hsa_ext_program_info_t);
typedef enum WAVETAP_HSA(hsa_flush_mode_t) { wavetap_any_hsa_flush_mode_t = INT32_MAX } WAVETAP_HSA(hsa_flush_mode_t);
typedef enum WAVETAP_HSA(hsa_fp_type_t) { wavetap_any_hsa_fp_type_t = INT32_MAX } WAVETAP_HSA(hsa_fp_type_t);
typedef enum WAVETAP_HSA(hsa_isa_info_t) { wavetap_any_hsa_isa_info_t = INT32_MAX } WAVETAP_HSA(hsa_isa_info_t);
typedef enum WAVETAP_HSA(hsa_machine_model_t) { wavetap_any_hsa_machine_model_t = INT32_MAX } WAVETAP_HSA(hsa_machine_model_t);
typedef enum WAVETAP_HSA(hsa_profile_t) { wavetap_any_hsa_profile_t = INT32_MAX } WAVETAP_HSA(hsa_profile_t);
typedef enum WAVETAP_HSA(hsa_region_info_t) { wavetap_any_hsa_region_info_t = INT32_MAX } WAVETAP_HSA(hsa_region_info_t);
typedef enum WAVETAP_HSA(hsa_round_method_t) { wavetap_any_hsa_round_method_t = INT32_MAX } WAVETAP_HSA(hsa_round_method_t);
typedef enum WAVETAP_HSA(hsa_signal_condition_t) { wavetap_any_hsa_signal_condition_t = INT32_MAX } WAVETAP_HSA(hsa_signal_condition_t);
typedef enum WAVETAP_HSA(hsa_status_t) { wavetap_any_hsa_status_t = INT32_MAX } WAVETAP_HSA(hsa_status_t);
typedef enum WAVETAP_HSA(hsa_system_info_t) { wavetap_any_hsa_system_info_t = INT32_MAX } WAVETAP_HSA(hsa_system_info_t);
typedef enum WAVETAP_HSA(hsa_wait_state_t) { wavetap_any_hsa_wait_state_t = INT32_MAX } WAVETAP_HSA(hsa_wait_state_t);
typedef enum WAVETAP_HSA(hsa_wavefront_info_t) { wavetap_any_hsa_wavefront_info_t = INT32_MAX } WAVETAP_HSA(hsa_wavefront_info_t);
typedef void *WAVETAP_HSA(hsa_amd_deallocation_callback_t);
typedef void *WAVETAP_HSA(hsa_amd_signal_handler);
typedef void *WAVETAP_HSA(hsa_amd_system_event_callback_t);
typedef void *WAVETAP_HSA(hsa_ext_module_t);
typedef struct WAVETAP_HSA(hsa_amd_image_descriptor_t) WAVETAP_HSA(hsa_amd_image_descriptor_t);
typedef struct WAVETAP_HSA(hsa_amd_ipc_memory_t) WAVETAP_HSA(hsa_amd_ipc_memory_t);
typedef struct WAVETAP_HSA(hsa_amd_ipc_signal_t) WAVETAP_HSA(hsa_amd_ipc_signal_t);
typedef struct WAVETAP_HSA(hsa_amd_pointer_info_t) WAVETAP_HSA(hsa_amd_pointer_info_t);
typedef struct WAVETAP_HSA(hsa_amd_profiling_async_copy_time_t) WAVETAP_HSA(hsa_amd_profiling_async_copy_time_t);
typedef struct WAVETAP_HSA(hsa_amd_profiling_dispatch_time_t) WAVETAP_HSA(hsa_amd_profiling_dispatch_time_t);
typedef struct WAVETAP_HSA(hsa_amd_svm_attribute_pair_t) WAVETAP_HSA(hsa_amd_svm_attribute_pair_t);
typedef struct WAVETAP_HSA(hsa_ext_image_data_info_t) WAVETAP_HSA(hsa_ext_image_data_info_t);
typedef struct WAVETAP_HSA(hsa_ext_image_descriptor_t) WAVETAP_HSA(hsa_ext_image_descriptor_t);
typedef struct WAVETAP_HSA(hsa_ext_image_format_t) WAVETAP_HSA(hsa_ext_image_format_t);
typedef struct WAVETAP_HSA(hsa_ext_image_region_t) WAVETAP_HSA(hsa_ext_image_region_t);
typedef struct WAVETAP_HSA(hsa_ext_sampler_descriptor_t) WAVETAP_HSA(hsa_ext_sampler_descriptor_t);
typedef struct WAVETAP_HSA(hsa_pitched_ptr_t) WAVETAP_HSA(hsa_pitched_ptr_t);
typedef struct WAVETAP_HSA(hsa_queue_t) WAVETAP_HSA(hsa_queue_t);
typedef int32_t WAVETAP_HSA(hsa_file_t);
typedef uint32_t WAVETAP_HSA(hsa_queue_type32_t);
typedef int64_t WAVETAP_HSA(hsa_signal_value_t);

typedef struct WAVETAP_HSA(hsa_agent_t) {
    uint64_t handle;
} WAVETAP_HSA(hsa_agent_t);

typedef struct WAVETAP_HSA(hsa_loaded_code_object_t) {
    uint64_t handle;
} WAVETAP_HSA(hsa_loaded_code_object_t);

typedef struct WAVETAP_HSA(hsa_amd_memory_pool_t) {
    uint64_t handle;
} WAVETAP_HSA(hsa_amd_memory_pool_t);

typedef struct WAVETAP_HSA(hsa_cache_t) {
    uint64_t handle;
} WAVETAP_HSA(hsa_cache_t);

typedef struct WAVETAP_HSA(hsa_callback_data_t) {
    uint64_t handle;
} WAVETAP_HSA(hsa_callback_data_t);

typedef struct WAVETAP_HSA(hsa_code_object_reader_t) {
    uint64_t handle;
} WAVETAP_HSA(hsa_code_object_reader_t);

typedef struct WAVETAP_HSA(hsa_code_object_t) {
    uint64_t handle;
} WAVETAP_HSA(hsa_code_object_t);

typedef struct WAVETAP_HSA(hsa_code_symbol_t) {
    uint64_t handle;
} WAVETAP_HSA(hsa_code_symbol_t);

typedef struct WAVETAP_HSA(hsa_executable_symbol_t) {
    uint64_t handle;
} WAVETAP_HSA(hsa_executable_symbol_t);

typedef struct WAVETAP_HSA(hsa_executable_t) {
    uint64_t handle;
} WAVETAP_HSA(hsa_executable_t);

typedef struct WAVETAP_HSA(hsa_ext_image_t) {
    uint64_t handle;
} WAVETAP_HSA(hsa_ext_image_t);

typedef struct WAVETAP_HSA(hsa_ext_program_t) {
    uint64_t handle;
} WAVETAP_HSA(hsa_ext_program_t);

typedef struct WAVETAP_HSA(hsa_ext_sampler_t) {
    uint64_t handle;
} WAVETAP_HSA(hsa_ext_sampler_t);

typedef struct WAVETAP_HSA(hsa_isa_t) {
    uint64_t handle;
} WAVETAP_HSA(hsa_isa_t);

typedef struct WAVETAP_HSA(hsa_region_t) {
    uint64_t handle;
} WAVETAP_HSA(hsa_region_t);

typedef struct WAVETAP_HSA(hsa_signal_group_t) {
    uint64_t handle;
} WAVETAP_HSA(hsa_signal_group_t);

typedef struct WAVETAP_HSA(hsa_signal_t) {
    uint64_t handle;
} WAVETAP_HSA(hsa_signal_t);

typedef struct WAVETAP_HSA(hsa_wavefront_t) {
    uint64_t handle;
} WAVETAP_HSA(hsa_wavefront_t);

typedef struct WAVETAP_HSA(hsa_dim3_t) {
    uint32_t x;
    uint32_t y;
    uint32_t z;
} WAVETAP_HSA(hsa_dim3_t);

typedef struct WAVETAP_HSA(hsa_ext_control_directives_t) {
    uint64_t control_directives_mask;
    uint16_t break_exceptions_mask;
    uint16_t detect_exceptions_mask;
    uint32_t max_dynamic_group_size;
    uint64_t max_flat_grid_size;
    uint32_t max_flat_workgroup_size;
    uint32_t reserved1;
    uint64_t required_grid_size[3];
    WAVETAP_HSA(hsa_dim3_t) required_workgroup_size;
    uint8_t required_dim;
    uint8_t reserved2[75];
} WAVETAP_HSA(hsa_ext_control_directives_t);

#endif
