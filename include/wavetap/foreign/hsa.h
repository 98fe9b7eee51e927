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

typedef enum WAVETAP_HSA(hsa_amd_agent_memory_pool_info_t) { wavetap_any_hsa_amd_agent_memory_pool_info_t = INT32_MAX } WAVETAP_HSA(hsa_amd_agent_memory_pool_info_t);
typedef enum WAVETAP_HSA(hsa_amd_coherency_type_t) { wavetap_any_hsa_amd_coherency_type_t = INT32_MAX } WAVETAP_HSA(hsa_amd_coherency_type_t);
typedef enum WAVETAP_HSA(hsa_amd_copy_direction_t) { wavetap_any_hsa_amd_copy_direction_t = INT32_MAX } WAVETAP_HSA(hsa_amd_copy_direction_t);
typedef enum WAVETAP_HSA(hsa_cache_info_t) { wavetap_any_hsa_cache_info_t = INT32_MAX } WAVETAP_HSA(hsa_cache_info_t);
typedef enum WAVETAP_HSA(hsa_code_object_info_t) { wavetap_any_hsa_code_object_info_t = INT32_MAX } WAVETAP_HSA(hsa_code_object_info_t);
typedef enum WAVETAP_HSA(hsa_code_object_type_t) { wavetap_any_hsa_code_object_type_t = INT32_MAX } WAVETAP_HSA(hsa_code_object_type_t);
typedef enum WAVETAP_HSA(hsa_code_symbol_info_t) { wavetap_any_hsa_code_symbol_info_t = INT32_MAX } WAVETAP_HSA(hsa_code_symbol_info_t);
typedef enum WAVETAP_HSA(hsa_executable_info_t) { wavetap_any_hsa_executable_info_t = INT32_MAX } WAVETAP_HSA(hsa_executable_info_t);
typedef enum WAVETAP_HSA(hsa_executable_state_t) { wavetap_any_hsa_executable_state_t = INT32_MAX } WAVETAP_HSA(hsa_executable_state_t);
typedef enum WAVETAP_HSA(hsa_ext_image_data_layout_t) { wavetap_any_hsa_ext_image_data_layout_t = INT32_MAX } WAVETAP_HSA(hsa_ext_image_data_layout_t);
typedef enum WAVETAP_HSA(hsa_ext_image_geometry_t) { wavetap_any_hsa_ext_image_geometry_t = INT32_MAX } WAVETAP_HSA(hsa_ext_image_geometry_t);
typedef enum WAVETAP_HSA(hsa_ext_program_info_t) { wavetap_any_hsa_ext_program_info_t = INT32_MAX } WAVETAP_HSA(hsa_ext_program_info_t);
typedef enum WAVETAP_HSA(hsa_flush_mode_t) { wavetap_any_hsa_flush_mode_t = INT32_MAX } WAVETAP_HSA(hsa_flush_mode_t);
typedef enum WAVETAP_HSA(hsa_fp_type_t) { wavetap_any_hsa_fp_type_t = INT32_MAX } WAVETAP_HSA(hsa_fp_type_t);
typedef enum WAVETAP_HSA(hsa_isa_info_t) { wavetap_any_hsa_isa_info_t = INT32_MAX } WAVETAP_HSA(hsa_isa_info_t);
typedef enum WAVETAP_HSA(hsa_machine_model_t) { wavetap_any_hsa_machine_model_t = INT32_MAX } WAVETAP_HSA(hsa_machine_model_t);
typedef enum WAVETAP_HSA(hsa_round_method_t) { wavetap_any_hsa_round_method_t = INT32_MAX } WAVETAP_HSA(hsa_round_method_t);
typedef enum WAVETAP_HSA(hsa_status_t) { wavetap_any_hsa_status_t = INT32_MAX } WAVETAP_HSA(hsa_status_t);
typedef enum WAVETAP_HSA(hsa_wavefront_info_t) { wavetap_any_hsa_wavefront_info_t = INT32_MAX } WAVETAP_HSA(hsa_wavefront_info_t);
typedef enum WAVETAP_HSA(hsa_amd_memory_pool_global_flag_t) { wavetap_any_hsa_amd_memory_pool_global_flag_t = INT32_MAX } WAVETAP_HSA(hsa_amd_memory_pool_global_flag_t);
typedef enum WAVETAP_HSA(hsa_amd_segment_t) { wavetap_any_hsa_amd_segment_t = INT32_MAX } WAVETAP_HSA(hsa_amd_segment_t);
typedef enum WAVETAP_HSA(hsa_device_type_t) { wavetap_any_hsa_device_type_t = INT32_MAX } WAVETAP_HSA(hsa_device_type_t);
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

