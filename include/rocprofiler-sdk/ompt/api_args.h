// Generated from wavetap's crates/abi/api by `cargo run -p wavetap-abi-gen`. Do not edit.
//
// The arguments and results of OpenMP calls.

#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <wavetap/foreign/ompt.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef struct rocprofiler_ompt_callback_functions_t {
    WAVETAP_OMPT(ompt_enumerate_states_t) ompt_enumerate_states;
    WAVETAP_OMPT(ompt_enumerate_mutex_impls_t) ompt_enumerate_mutex_impls;
    WAVETAP_OMPT(ompt_get_thread_data_t) ompt_get_thread_data;
    WAVETAP_OMPT(ompt_get_num_places_t) ompt_get_num_places;
    WAVETAP_OMPT(ompt_get_place_proc_ids_t) ompt_get_place_proc_ids;
    WAVETAP_OMPT(ompt_get_place_num_t) ompt_get_place_num;
    WAVETAP_OMPT(ompt_get_partition_place_nums_t) ompt_get_partition_place_nums;
    WAVETAP_OMPT(ompt_get_proc_id_t) ompt_get_proc_id;
    WAVETAP_OMPT(ompt_get_state_t) ompt_get_state;
    WAVETAP_OMPT(ompt_get_parallel_info_t) ompt_get_parallel_info;
    WAVETAP_OMPT(ompt_get_task_info_t) ompt_get_task_info;
    WAVETAP_OMPT(ompt_get_task_memory_t) ompt_get_task_memory;
    WAVETAP_OMPT(ompt_get_num_devices_t) ompt_get_num_devices;
    WAVETAP_OMPT(ompt_get_num_procs_t) ompt_get_num_procs;
    WAVETAP_OMPT(ompt_get_target_info_t) ompt_get_target_info;
    WAVETAP_OMPT(ompt_get_unique_id_t) ompt_get_unique_id;
} rocprofiler_ompt_callback_functions_t;

typedef struct rocprofiler_ompt_no_args {
    char empty;
} rocprofiler_ompt_no_args;

