// Generated from wavetap's crates/abi/api by `cargo run -p wavetap-abi-gen`. Do not edit.
//
// The operation ids of AMD's extensions to HSA.

#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef enum rocprofiler_hsa_amd_ext_api_id_t {
    ROCPROFILER_HSA_AMD_EXT_API_ID_NONE = -1,
    ROCPROFILER_HSA_AMD_EXT_API_ID_hsa_amd_coherency_get_type = 0,
    ROCPROFILER_HSA_AMD_EXT_API_ID_hsa_amd_coherency_set_type = 1,
    ROCPROFILER_HSA_AMD_EXT_API_ID_hsa_amd_profiling_set_profiler_enabled = 2,
    ROCPROFILER_HSA_AMD_EXT_API_ID_hsa_amd_profiling_async_copy_enable = 3,
    ROCPROFILER_HSA_AMD_EXT_API_ID_hsa_amd_profiling_get_dispatch_time = 4,
    ROCPROFILER_HSA_AMD_EXT_API_ID_hsa_amd_profiling_get_async_copy_time = 5,
    ROCPROFILER_HSA_AMD_EXT_API_ID_hsa_amd_profiling_convert_tick_to_system_domain = 6,
    ROCPROFILER_HSA_AMD_EXT_API_ID_hsa_amd_signal_async_handler = 7,
    ROCPROFILER_HSA_AMD_EXT_API_ID_hsa_amd_async_function = 8,
    ROCPROFILER_HSA_AMD_EXT_API_ID_hsa_amd_signal_wait_any = 9,
    ROCPROFILER_HSA_AMD_EXT_API_ID_hsa_amd_queue_cu_set_mask = 10,
    ROCPROFILER_HSA_AMD_EXT_API_ID_hsa_amd_memory_pool_get_info = 11,
    ROCPROFILER_HSA_AMD_EXT_API_ID_hsa_amd_agent_iterate_memory_pools = 12,
    ROCPROFILER_HSA_AMD_EXT_API_ID_hsa_amd_memory_pool_allocate = 13,
    ROCPROFILER_HSA_AMD_EXT_API_ID_hsa_amd_memory_pool_free = 14,
    ROCPROFILER_HSA_AMD_EXT_API_ID_hsa_amd_memory_async_copy = 15,
    ROCPROFILER_HSA_AMD_EXT_API_ID_hsa_amd_memory_async_copy_on_engine = 16,
    ROCPROFILER_HSA_AMD_EXT_API_ID_hsa_amd_memory_copy_engine_status = 17,
    ROCPROFILER_HSA_AMD_EXT_API_ID_hsa_amd_agent_memory_pool_get_info = 18,
    ROCPROFILER_HSA_AMD_EXT_API_ID_hsa_amd_agents_allow_access = 19,
    ROCPROFILER_HSA_AMD_EXT_API_ID_hsa_amd_memory_pool_can_migrate = 20,
    ROCPROFILER_HSA_AMD_EXT_API_ID_hsa_amd_memory_migrate = 21,
    ROCPROFILER_HSA_AMD_EXT_API_ID_hsa_amd_memory_lock = 22,
    ROCPROFILER_HSA_AMD_EXT_API_ID_hsa_amd_memory_unlock = 23,
    ROCPROFILER_HSA_AMD_EXT_API_ID_hsa_amd_memory_fill = 24,
    ROCPROFILER_HSA_AMD_EXT_API_ID_hsa_amd_interop_map_buffer = 25,
    ROCPROFILER_HSA_AMD_EXT_API_ID_hsa_amd_interop_unmap_buffer = 26,
    ROCPROFILER_HSA_AMD_EXT_API_ID_hsa_amd_image_create = 27,
    ROCPROFILER_HSA_AMD_EXT_API_ID_hsa_amd_pointer_info = 28,
    ROCPROFILER_HSA_AMD_EXT_API_ID_hsa_amd_pointer_info_set_userdata = 29,
    ROCPROFILER_HSA_AMD_EXT_API_ID_hsa_amd_ipc_memory_create = 30,
    ROCPROFILER_HSA_AMD_EXT_API_ID_hsa_amd_ipc_memory_attach = 31,
    ROCPROFILER_HSA_AMD_EXT_API_ID_hsa_amd_ipc_memory_detach = 32,
    ROCPROFILER_HSA_AMD_EXT_API_ID_hsa_amd_signal_create = 33,
    ROCPROFILER_HSA_AMD_EXT_API_ID_hsa_amd_ipc_signal_create = 34,
    ROCPROFILER_HSA_AMD_EXT_API_ID_hsa_amd_ipc_signal_attach = 35,
    ROCPROFILER_HSA_AMD_EXT_API_ID_hsa_amd_register_system_event_handler = 36,
    ROCPROFILER_HSA_AMD_EXT_API_ID_hsa_amd_queue_intercept_create = 37,
    ROCPROFILER_HSA_AMD_EXT_API_ID_hsa_amd_queue_intercept_register = 38,
    ROCPROFILER_HSA_AMD_EXT_API_ID_hsa_amd_queue_set_priority = 39,
    ROCPROFILER_HSA_AMD_EXT_API_ID_hsa_amd_memory_async_copy_rect = 40,
    ROCPROFILER_HSA_AMD_EXT_API_ID_hsa_amd_runtime_queue_create_register = 41,
    ROCPROFILER_HSA_AMD_EXT_API_ID_hsa_amd_memory_lock_to_pool = 42,
    ROCPROFILER_HSA_AMD_EXT_API_ID_hsa_amd_register_deallocation_callback = 43,
    ROCPROFILER_HSA_AMD_EXT_API_ID_hsa_amd_deregister_deallocation_callback = 44,
    ROCPROFILER_HSA_AMD_EXT_API_ID_hsa_amd_signal_value_pointer = 45,
    ROCPROFILER_HSA_AMD_EXT_API_ID_hsa_amd_svm_attributes_set = 46,
    ROCPROFILER_HSA_AMD_EXT_API_ID_hsa_amd_svm_attributes_get = 47,
    ROCPROFILER_HSA_AMD_EXT_API_ID_hsa_amd_svm_prefetch_async = 48,
    ROCPROFILER_HSA_AMD_EXT_API_ID_hsa_amd_spm_acquire = 49,
    ROCPROFILER_HSA_AMD_EXT_API_ID_hsa_amd_spm_release = 50,
    ROCPROFILER_HSA_AMD_EXT_API_ID_hsa_amd_spm_set_dest_buffer = 51,
    ROCPROFILER_HSA_AMD_EXT_API_ID_hsa_amd_queue_cu_get_mask = 52,
    ROCPROFILER_HSA_AMD_EXT_API_ID_hsa_amd_portable_export_dmabuf = 53,
    ROCPROFILER_HSA_AMD_EXT_API_ID_hsa_amd_portable_close_dmabuf = 54,
    ROCPROFILER_HSA_AMD_EXT_API_ID_hsa_amd_vmem_address_reserve = 55,
    ROCPROFILER_HSA_AMD_EXT_API_ID_hsa_amd_vmem_address_free = 56,
    ROCPROFILER_HSA_AMD_EXT_API_ID_hsa_amd_vmem_handle_create = 57,
    ROCPROFILER_HSA_AMD_EXT_API_ID_hsa_amd_vmem_handle_release = 58,
    ROCPROFILER_HSA_AMD_EXT_API_ID_hsa_amd_vmem_map = 59,
    ROCPROFILER_HSA_AMD_EXT_API_ID_hsa_amd_vmem_unmap = 60,
    ROCPROFILER_HSA_AMD_EXT_API_ID_hsa_amd_vmem_set_access = 61,
    ROCPROFILER_HSA_AMD_EXT_API_ID_hsa_amd_vmem_get_access = 62,
    ROCPROFILER_HSA_AMD_EXT_API_ID_hsa_amd_vmem_export_shareable_handle = 63,
    ROCPROFILER_HSA_AMD_EXT_API_ID_hsa_amd_vmem_import_shareable_handle = 64,
    ROCPROFILER_HSA_AMD_EXT_API_ID_hsa_amd_vmem_retain_alloc_handle = 65,
    ROCPROFILER_HSA_AMD_EXT_API_ID_hsa_amd_vmem_get_alloc_properties_from_handle = 66,
    ROCPROFILER_HSA_AMD_EXT_API_ID_hsa_amd_agent_set_async_scratch_limit = 67,
    ROCPROFILER_HSA_AMD_EXT_API_ID_hsa_amd_queue_get_info = 68,
    ROCPROFILER_HSA_AMD_EXT_API_ID_hsa_amd_vmem_address_reserve_align = 69,
    ROCPROFILER_HSA_AMD_EXT_API_ID_hsa_amd_enable_logging = 70,
    ROCPROFILER_HSA_AMD_EXT_API_ID_hsa_amd_signal_wait_all = 71,
    ROCPROFILER_HSA_AMD_EXT_API_ID_hsa_amd_memory_get_preferred_copy_engine = 72,
    ROCPROFILER_HSA_AMD_EXT_API_ID_hsa_amd_portable_export_dmabuf_v2 = 73,
    ROCPROFILER_HSA_AMD_EXT_API_ID_hsa_amd_ais_file_write = 74,
    ROCPROFILER_HSA_AMD_EXT_API_ID_hsa_amd_ais_file_read = 75,
    ROCPROFILER_HSA_AMD_EXT_API_ID_LAST = 76,
} rocprofiler_hsa_amd_ext_api_id_t;

#ifdef __cplusplus
}
#endif
