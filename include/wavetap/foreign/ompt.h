// Generated from wavetap's crates/abi/api by `cargo run -p wavetap-abi-gen`. Do not edit.
//
// The types of the OpenMP tools interface that records mention. They are declared here where its header is
// absent.

#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#if __has_include(<omp-tools.h>)
#include <omp-tools.h>
#define WAVETAP_OMPT(name) name
#else
#define WAVETAP_OMPT(name) name

typedef enum WAVETAP_OMPT(ompt_dispatch_t) { wavetap_any_ompt_dispatch_t = INT32_MAX } WAVETAP_OMPT(ompt_dispatch_t);
typedef enum WAVETAP_OMPT(ompt_mutex_t) { wavetap_any_ompt_mutex_t = INT32_MAX } WAVETAP_OMPT(ompt_mutex_t);
typedef enum WAVETAP_OMPT(ompt_scope_endpoint_t) { wavetap_any_ompt_scope_endpoint_t = INT32_MAX } WAVETAP_OMPT(ompt_scope_endpoint_t);
typedef enum WAVETAP_OMPT(ompt_severity_t) { wavetap_any_ompt_severity_t = INT32_MAX } WAVETAP_OMPT(ompt_severity_t);
typedef enum WAVETAP_OMPT(ompt_sync_region_t) { wavetap_any_ompt_sync_region_t = INT32_MAX } WAVETAP_OMPT(ompt_sync_region_t);
typedef enum WAVETAP_OMPT(ompt_target_data_op_t) { wavetap_any_ompt_target_data_op_t = INT32_MAX } WAVETAP_OMPT(ompt_target_data_op_t);
typedef enum WAVETAP_OMPT(ompt_target_t) { wavetap_any_ompt_target_t = INT32_MAX } WAVETAP_OMPT(ompt_target_t);
typedef enum WAVETAP_OMPT(ompt_task_status_t) { wavetap_any_ompt_task_status_t = INT32_MAX } WAVETAP_OMPT(ompt_task_status_t);
typedef enum WAVETAP_OMPT(ompt_thread_t) { wavetap_any_ompt_thread_t = INT32_MAX } WAVETAP_OMPT(ompt_thread_t);
typedef enum WAVETAP_OMPT(ompt_work_t) { wavetap_any_ompt_work_t = INT32_MAX } WAVETAP_OMPT(ompt_work_t);
typedef void *WAVETAP_OMPT(ompt_enumerate_mutex_impls_t);
typedef void *WAVETAP_OMPT(ompt_enumerate_states_t);
typedef void *WAVETAP_OMPT(ompt_function_lookup_t);
typedef void *WAVETAP_OMPT(ompt_get_num_devices_t);
typedef void *WAVETAP_OMPT(ompt_get_num_places_t);
typedef void *WAVETAP_OMPT(ompt_get_num_procs_t);
typedef void *WAVETAP_OMPT(ompt_get_parallel_info_t);
typedef void *WAVETAP_OMPT(ompt_get_partition_place_nums_t);
typedef void *WAVETAP_OMPT(ompt_get_place_num_t);
typedef void *WAVETAP_OMPT(ompt_get_place_proc_ids_t);
typedef void *WAVETAP_OMPT(ompt_get_proc_id_t);
typedef void *WAVETAP_OMPT(ompt_get_state_t);
typedef void *WAVETAP_OMPT(ompt_get_target_info_t);
typedef void *WAVETAP_OMPT(ompt_get_task_info_t);
typedef void *WAVETAP_OMPT(ompt_get_task_memory_t);
typedef void *WAVETAP_OMPT(ompt_get_thread_data_t);
typedef void *WAVETAP_OMPT(ompt_get_unique_id_t);
typedef struct WAVETAP_OMPT(ompt_dependence_t) WAVETAP_OMPT(ompt_dependence_t);
typedef struct WAVETAP_OMPT(ompt_device_t) WAVETAP_OMPT(ompt_device_t);
typedef struct WAVETAP_OMPT(ompt_frame_t) WAVETAP_OMPT(ompt_frame_t);
typedef struct WAVETAP_OMPT(ompt_start_tool_result_t) WAVETAP_OMPT(ompt_start_tool_result_t);
typedef uint64_t WAVETAP_OMPT(ompt_wait_id_t);

typedef union WAVETAP_OMPT(ompt_data_t) {
    uint64_t value;
    void *ptr;
} WAVETAP_OMPT(ompt_data_t);

#endif