typedef union rocprofiler_ompt_args_t {
    rocprofiler_ompt_callback_functions_t callback_functions;
    struct {
        WAVETAP_OMPT(ompt_thread_t) thread_type;
        WAVETAP_OMPT(ompt_data_t) *thread_data;
    } thread_begin;
    struct {
        WAVETAP_OMPT(ompt_data_t) *thread_data;
    } thread_end;
    struct {
        WAVETAP_OMPT(ompt_data_t) *encountering_task_data;
        const WAVETAP_OMPT(ompt_frame_t) *encountering_task_frame;
        WAVETAP_OMPT(ompt_data_t) *parallel_data;
        unsigned int requested_parallelism;
        int flags;
        const void *codeptr_ra;
    } parallel_begin;
    struct {
        WAVETAP_OMPT(ompt_data_t) *parallel_data;
        WAVETAP_OMPT(ompt_data_t) *encountering_task_data;
        int flags;
        const void *codeptr_ra;
    } parallel_end;
    struct {
        WAVETAP_OMPT(ompt_data_t) *encountering_task_data;
        const WAVETAP_OMPT(ompt_frame_t) *encountering_task_frame;
        WAVETAP_OMPT(ompt_data_t) *new_task_data;
        int flags;
        int has_dependences;
        const void *codeptr_ra;
    } task_create;
    struct {
        WAVETAP_OMPT(ompt_data_t) *prior_task_data;
        WAVETAP_OMPT(ompt_task_status_t) prior_task_status;
        WAVETAP_OMPT(ompt_data_t) *next_task_data;
    } task_schedule;
    struct {
        WAVETAP_OMPT(ompt_scope_endpoint_t) endpoint;
        WAVETAP_OMPT(ompt_data_t) *parallel_data;
        WAVETAP_OMPT(ompt_data_t) *task_data;
        unsigned int actual_parallelism;
        unsigned int index;
        int flags;
    } implicit_task;
    struct {
        int device_num;
        const char *type;
        WAVETAP_OMPT(ompt_device_t) *device;
        WAVETAP_OMPT(ompt_function_lookup_t) lookup;
        const char *documentation;
    } device_initialize;
    struct {
        int device_num;
    } device_finalize;
    struct {
        int device_num;
        const char *filename;
        int64_t offset_in_file;
        void *vma_in_file;
        size_t bytes;
        void *host_addr;
        void *device_addr;
        uint64_t module_id;
    } device_load;
    struct {
        WAVETAP_OMPT(ompt_sync_region_t) kind;
        WAVETAP_OMPT(ompt_scope_endpoint_t) endpoint;
        WAVETAP_OMPT(ompt_data_t) *parallel_data;
        WAVETAP_OMPT(ompt_data_t) *task_data;
        const void *codeptr_ra;
    } sync_region_wait;
    struct {
        WAVETAP_OMPT(ompt_mutex_t) kind;
        WAVETAP_OMPT(ompt_wait_id_t) wait_id;
        const void *codeptr_ra;
    } mutex_released;
    struct {
        WAVETAP_OMPT(ompt_data_t) *task_data;
        const WAVETAP_OMPT(ompt_dependence_t) *deps;
        int ndeps;
    } dependences;
    struct {
        WAVETAP_OMPT(ompt_data_t) *src_task_data;
        WAVETAP_OMPT(ompt_data_t) *sink_task_data;
    } task_dependence;
    struct {
        WAVETAP_OMPT(ompt_work_t) work_type;
        WAVETAP_OMPT(ompt_scope_endpoint_t) endpoint;
        WAVETAP_OMPT(ompt_data_t) *parallel_data;
        WAVETAP_OMPT(ompt_data_t) *task_data;
        uint64_t count;
        const void *codeptr_ra;
    } work;
    struct {
        WAVETAP_OMPT(ompt_scope_endpoint_t) endpoint;
        WAVETAP_OMPT(ompt_data_t) *parallel_data;
        WAVETAP_OMPT(ompt_data_t) *task_data;
        const void *codeptr_ra;
    } masked;
    struct {
        WAVETAP_OMPT(ompt_sync_region_t) kind;
        WAVETAP_OMPT(ompt_scope_endpoint_t) endpoint;
        WAVETAP_OMPT(ompt_data_t) *parallel_data;
        WAVETAP_OMPT(ompt_data_t) *task_data;
        const void *codeptr_ra;
    } sync_region;
    struct {
        WAVETAP_OMPT(ompt_mutex_t) kind;
        unsigned int hint;
        unsigned int impl;
        WAVETAP_OMPT(ompt_wait_id_t) wait_id;
        const void *codeptr_ra;
    } lock_init;
    struct {
        WAVETAP_OMPT(ompt_mutex_t) kind;
        WAVETAP_OMPT(ompt_wait_id_t) wait_id;
        const void *codeptr_ra;
    } lock_destroy;
    struct {
        WAVETAP_OMPT(ompt_mutex_t) kind;
        unsigned int hint;
        unsigned int impl;
        WAVETAP_OMPT(ompt_wait_id_t) wait_id;
        const void *codeptr_ra;
    } mutex_acquire;
    struct {
        WAVETAP_OMPT(ompt_mutex_t) kind;
        WAVETAP_OMPT(ompt_wait_id_t) wait_id;
        const void *codeptr_ra;
    } mutex_acquired;
    struct {
        WAVETAP_OMPT(ompt_scope_endpoint_t) endpoint;
        WAVETAP_OMPT(ompt_wait_id_t) wait_id;
        const void *codeptr_ra;
    } nest_lock;
    struct {
        WAVETAP_OMPT(ompt_data_t) *thread_data;
        const void *codeptr_ra;
    } flush;
    struct {
        WAVETAP_OMPT(ompt_data_t) *task_data;
        int flags;
        const void *codeptr_ra;
    } cancel;
    struct {
        WAVETAP_OMPT(ompt_sync_region_t) kind;
        WAVETAP_OMPT(ompt_scope_endpoint_t) endpoint;
        WAVETAP_OMPT(ompt_data_t) *parallel_data;
        WAVETAP_OMPT(ompt_data_t) *task_data;
        const void *codeptr_ra;
    } reduction;
    struct {
        WAVETAP_OMPT(ompt_data_t) *parallel_data;
        WAVETAP_OMPT(ompt_data_t) *task_data;
        WAVETAP_OMPT(ompt_dispatch_t) kind;
        WAVETAP_OMPT(ompt_data_t) instance;
    } dispatch;
    struct {
        WAVETAP_OMPT(ompt_target_t) kind;
        WAVETAP_OMPT(ompt_scope_endpoint_t) endpoint;
        int device_num;
        WAVETAP_OMPT(ompt_data_t) *task_data;
        WAVETAP_OMPT(ompt_data_t) *target_task_data;
        WAVETAP_OMPT(ompt_data_t) *target_data;
        const void *codeptr_ra;
    } target_emi;
    struct {
        WAVETAP_OMPT(ompt_scope_endpoint_t) endpoint;
        WAVETAP_OMPT(ompt_data_t) *target_task_data;
        WAVETAP_OMPT(ompt_data_t) *target_data;
        WAVETAP_OMPT(ompt_data_t) *host_op_id;
        WAVETAP_OMPT(ompt_target_data_op_t) optype;
        void *src_address;
        int src_device_num;
        void *dst_address;
        int dst_device_num;
        size_t bytes;
        const void *codeptr_ra;
    } target_data_op_emi;
    struct {
        WAVETAP_OMPT(ompt_scope_endpoint_t) endpoint;
        WAVETAP_OMPT(ompt_data_t) *target_data;
        WAVETAP_OMPT(ompt_data_t) *host_op_id;
        unsigned int requested_num_teams;
    } target_submit_emi;
    struct {
        WAVETAP_OMPT(ompt_severity_t) severity;
        const char *message;
        size_t length;
        const void *codeptr_ra;
    } error;
} rocprofiler_ompt_args_t;

#ifdef __cplusplus
}
#endif