typedef enum WAVETAP_HSA(hsa_access_permission_t) {
    WAVETAP_HSA(HSA_ACCESS_PERMISSION_NONE) = 0,
    WAVETAP_HSA(HSA_ACCESS_PERMISSION_RO) = 1,
    WAVETAP_HSA(HSA_ACCESS_PERMISSION_WO) = 2,
    WAVETAP_HSA(HSA_ACCESS_PERMISSION_RW) = 3,
} WAVETAP_HSA(hsa_access_permission_t);

typedef enum WAVETAP_HSA(hsa_agent_info_t) {
    WAVETAP_HSA(HSA_AGENT_INFO_NAME) = 0,
    WAVETAP_HSA(HSA_AGENT_INFO_VENDOR_NAME) = 1,
    WAVETAP_HSA(HSA_AGENT_INFO_FEATURE) = 2,
    WAVETAP_HSA(HSA_AGENT_INFO_MACHINE_MODEL) = 3,
    WAVETAP_HSA(HSA_AGENT_INFO_PROFILE) = 4,
    WAVETAP_HSA(HSA_AGENT_INFO_DEFAULT_FLOAT_ROUNDING_MODE) = 5,
    WAVETAP_HSA(HSA_AGENT_INFO_BASE_PROFILE_DEFAULT_FLOAT_ROUNDING_MODES) = 23,
    WAVETAP_HSA(HSA_AGENT_INFO_FAST_F16_OPERATION) = 24,
    WAVETAP_HSA(HSA_AGENT_INFO_WAVEFRONT_SIZE) = 6,
    WAVETAP_HSA(HSA_AGENT_INFO_WORKGROUP_MAX_DIM) = 7,
    WAVETAP_HSA(HSA_AGENT_INFO_WORKGROUP_MAX_SIZE) = 8,
    WAVETAP_HSA(HSA_AGENT_INFO_GRID_MAX_DIM) = 9,
    WAVETAP_HSA(HSA_AGENT_INFO_GRID_MAX_SIZE) = 10,
    WAVETAP_HSA(HSA_AGENT_INFO_FBARRIER_MAX_SIZE) = 11,
    WAVETAP_HSA(HSA_AGENT_INFO_QUEUES_MAX) = 12,
    WAVETAP_HSA(HSA_AGENT_INFO_QUEUE_MIN_SIZE) = 13,
    WAVETAP_HSA(HSA_AGENT_INFO_QUEUE_MAX_SIZE) = 14,
    WAVETAP_HSA(HSA_AGENT_INFO_QUEUE_TYPE) = 15,
    WAVETAP_HSA(HSA_AGENT_INFO_NODE) = 16,
    WAVETAP_HSA(HSA_AGENT_INFO_DEVICE) = 17,
    WAVETAP_HSA(HSA_AGENT_INFO_CACHE_SIZE) = 18,
    WAVETAP_HSA(HSA_AGENT_INFO_ISA) = 19,
    WAVETAP_HSA(HSA_AGENT_INFO_EXTENSIONS) = 20,
    WAVETAP_HSA(HSA_AGENT_INFO_VERSION_MAJOR) = 21,
    WAVETAP_HSA(HSA_AGENT_INFO_VERSION_MINOR) = 22,
} WAVETAP_HSA(hsa_agent_info_t);

typedef enum WAVETAP_HSA(hsa_amd_memory_pool_info_t) {
    WAVETAP_HSA(HSA_AMD_MEMORY_POOL_INFO_SEGMENT) = 0,
    WAVETAP_HSA(HSA_AMD_MEMORY_POOL_INFO_GLOBAL_FLAGS) = 1,
    WAVETAP_HSA(HSA_AMD_MEMORY_POOL_INFO_SIZE) = 2,
    WAVETAP_HSA(HSA_AMD_MEMORY_POOL_INFO_RUNTIME_ALLOC_ALLOWED) = 5,
    WAVETAP_HSA(HSA_AMD_MEMORY_POOL_INFO_RUNTIME_ALLOC_GRANULE) = 6,
    WAVETAP_HSA(HSA_AMD_MEMORY_POOL_INFO_RUNTIME_ALLOC_ALIGNMENT) = 7,
    WAVETAP_HSA(HSA_AMD_MEMORY_POOL_INFO_ACCESSIBLE_BY_ALL) = 15,
    WAVETAP_HSA(HSA_AMD_MEMORY_POOL_INFO_ALLOC_MAX_SIZE) = 16,
    WAVETAP_HSA(HSA_AMD_MEMORY_POOL_INFO_LOCATION) = 17,
    WAVETAP_HSA(HSA_AMD_MEMORY_POOL_INFO_RUNTIME_ALLOC_REC_GRANULE) = 18,
} WAVETAP_HSA(hsa_amd_memory_pool_info_t);

typedef enum WAVETAP_HSA(hsa_amd_queue_priority_t) {
    WAVETAP_HSA(HSA_AMD_QUEUE_PRIORITY_LOW) = 0,
    WAVETAP_HSA(HSA_AMD_QUEUE_PRIORITY_NORMAL) = 1,
    WAVETAP_HSA(HSA_AMD_QUEUE_PRIORITY_HIGH) = 2,
} WAVETAP_HSA(hsa_amd_queue_priority_t);

typedef enum WAVETAP_HSA(hsa_default_float_rounding_mode_t) {
    WAVETAP_HSA(HSA_DEFAULT_FLOAT_ROUNDING_MODE_DEFAULT) = 0,
    WAVETAP_HSA(HSA_DEFAULT_FLOAT_ROUNDING_MODE_ZERO) = 1,
    WAVETAP_HSA(HSA_DEFAULT_FLOAT_ROUNDING_MODE_NEAR) = 2,
} WAVETAP_HSA(hsa_default_float_rounding_mode_t);

typedef enum WAVETAP_HSA(hsa_executable_symbol_info_t) {
    WAVETAP_HSA(HSA_EXECUTABLE_SYMBOL_INFO_TYPE) = 0,
    WAVETAP_HSA(HSA_EXECUTABLE_SYMBOL_INFO_NAME_LENGTH) = 1,
    WAVETAP_HSA(HSA_EXECUTABLE_SYMBOL_INFO_NAME) = 2,
    WAVETAP_HSA(HSA_EXECUTABLE_SYMBOL_INFO_MODULE_NAME_LENGTH) = 3,
    WAVETAP_HSA(HSA_EXECUTABLE_SYMBOL_INFO_MODULE_NAME) = 4,
    WAVETAP_HSA(HSA_EXECUTABLE_SYMBOL_INFO_AGENT) = 20,
    WAVETAP_HSA(HSA_EXECUTABLE_SYMBOL_INFO_VARIABLE_ADDRESS) = 21,
    WAVETAP_HSA(HSA_EXECUTABLE_SYMBOL_INFO_LINKAGE) = 5,
    WAVETAP_HSA(HSA_EXECUTABLE_SYMBOL_INFO_IS_DEFINITION) = 17,
    WAVETAP_HSA(HSA_EXECUTABLE_SYMBOL_INFO_VARIABLE_ALLOCATION) = 6,
    WAVETAP_HSA(HSA_EXECUTABLE_SYMBOL_INFO_VARIABLE_SEGMENT) = 7,
    WAVETAP_HSA(HSA_EXECUTABLE_SYMBOL_INFO_VARIABLE_ALIGNMENT) = 8,
    WAVETAP_HSA(HSA_EXECUTABLE_SYMBOL_INFO_VARIABLE_SIZE) = 9,
    WAVETAP_HSA(HSA_EXECUTABLE_SYMBOL_INFO_VARIABLE_IS_CONST) = 10,
    WAVETAP_HSA(HSA_EXECUTABLE_SYMBOL_INFO_KERNEL_OBJECT) = 22,
    WAVETAP_HSA(HSA_EXECUTABLE_SYMBOL_INFO_KERNEL_KERNARG_SEGMENT_SIZE) = 11,
    WAVETAP_HSA(HSA_EXECUTABLE_SYMBOL_INFO_KERNEL_KERNARG_SEGMENT_ALIGNMENT) = 12,
    WAVETAP_HSA(HSA_EXECUTABLE_SYMBOL_INFO_KERNEL_GROUP_SEGMENT_SIZE) = 13,
    WAVETAP_HSA(HSA_EXECUTABLE_SYMBOL_INFO_KERNEL_PRIVATE_SEGMENT_SIZE) = 14,
    WAVETAP_HSA(HSA_EXECUTABLE_SYMBOL_INFO_KERNEL_DYNAMIC_CALLSTACK) = 15,
    WAVETAP_HSA(HSA_EXECUTABLE_SYMBOL_INFO_KERNEL_CALL_CONVENTION) = 18,
    WAVETAP_HSA(HSA_EXECUTABLE_SYMBOL_INFO_INDIRECT_FUNCTION_OBJECT) = 23,
    WAVETAP_HSA(HSA_EXECUTABLE_SYMBOL_INFO_INDIRECT_FUNCTION_CALL_CONVENTION) = 16,
} WAVETAP_HSA(hsa_executable_symbol_info_t);

typedef enum WAVETAP_HSA(hsa_profile_t) {
    WAVETAP_HSA(HSA_PROFILE_BASE) = 0,
    WAVETAP_HSA(HSA_PROFILE_FULL) = 1,
} WAVETAP_HSA(hsa_profile_t);

typedef enum WAVETAP_HSA(hsa_region_info_t) {
    WAVETAP_HSA(HSA_REGION_INFO_SEGMENT) = 0,
    WAVETAP_HSA(HSA_REGION_INFO_GLOBAL_FLAGS) = 1,
    WAVETAP_HSA(HSA_REGION_INFO_SIZE) = 2,
    WAVETAP_HSA(HSA_REGION_INFO_ALLOC_MAX_SIZE) = 4,
    WAVETAP_HSA(HSA_REGION_INFO_ALLOC_MAX_PRIVATE_WORKGROUP_SIZE) = 8,
    WAVETAP_HSA(HSA_REGION_INFO_RUNTIME_ALLOC_ALLOWED) = 5,
    WAVETAP_HSA(HSA_REGION_INFO_RUNTIME_ALLOC_GRANULE) = 6,
    WAVETAP_HSA(HSA_REGION_INFO_RUNTIME_ALLOC_ALIGNMENT) = 7,
} WAVETAP_HSA(hsa_region_info_t);

typedef enum WAVETAP_HSA(hsa_signal_condition_t) {
    WAVETAP_HSA(HSA_SIGNAL_CONDITION_EQ) = 0,
    WAVETAP_HSA(HSA_SIGNAL_CONDITION_NE) = 1,
    WAVETAP_HSA(HSA_SIGNAL_CONDITION_LT) = 2,
    WAVETAP_HSA(HSA_SIGNAL_CONDITION_GTE) = 3,
} WAVETAP_HSA(hsa_signal_condition_t);

typedef enum WAVETAP_HSA(hsa_system_info_t) {
    WAVETAP_HSA(HSA_SYSTEM_INFO_VERSION_MAJOR) = 0,
    WAVETAP_HSA(HSA_SYSTEM_INFO_VERSION_MINOR) = 1,
    WAVETAP_HSA(HSA_SYSTEM_INFO_TIMESTAMP) = 2,
    WAVETAP_HSA(HSA_SYSTEM_INFO_TIMESTAMP_FREQUENCY) = 3,
    WAVETAP_HSA(HSA_SYSTEM_INFO_SIGNAL_MAX_WAIT) = 4,
    WAVETAP_HSA(HSA_SYSTEM_INFO_ENDIANNESS) = 5,
    WAVETAP_HSA(HSA_SYSTEM_INFO_MACHINE_MODEL) = 6,
    WAVETAP_HSA(HSA_SYSTEM_INFO_EXTENSIONS) = 7,
    WAVETAP_HSA(HSA_AMD_SYSTEM_INFO_BUILD_VERSION) = 512,
    WAVETAP_HSA(HSA_AMD_SYSTEM_INFO_SVM_SUPPORTED) = 513,
    WAVETAP_HSA(HSA_AMD_SYSTEM_INFO_SVM_ACCESSIBLE_BY_DEFAULT) = 514,
    WAVETAP_HSA(HSA_AMD_SYSTEM_INFO_MWAITX_ENABLED) = 515,
    WAVETAP_HSA(HSA_AMD_SYSTEM_INFO_DMABUF_SUPPORTED) = 516,
    WAVETAP_HSA(HSA_AMD_SYSTEM_INFO_VIRTUAL_MEM_API_SUPPORTED) = 517,
    WAVETAP_HSA(HSA_AMD_SYSTEM_INFO_XNACK_ENABLED) = 518,
    WAVETAP_HSA(HSA_AMD_SYSTEM_INFO_EXT_VERSION_MAJOR) = 519,
    WAVETAP_HSA(HSA_AMD_SYSTEM_INFO_EXT_VERSION_MINOR) = 520,
} WAVETAP_HSA(hsa_system_info_t);

typedef enum WAVETAP_HSA(hsa_wait_state_t) {
    WAVETAP_HSA(HSA_WAIT_STATE_BLOCKED) = 0,
    WAVETAP_HSA(HSA_WAIT_STATE_ACTIVE) = 1,
} WAVETAP_HSA(hsa_wait_state_t);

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
