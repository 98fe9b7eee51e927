// Generated from wavetap's crates/abi/api by `cargo run -p wavetap-abi-gen`. Do not edit.
//
// The arguments and results of HSA calls.

#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <wavetap/foreign/hsa.h>
#include <wavetap/foreign/hsa_intercept.h>
#include <wavetap/foreign/hsa_recent.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef struct rocprofiler_hsa_api_no_args {
    char empty;
} rocprofiler_hsa_api_no_args;

typedef union rocprofiler_hsa_api_retval_t {
    uint64_t uint64_t_retval;
    uint32_t uint32_t_retval;
    WAVETAP_HSA(hsa_signal_value_t) hsa_signal_value_t_retval;
    WAVETAP_HSA(hsa_status_t) hsa_status_t_retval;
} rocprofiler_hsa_api_retval_t;

typedef WAVETAP_HSA(hsa_status_t) (*hsa_ext_program_iterate_modules_cb_t)(
    WAVETAP_HSA(hsa_ext_program_t) program,
    WAVETAP_HSA(hsa_ext_module_t) module,
    void *data);

/// The arguments of an HSA call, in the member that has its name.
typedef union rocprofiler_hsa_api_args_t {
    struct {
        rocprofiler_hsa_api_no_args no_args;
    } hsa_init;
    struct {
        rocprofiler_hsa_api_no_args no_args;
    } hsa_shut_down;
    struct {
        WAVETAP_HSA(hsa_system_info_t) attribute;
        void *value;
    } hsa_system_get_info;
    struct {
        uint16_t extension;
        uint16_t version_major;
        uint16_t version_minor;
        bool *result;
    } hsa_system_extension_supported;
    struct {
        uint16_t extension;
        uint16_t version_major;
        uint16_t version_minor;
        void *table;
    } hsa_system_get_extension_table;
    struct {
        WAVETAP_HSA(hsa_status_t) (*callback)(WAVETAP_HSA(hsa_agent_t), void *);
        void *data;
    } hsa_iterate_agents;
    struct {
        WAVETAP_HSA(hsa_agent_t) agent;
        WAVETAP_HSA(hsa_agent_info_t) attribute;
        void *value;
    } hsa_agent_get_info;
    struct {
        WAVETAP_HSA(hsa_agent_t) agent;
        uint32_t size;
        WAVETAP_HSA(hsa_queue_type32_t) type;
        void (*callback)(WAVETAP_HSA(hsa_status_t), WAVETAP_HSA(hsa_queue_t) *, void *);
        void *data;
        uint32_t private_segment_size;
        uint32_t group_segment_size;
        WAVETAP_HSA(hsa_queue_t) **queue;
    } hsa_queue_create;
    struct {
        WAVETAP_HSA(hsa_region_t) region;
        uint32_t size;
        WAVETAP_HSA(hsa_queue_type32_t) type;
        uint32_t features;
        WAVETAP_HSA(hsa_signal_t) doorbell_signal;
        WAVETAP_HSA(hsa_queue_t) **queue;
    } hsa_soft_queue_create;
    struct {
        WAVETAP_HSA(hsa_queue_t) *queue;
    } hsa_queue_destroy;
    struct {
        WAVETAP_HSA(hsa_queue_t) *queue;
    } hsa_queue_inactivate;
    struct {
        const WAVETAP_HSA(hsa_queue_t) *queue;
    } hsa_queue_load_read_index_scacquire;
    struct {
        const WAVETAP_HSA(hsa_queue_t) *queue;
    } hsa_queue_load_read_index_relaxed;
    struct {
        const WAVETAP_HSA(hsa_queue_t) *queue;
    } hsa_queue_load_write_index_scacquire;
    struct {
        const WAVETAP_HSA(hsa_queue_t) *queue;
    } hsa_queue_load_write_index_relaxed;
    struct {
        const WAVETAP_HSA(hsa_queue_t) *queue;
        uint64_t value;
    } hsa_queue_store_write_index_relaxed;
    struct {
        const WAVETAP_HSA(hsa_queue_t) *queue;
        uint64_t value;
    } hsa_queue_store_write_index_screlease;
    struct {
        const WAVETAP_HSA(hsa_queue_t) *queue;
        uint64_t expected;
        uint64_t value;
    } hsa_queue_cas_write_index_scacq_screl;
    struct {
        const WAVETAP_HSA(hsa_queue_t) *queue;
        uint64_t expected;
        uint64_t value;
    } hsa_queue_cas_write_index_scacquire;
    struct {
        const WAVETAP_HSA(hsa_queue_t) *queue;
        uint64_t expected;
        uint64_t value;
    } hsa_queue_cas_write_index_relaxed;
    struct {
        const WAVETAP_HSA(hsa_queue_t) *queue;
        uint64_t expected;
        uint64_t value;
    } hsa_queue_cas_write_index_screlease;
    struct {
        const WAVETAP_HSA(hsa_queue_t) *queue;
        uint64_t value;
    } hsa_queue_add_write_index_scacq_screl;
    struct {
        const WAVETAP_HSA(hsa_queue_t) *queue;
        uint64_t value;
    } hsa_queue_add_write_index_scacquire;
    struct {
        const WAVETAP_HSA(hsa_queue_t) *queue;
        uint64_t value;
    } hsa_queue_add_write_index_relaxed;
    struct {
        const WAVETAP_HSA(hsa_queue_t) *queue;
        uint64_t value;
    } hsa_queue_add_write_index_screlease;
    struct {
        const WAVETAP_HSA(hsa_queue_t) *queue;
        uint64_t value;
    } hsa_queue_store_read_index_relaxed;
    struct {
        const WAVETAP_HSA(hsa_queue_t) *queue;
        uint64_t value;
    } hsa_queue_store_read_index_screlease;
    struct {
        WAVETAP_HSA(hsa_agent_t) agent;
        WAVETAP_HSA(hsa_status_t) (*callback)(WAVETAP_HSA(hsa_region_t), void *);
        void *data;
    } hsa_agent_iterate_regions;
    struct {
        WAVETAP_HSA(hsa_region_t) region;
        WAVETAP_HSA(hsa_region_info_t) attribute;
        void *value;
    } hsa_region_get_info;
    struct {
        WAVETAP_HSA(hsa_agent_t) agent;
        WAVETAP_HSA(hsa_profile_t) profile;
        uint16_t *mask;
    } hsa_agent_get_exception_policies;
    struct {
        uint16_t extension;
        WAVETAP_HSA(hsa_agent_t) agent;
        uint16_t version_major;
        uint16_t version_minor;
        bool *result;
    } hsa_agent_extension_supported;
    struct {
        void *ptr;
        size_t size;
    } hsa_memory_register;
    struct {
        void *ptr;
        size_t size;
    } hsa_memory_deregister;
    struct {
        WAVETAP_HSA(hsa_region_t) region;
        size_t size;
        void **ptr;
    } hsa_memory_allocate;
    struct {
        void *ptr;
    } hsa_memory_free;
    struct {
        void *dst;
        const void *src;
        size_t size;
    } hsa_memory_copy;
    struct {
        void *ptr;
        WAVETAP_HSA(hsa_agent_t) agent;
        WAVETAP_HSA(hsa_access_permission_t) access;
    } hsa_memory_assign_agent;
    struct {
        WAVETAP_HSA(hsa_signal_value_t) initial_value;
        uint32_t num_consumers;
        const WAVETAP_HSA(hsa_agent_t) *consumers;
        WAVETAP_HSA(hsa_signal_t) *signal;
    } hsa_signal_create;
    struct {
        WAVETAP_HSA(hsa_signal_t) signal;
    } hsa_signal_destroy;
    struct {
        WAVETAP_HSA(hsa_signal_t) signal;
    } hsa_signal_load_relaxed;
    struct {
        WAVETAP_HSA(hsa_signal_t) signal;
    } hsa_signal_load_scacquire;
    struct {
        WAVETAP_HSA(hsa_signal_t) signal;
        WAVETAP_HSA(hsa_signal_value_t) value;
    } hsa_signal_store_relaxed;
    struct {
        WAVETAP_HSA(hsa_signal_t) signal;
        WAVETAP_HSA(hsa_signal_value_t) value;
    } hsa_signal_store_screlease;
    struct {
        WAVETAP_HSA(hsa_signal_t) signal;
        WAVETAP_HSA(hsa_signal_condition_t) condition;
        WAVETAP_HSA(hsa_signal_value_t) compare_value;
        uint64_t timeout_hint;
        WAVETAP_HSA(hsa_wait_state_t) wait_state_hint;
    } hsa_signal_wait_relaxed;
    struct {
        WAVETAP_HSA(hsa_signal_t) signal;
        WAVETAP_HSA(hsa_signal_condition_t) condition;
        WAVETAP_HSA(hsa_signal_value_t) compare_value;
        uint64_t timeout_hint;
        WAVETAP_HSA(hsa_wait_state_t) wait_state_hint;
    } hsa_signal_wait_scacquire;
    struct {
        WAVETAP_HSA(hsa_signal_t) signal;
        WAVETAP_HSA(hsa_signal_value_t) value;
    } hsa_signal_and_relaxed;
    struct {
        WAVETAP_HSA(hsa_signal_t) signal;
        WAVETAP_HSA(hsa_signal_value_t) value;
    } hsa_signal_and_scacquire;
    struct {
        WAVETAP_HSA(hsa_signal_t) signal;
        WAVETAP_HSA(hsa_signal_value_t) value;
    } hsa_signal_and_screlease;
    struct {
        WAVETAP_HSA(hsa_signal_t) signal;
        WAVETAP_HSA(hsa_signal_value_t) value;
    } hsa_signal_and_scacq_screl;
    struct {
        WAVETAP_HSA(hsa_signal_t) signal;
        WAVETAP_HSA(hsa_signal_value_t) value;
    } hsa_signal_or_relaxed;
    struct {
        WAVETAP_HSA(hsa_signal_t) signal;
        WAVETAP_HSA(hsa_signal_value_t) value;
    } hsa_signal_or_scacquire;
    struct {
        WAVETAP_HSA(hsa_signal_t) signal;
        WAVETAP_HSA(hsa_signal_value_t) value;
    } hsa_signal_or_screlease;
    struct {
        WAVETAP_HSA(hsa_signal_t) signal;
        WAVETAP_HSA(hsa_signal_value_t) value;
    } hsa_signal_or_scacq_screl;
    struct {
        WAVETAP_HSA(hsa_signal_t) signal;
        WAVETAP_HSA(hsa_signal_value_t) value;
    } hsa_signal_xor_relaxed;
    struct {
        WAVETAP_HSA(hsa_signal_t) signal;
        WAVETAP_HSA(hsa_signal_value_t) value;
    } hsa_signal_xor_scacquire;
    struct {
        WAVETAP_HSA(hsa_signal_t) signal;
        WAVETAP_HSA(hsa_signal_value_t) value;
    } hsa_signal_xor_screlease;
    struct {
        WAVETAP_HSA(hsa_signal_t) signal;
        WAVETAP_HSA(hsa_signal_value_t) value;
    } hsa_signal_xor_scacq_screl;
    struct {
        WAVETAP_HSA(hsa_signal_t) signal;
        WAVETAP_HSA(hsa_signal_value_t) value;
    } hsa_signal_exchange_relaxed;
    struct {
        WAVETAP_HSA(hsa_signal_t) signal;
        WAVETAP_HSA(hsa_signal_value_t) value;
    } hsa_signal_exchange_scacquire;
    struct {
        WAVETAP_HSA(hsa_signal_t) signal;
        WAVETAP_HSA(hsa_signal_value_t) value;
    } hsa_signal_exchange_screlease;
    struct {
        WAVETAP_HSA(hsa_signal_t) signal;
        WAVETAP_HSA(hsa_signal_value_t) value;
    } hsa_signal_exchange_scacq_screl;
    struct {
        WAVETAP_HSA(hsa_signal_t) signal;
        WAVETAP_HSA(hsa_signal_value_t) value;
    } hsa_signal_add_relaxed;
    struct {
        WAVETAP_HSA(hsa_signal_t) signal;
        WAVETAP_HSA(hsa_signal_value_t) value;
    } hsa_signal_add_scacquire;
    struct {
        WAVETAP_HSA(hsa_signal_t) signal;
        WAVETAP_HSA(hsa_signal_value_t) value;
    } hsa_signal_add_screlease;
    struct {
        WAVETAP_HSA(hsa_signal_t) signal;
        WAVETAP_HSA(hsa_signal_value_t) value;
    } hsa_signal_add_scacq_screl;
    struct {
        WAVETAP_HSA(hsa_signal_t) signal;
        WAVETAP_HSA(hsa_signal_value_t) value;
    } hsa_signal_subtract_relaxed;
    struct {
        WAVETAP_HSA(hsa_signal_t) signal;
        WAVETAP_HSA(hsa_signal_value_t) value;
    } hsa_signal_subtract_scacquire;
    struct {
        WAVETAP_HSA(hsa_signal_t) signal;
        WAVETAP_HSA(hsa_signal_value_t) value;
    } hsa_signal_subtract_screlease;
    struct {
        WAVETAP_HSA(hsa_signal_t) signal;
        WAVETAP_HSA(hsa_signal_value_t) value;
    } hsa_signal_subtract_scacq_screl;
    struct {
        WAVETAP_HSA(hsa_signal_t) signal;
        WAVETAP_HSA(hsa_signal_value_t) expected;
        WAVETAP_HSA(hsa_signal_value_t) value;
    } hsa_signal_cas_relaxed;
    struct {
        WAVETAP_HSA(hsa_signal_t) signal;
        WAVETAP_HSA(hsa_signal_value_t) expected;
        WAVETAP_HSA(hsa_signal_value_t) value;
    } hsa_signal_cas_scacquire;
    struct {
        WAVETAP_HSA(hsa_signal_t) signal;
        WAVETAP_HSA(hsa_signal_value_t) expected;
        WAVETAP_HSA(hsa_signal_value_t) value;
    } hsa_signal_cas_screlease;
    struct {
        WAVETAP_HSA(hsa_signal_t) signal;
        WAVETAP_HSA(hsa_signal_value_t) expected;
        WAVETAP_HSA(hsa_signal_value_t) value;
    } hsa_signal_cas_scacq_screl;
    struct {
        const char *name;
        WAVETAP_HSA(hsa_isa_t) *isa;
    } hsa_isa_from_name;
    struct {
        WAVETAP_HSA(hsa_isa_t) isa;
        WAVETAP_HSA(hsa_isa_info_t) attribute;
        uint32_t index;
        void *value;
    } hsa_isa_get_info;
    struct {
        WAVETAP_HSA(hsa_isa_t) code_object_isa;
        WAVETAP_HSA(hsa_isa_t) agent_isa;
        bool *result;
    } hsa_isa_compatible;
    struct {
        WAVETAP_HSA(hsa_code_object_t) code_object;
        WAVETAP_HSA(hsa_status_t) (*alloc_callback)(size_t, WAVETAP_HSA(hsa_callback_data_t), void **);
        WAVETAP_HSA(hsa_callback_data_t) callback_data;
        const char *options;
        void **serialized_code_object;
        size_t *serialized_code_object_size;
    } hsa_code_object_serialize;
    struct {
        void *serialized_code_object;
        size_t serialized_code_object_size;
        const char *options;
        WAVETAP_HSA(hsa_code_object_t) *code_object;
    } hsa_code_object_deserialize;
    struct {
        WAVETAP_HSA(hsa_code_object_t) code_object;
    } hsa_code_object_destroy;
    struct {
        WAVETAP_HSA(hsa_code_object_t) code_object;
        WAVETAP_HSA(hsa_code_object_info_t) attribute;
        void *value;
    } hsa_code_object_get_info;
    struct {
        WAVETAP_HSA(hsa_code_object_t) code_object;
        const char *symbol_name;
        WAVETAP_HSA(hsa_code_symbol_t) *symbol;
    } hsa_code_object_get_symbol;
    struct {
        WAVETAP_HSA(hsa_code_symbol_t) code_symbol;
        WAVETAP_HSA(hsa_code_symbol_info_t) attribute;
        void *value;
    } hsa_code_symbol_get_info;
    struct {
        WAVETAP_HSA(hsa_code_object_t) code_object;
        WAVETAP_HSA(hsa_status_t) (*callback)(WAVETAP_HSA(hsa_code_object_t), WAVETAP_HSA(hsa_code_symbol_t), void *);
        void *data;
    } hsa_code_object_iterate_symbols;
    struct {
        WAVETAP_HSA(hsa_profile_t) profile;
        WAVETAP_HSA(hsa_executable_state_t) executable_state;
        const char *options;
        WAVETAP_HSA(hsa_executable_t) *executable;
    } hsa_executable_create;
    struct {
        WAVETAP_HSA(hsa_executable_t) executable;
    } hsa_executable_destroy;
    struct {
        WAVETAP_HSA(hsa_executable_t) executable;
        WAVETAP_HSA(hsa_agent_t) agent;
        WAVETAP_HSA(hsa_code_object_t) code_object;
        const char *options;
    } hsa_executable_load_code_object;
    struct {
        WAVETAP_HSA(hsa_executable_t) executable;
        const char *options;
    } hsa_executable_freeze;
    struct {
        WAVETAP_HSA(hsa_executable_t) executable;
        WAVETAP_HSA(hsa_executable_info_t) attribute;
        void *value;
    } hsa_executable_get_info;
    struct {
        WAVETAP_HSA(hsa_executable_t) executable;
        const char *variable_name;
        void *address;
    } hsa_executable_global_variable_define;
    struct {
        WAVETAP_HSA(hsa_executable_t) executable;
        WAVETAP_HSA(hsa_agent_t) agent;
        const char *variable_name;
        void *address;
    } hsa_executable_agent_global_variable_define;
    struct {
        WAVETAP_HSA(hsa_executable_t) executable;
        WAVETAP_HSA(hsa_agent_t) agent;
        const char *variable_name;
        void *address;
    } hsa_executable_readonly_variable_define;
    struct {
        WAVETAP_HSA(hsa_executable_t) executable;
        uint32_t *result;
    } hsa_executable_validate;
    struct {
        WAVETAP_HSA(hsa_executable_t) executable;
        const char *module_name;
        const char *symbol_name;
        WAVETAP_HSA(hsa_agent_t) agent;
        int32_t call_convention;
        WAVETAP_HSA(hsa_executable_symbol_t) *symbol;
    } hsa_executable_get_symbol;
    struct {
        WAVETAP_HSA(hsa_executable_symbol_t) executable_symbol;
        WAVETAP_HSA(hsa_executable_symbol_info_t) attribute;
        void *value;
    } hsa_executable_symbol_get_info;
    struct {
        WAVETAP_HSA(hsa_executable_t) executable;
        WAVETAP_HSA(hsa_status_t) (*callback)(WAVETAP_HSA(hsa_executable_t), WAVETAP_HSA(hsa_executable_symbol_t), void *);
        void *data;
    } hsa_executable_iterate_symbols;
    struct {
        WAVETAP_HSA(hsa_status_t) status;
        const char **status_string;
    } hsa_status_string;
    struct {
        uint16_t extension;
        const char **name;
    } hsa_extension_get_name;
    struct {
        uint16_t extension;
        uint16_t version_major;
        uint16_t *version_minor;
        bool *result;
    } hsa_system_major_extension_supported;
    struct {
        uint16_t extension;
        uint16_t version_major;
        size_t table_length;
        void *table;
    } hsa_system_get_major_extension_table;
    struct {
        uint16_t extension;
        WAVETAP_HSA(hsa_agent_t) agent;
        uint16_t version_major;
        uint16_t *version_minor;
        bool *result;
    } hsa_agent_major_extension_supported;
    struct {
        WAVETAP_HSA(hsa_cache_t) cache;
        WAVETAP_HSA(hsa_cache_info_t) attribute;
        void *value;
    } hsa_cache_get_info;
    struct {
        WAVETAP_HSA(hsa_agent_t) agent;
        WAVETAP_HSA(hsa_status_t) (*callback)(WAVETAP_HSA(hsa_cache_t), void *);
        void *data;
    } hsa_agent_iterate_caches;
    struct {
        WAVETAP_HSA(hsa_signal_t) signal;
        WAVETAP_HSA(hsa_signal_value_t) value;
    } hsa_signal_silent_store_relaxed;
    struct {
        WAVETAP_HSA(hsa_signal_t) signal;
        WAVETAP_HSA(hsa_signal_value_t) value;
    } hsa_signal_silent_store_screlease;
    struct {
        uint32_t num_signals;
        const WAVETAP_HSA(hsa_signal_t) *signals;
        uint32_t num_consumers;
        const WAVETAP_HSA(hsa_agent_t) *consumers;
        WAVETAP_HSA(hsa_signal_group_t) *signal_group;
    } hsa_signal_group_create;
    struct {
        WAVETAP_HSA(hsa_signal_group_t) signal_group;
    } hsa_signal_group_destroy;
    struct {
        WAVETAP_HSA(hsa_signal_group_t) signal_group;
        const WAVETAP_HSA(hsa_signal_condition_t) *conditions;
        const WAVETAP_HSA(hsa_signal_value_t) *compare_values;
        WAVETAP_HSA(hsa_wait_state_t) wait_state_hint;
        WAVETAP_HSA(hsa_signal_t) *signal;
        WAVETAP_HSA(hsa_signal_value_t) *value;
    } hsa_signal_group_wait_any_scacquire;
    struct {
        WAVETAP_HSA(hsa_signal_group_t) signal_group;
        const WAVETAP_HSA(hsa_signal_condition_t) *conditions;
        const WAVETAP_HSA(hsa_signal_value_t) *compare_values;
        WAVETAP_HSA(hsa_wait_state_t) wait_state_hint;
        WAVETAP_HSA(hsa_signal_t) *signal;
        WAVETAP_HSA(hsa_signal_value_t) *value;
    } hsa_signal_group_wait_any_relaxed;
    struct {
        WAVETAP_HSA(hsa_agent_t) agent;
        WAVETAP_HSA(hsa_status_t) (*callback)(WAVETAP_HSA(hsa_isa_t), void *);
        void *data;
    } hsa_agent_iterate_isas;
    struct {
        WAVETAP_HSA(hsa_isa_t) isa;
        WAVETAP_HSA(hsa_isa_info_t) attribute;
        void *value;
    } hsa_isa_get_info_alt;
    struct {
        WAVETAP_HSA(hsa_isa_t) isa;
        WAVETAP_HSA(hsa_profile_t) profile;
        uint16_t *mask;
    } hsa_isa_get_exception_policies;
    struct {
        WAVETAP_HSA(hsa_isa_t) isa;
        WAVETAP_HSA(hsa_fp_type_t) fp_type;
        WAVETAP_HSA(hsa_flush_mode_t) flush_mode;
        WAVETAP_HSA(hsa_round_method_t) *round_method;
    } hsa_isa_get_round_method;
    struct {
        WAVETAP_HSA(hsa_wavefront_t) wavefront;
        WAVETAP_HSA(hsa_wavefront_info_t) attribute;
        void *value;
    } hsa_wavefront_get_info;
    struct {
        WAVETAP_HSA(hsa_isa_t) isa;
        WAVETAP_HSA(hsa_status_t) (*callback)(WAVETAP_HSA(hsa_wavefront_t), void *);
        void *data;
    } hsa_isa_iterate_wavefronts;
    struct {
        WAVETAP_HSA(hsa_code_object_t) code_object;
        const char *module_name;
        const char *symbol_name;
        WAVETAP_HSA(hsa_code_symbol_t) *symbol;
    } hsa_code_object_get_symbol_from_name;
    struct {
        WAVETAP_HSA(hsa_file_t) file;
        WAVETAP_HSA(hsa_code_object_reader_t) *code_object_reader;
    } hsa_code_object_reader_create_from_file;
    struct {
        const void *code_object;
        size_t size;
        WAVETAP_HSA(hsa_code_object_reader_t) *code_object_reader;
    } hsa_code_object_reader_create_from_memory;
    struct {
        WAVETAP_HSA(hsa_code_object_reader_t) code_object_reader;
    } hsa_code_object_reader_destroy;
    struct {
        WAVETAP_HSA(hsa_profile_t) profile;
        WAVETAP_HSA(hsa_default_float_rounding_mode_t) default_float_rounding_mode;
        const char *options;
        WAVETAP_HSA(hsa_executable_t) *executable;
    } hsa_executable_create_alt;
    struct {
        WAVETAP_HSA(hsa_executable_t) executable;
        WAVETAP_HSA(hsa_code_object_reader_t) code_object_reader;
        const char *options;
        WAVETAP_HSA(hsa_loaded_code_object_t) *loaded_code_object;
    } hsa_executable_load_program_code_object;
    struct {
        WAVETAP_HSA(hsa_executable_t) executable;
        WAVETAP_HSA(hsa_agent_t) agent;
        WAVETAP_HSA(hsa_code_object_reader_t) code_object_reader;
        const char *options;
        WAVETAP_HSA(hsa_loaded_code_object_t) *loaded_code_object;
    } hsa_executable_load_agent_code_object;
    struct {
        WAVETAP_HSA(hsa_executable_t) executable;
        const char *options;
        uint32_t *result;
    } hsa_executable_validate_alt;
    struct {
        WAVETAP_HSA(hsa_executable_t) executable;
        const char *symbol_name;
        const WAVETAP_HSA(hsa_agent_t) *agent;
        WAVETAP_HSA(hsa_executable_symbol_t) *symbol;
    } hsa_executable_get_symbol_by_name;
    struct {
        WAVETAP_HSA(hsa_executable_t) executable;
        WAVETAP_HSA(hsa_agent_t) agent;
        WAVETAP_HSA(hsa_status_t) (*callback)(WAVETAP_HSA(hsa_executable_t), WAVETAP_HSA(hsa_agent_t), WAVETAP_HSA(hsa_executable_symbol_t), void *);
        void *data;
    } hsa_executable_iterate_agent_symbols;
    struct {
        WAVETAP_HSA(hsa_executable_t) executable;
        WAVETAP_HSA(hsa_status_t) (*callback)(WAVETAP_HSA(hsa_executable_t), WAVETAP_HSA(hsa_executable_symbol_t), void *);
        void *data;
    } hsa_executable_iterate_program_symbols;
    struct {
        WAVETAP_HSA(hsa_agent_t) agent;
        WAVETAP_HSA(hsa_amd_coherency_type_t) *type;
    } hsa_amd_coherency_get_type;
    struct {
        WAVETAP_HSA(hsa_agent_t) agent;
        WAVETAP_HSA(hsa_amd_coherency_type_t) type;
    } hsa_amd_coherency_set_type;
    struct {
        WAVETAP_HSA(hsa_queue_t) *queue;
        int enable;
    } hsa_amd_profiling_set_profiler_enabled;
    struct {
        bool enable;
    } hsa_amd_profiling_async_copy_enable;
    struct {
        WAVETAP_HSA(hsa_agent_t) agent;
        WAVETAP_HSA(hsa_signal_t) signal;
        WAVETAP_HSA(hsa_amd_profiling_dispatch_time_t) *time;
    } hsa_amd_profiling_get_dispatch_time;
    struct {
        WAVETAP_HSA(hsa_signal_t) signal;
        WAVETAP_HSA(hsa_amd_profiling_async_copy_time_t) *time;
    } hsa_amd_profiling_get_async_copy_time;
    struct {
        WAVETAP_HSA(hsa_agent_t) agent;
        uint64_t agent_tick;
        uint64_t *system_tick;
    } hsa_amd_profiling_convert_tick_to_system_domain;
    struct {
        WAVETAP_HSA(hsa_signal_t) signal;
        WAVETAP_HSA(hsa_signal_condition_t) cond;
        WAVETAP_HSA(hsa_signal_value_t) value;
        WAVETAP_HSA(hsa_amd_signal_handler) handler;
        void *arg;
    } hsa_amd_signal_async_handler;
    struct {
        void (*callback)(void *);
        void *arg;
    } hsa_amd_async_function;
    struct {
        uint32_t signal_count;
        WAVETAP_HSA(hsa_signal_t) *signals;
        WAVETAP_HSA(hsa_signal_condition_t) *conds;
        WAVETAP_HSA(hsa_signal_value_t) *values;
        uint64_t timeout_hint;
        WAVETAP_HSA(hsa_wait_state_t) wait_hint;
        WAVETAP_HSA(hsa_signal_value_t) *satisfying_value;
    } hsa_amd_signal_wait_any;
    struct {
        const WAVETAP_HSA(hsa_queue_t) *queue;
        uint32_t num_cu_mask_count;
        const uint32_t *cu_mask;
    } hsa_amd_queue_cu_set_mask;
    struct {
        WAVETAP_HSA(hsa_amd_memory_pool_t) memory_pool;
        WAVETAP_HSA(hsa_amd_memory_pool_info_t) attribute;
        void *value;
    } hsa_amd_memory_pool_get_info;
    struct {
        WAVETAP_HSA(hsa_agent_t) agent;
        WAVETAP_HSA(hsa_status_t) (*callback)(WAVETAP_HSA(hsa_amd_memory_pool_t), void *);
        void *data;
    } hsa_amd_agent_iterate_memory_pools;
    struct {
        WAVETAP_HSA(hsa_amd_memory_pool_t) memory_pool;
        size_t size;
        uint32_t flags;
        void **ptr;
    } hsa_amd_memory_pool_allocate;
    struct {
        void *ptr;
    } hsa_amd_memory_pool_free;
    struct {
        void *dst;
        WAVETAP_HSA(hsa_agent_t) dst_agent;
        const void *src;
        WAVETAP_HSA(hsa_agent_t) src_agent;
        size_t size;
        uint32_t num_dep_signals;
        const WAVETAP_HSA(hsa_signal_t) *dep_signals;
        WAVETAP_HSA(hsa_signal_t) completion_signal;
    } hsa_amd_memory_async_copy;
    struct {
        void *dst;
        WAVETAP_HSA(hsa_agent_t) dst_agent;
        const void *src;
        WAVETAP_HSA(hsa_agent_t) src_agent;
        size_t size;
        uint32_t num_dep_signals;
        const WAVETAP_HSA(hsa_signal_t) *dep_signals;
        WAVETAP_HSA(hsa_signal_t) completion_signal;
        WAVETAP_HSA_RECENT(hsa_amd_sdma_engine_id_t) engine_id;
        bool force_copy_on_sdma;
    } hsa_amd_memory_async_copy_on_engine;
    struct {
        WAVETAP_HSA(hsa_agent_t) dst_agent;
        WAVETAP_HSA(hsa_agent_t) src_agent;
        uint32_t *engine_ids_mask;
    } hsa_amd_memory_copy_engine_status;
    struct {
        WAVETAP_HSA(hsa_agent_t) agent;
        WAVETAP_HSA(hsa_amd_memory_pool_t) memory_pool;
        WAVETAP_HSA(hsa_amd_agent_memory_pool_info_t) attribute;
        void *value;
    } hsa_amd_agent_memory_pool_get_info;
    struct {
        uint32_t num_agents;
        const WAVETAP_HSA(hsa_agent_t) *agents;
        const uint32_t *flags;
        const void *ptr;
    } hsa_amd_agents_allow_access;
    struct {
        WAVETAP_HSA(hsa_amd_memory_pool_t) src_memory_pool;
        WAVETAP_HSA(hsa_amd_memory_pool_t) dst_memory_pool;
        bool *result;
    } hsa_amd_memory_pool_can_migrate;
    struct {
        const void *ptr;
        WAVETAP_HSA(hsa_amd_memory_pool_t) memory_pool;
        uint32_t flags;
    } hsa_amd_memory_migrate;
    struct {
        void *host_ptr;
        size_t size;
        WAVETAP_HSA(hsa_agent_t) *agents;
        int num_agent;
        void **agent_ptr;
    } hsa_amd_memory_lock;
    struct {
        void *host_ptr;
    } hsa_amd_memory_unlock;
    struct {
        void *ptr;
        uint32_t value;
        size_t count;
    } hsa_amd_memory_fill;
    struct {
        uint32_t num_agents;
        WAVETAP_HSA(hsa_agent_t) *agents;
        int interop_handle;
        uint32_t flags;
        size_t *size;
        void **ptr;
        size_t *metadata_size;
        const void **metadata;
    } hsa_amd_interop_map_buffer;
    struct {
        void *ptr;
    } hsa_amd_interop_unmap_buffer;
    struct {
        WAVETAP_HSA(hsa_agent_t) agent;
        const WAVETAP_HSA(hsa_ext_image_descriptor_t) *image_descriptor;
        const WAVETAP_HSA(hsa_amd_image_descriptor_t) *image_layout;
        const void *image_data;
        WAVETAP_HSA(hsa_access_permission_t) access_permission;
        WAVETAP_HSA(hsa_ext_image_t) *image;
    } hsa_amd_image_create;
    struct {
        const void *ptr;
        WAVETAP_HSA(hsa_amd_pointer_info_t) *info;
        void *(*alloc)(size_t);
        uint32_t *num_agents_accessible;
        WAVETAP_HSA(hsa_agent_t) **accessible;
    } hsa_amd_pointer_info;
    struct {
        const void *ptr;
        void *userdata;
    } hsa_amd_pointer_info_set_userdata;
    struct {
        void *ptr;
        size_t len;
        WAVETAP_HSA(hsa_amd_ipc_memory_t) *handle;
    } hsa_amd_ipc_memory_create;
    struct {
        const WAVETAP_HSA(hsa_amd_ipc_memory_t) *handle;
        size_t len;
        uint32_t num_agents;
        const WAVETAP_HSA(hsa_agent_t) *mapping_agents;
        void **mapped_ptr;
    } hsa_amd_ipc_memory_attach;
    struct {
        void *mapped_ptr;
    } hsa_amd_ipc_memory_detach;
    struct {
        WAVETAP_HSA(hsa_signal_value_t) initial_value;
        uint32_t num_consumers;
        const WAVETAP_HSA(hsa_agent_t) *consumers;
        uint64_t attributes;
        WAVETAP_HSA(hsa_signal_t) *signal;
    } hsa_amd_signal_create;
    struct {
        WAVETAP_HSA(hsa_signal_t) signal;
        WAVETAP_HSA(hsa_amd_ipc_signal_t) *handle;
    } hsa_amd_ipc_signal_create;
    struct {
        const WAVETAP_HSA(hsa_amd_ipc_signal_t) *handle;
        WAVETAP_HSA(hsa_signal_t) *signal;
    } hsa_amd_ipc_signal_attach;
    struct {
        WAVETAP_HSA(hsa_amd_system_event_callback_t) callback;
        void *data;
    } hsa_amd_register_system_event_handler;
    struct {
        WAVETAP_HSA(hsa_agent_t) agent_handle;
        uint32_t size;
        WAVETAP_HSA(hsa_queue_type32_t) type;
        void (*callback)(WAVETAP_HSA(hsa_status_t), WAVETAP_HSA(hsa_queue_t) *, void *);
        void *data;
        uint32_t private_segment_size;
        uint32_t group_segment_size;
        WAVETAP_HSA(hsa_queue_t) **queue;
    } hsa_amd_queue_intercept_create;
    struct {
        WAVETAP_HSA(hsa_queue_t) *queue;
        hsa_amd_queue_intercept_handler callback;
        void *user_data;
    } hsa_amd_queue_intercept_register;
    struct {
        WAVETAP_HSA(hsa_queue_t) *queue;
        WAVETAP_HSA(hsa_amd_queue_priority_t) priority;
    } hsa_amd_queue_set_priority;
    struct {
        const WAVETAP_HSA(hsa_pitched_ptr_t) *dst;
        const WAVETAP_HSA(hsa_dim3_t) *dst_offset;
        const WAVETAP_HSA(hsa_pitched_ptr_t) *src;
        const WAVETAP_HSA(hsa_dim3_t) *src_offset;
        const WAVETAP_HSA(hsa_dim3_t) *range;
        WAVETAP_HSA(hsa_agent_t) copy_agent;
        WAVETAP_HSA(hsa_amd_copy_direction_t) dir;
        uint32_t num_dep_signals;
        const WAVETAP_HSA(hsa_signal_t) *dep_signals;
        WAVETAP_HSA(hsa_signal_t) completion_signal;
    } hsa_amd_memory_async_copy_rect;
    struct {
        hsa_amd_runtime_queue_notifier callback;
        void *user_data;
    } hsa_amd_runtime_queue_create_register;
    struct {
        void *host_ptr;
        size_t size;
        WAVETAP_HSA(hsa_agent_t) *agents;
        int num_agent;
        WAVETAP_HSA(hsa_amd_memory_pool_t) pool;
        uint32_t flags;
        void **agent_ptr;
    } hsa_amd_memory_lock_to_pool;
    struct {
        void *ptr;
        WAVETAP_HSA(hsa_amd_deallocation_callback_t) callback;
        void *user_data;
    } hsa_amd_register_deallocation_callback;
    struct {
        void *ptr;
        WAVETAP_HSA(hsa_amd_deallocation_callback_t) callback;
    } hsa_amd_deregister_deallocation_callback;
    struct {
        WAVETAP_HSA(hsa_signal_t) signal;
        volatile WAVETAP_HSA(hsa_signal_value_t) **value_ptr;
    } hsa_amd_signal_value_pointer;
    struct {
        void *ptr;
        size_t size;
        WAVETAP_HSA(hsa_amd_svm_attribute_pair_t) *attribute_list;
        size_t attribute_count;
    } hsa_amd_svm_attributes_set;
    struct {
        void *ptr;
        size_t size;
        WAVETAP_HSA(hsa_amd_svm_attribute_pair_t) *attribute_list;
        size_t attribute_count;
    } hsa_amd_svm_attributes_get;
    struct {
        void *ptr;
        size_t size;
        WAVETAP_HSA(hsa_agent_t) agent;
        uint32_t num_dep_signals;
        const WAVETAP_HSA(hsa_signal_t) *dep_signals;
        WAVETAP_HSA(hsa_signal_t) completion_signal;
    } hsa_amd_svm_prefetch_async;
    struct {
        WAVETAP_HSA(hsa_agent_t) preferred_agent;
    } hsa_amd_spm_acquire;
    struct {
        WAVETAP_HSA(hsa_agent_t) preferred_agent;
    } hsa_amd_spm_release;
    struct {
        WAVETAP_HSA(hsa_agent_t) preferred_agent;
        size_t size_in_bytes;
        uint32_t *timeout;
        uint32_t *size_copied;
        void *dest;
        bool *is_data_loss;
    } hsa_amd_spm_set_dest_buffer;
    struct {
        const WAVETAP_HSA(hsa_queue_t) *queue;
        uint32_t num_cu_mask_count;
        uint32_t *cu_mask;
    } hsa_amd_queue_cu_get_mask;
    struct {
        const void *ptr;
        size_t size;
        int *dmabuf;
        uint64_t *offset;
    } hsa_amd_portable_export_dmabuf;
    struct {
        int dmabuf;
    } hsa_amd_portable_close_dmabuf;
    struct {
        void **ptr;
        size_t size;
        uint64_t address;
        uint64_t flags;
    } hsa_amd_vmem_address_reserve;
    struct {
        void *ptr;
        size_t size;
    } hsa_amd_vmem_address_free;
    struct {
        WAVETAP_HSA(hsa_amd_memory_pool_t) pool;
        size_t size;
        WAVETAP_HSA_RECENT(hsa_amd_memory_type_t) type;
        uint64_t flags;
        WAVETAP_HSA_RECENT(hsa_amd_vmem_alloc_handle_t) *memory_handle;
    } hsa_amd_vmem_handle_create;
    struct {
        WAVETAP_HSA_RECENT(hsa_amd_vmem_alloc_handle_t) memory_handle;
    } hsa_amd_vmem_handle_release;
    struct {
        void *va;
        size_t size;
        size_t in_offset;
        WAVETAP_HSA_RECENT(hsa_amd_vmem_alloc_handle_t) memory_handle;
        uint64_t flags;
    } hsa_amd_vmem_map;
    struct {
        void *va;
        size_t size;
    } hsa_amd_vmem_unmap;
    struct {
        void *va;
        size_t size;
        const WAVETAP_HSA_RECENT(hsa_amd_memory_access_desc_t) *desc;
        size_t desc_cnt;
    } hsa_amd_vmem_set_access;
    struct {
        void *va;
        WAVETAP_HSA(hsa_access_permission_t) *perms;
        WAVETAP_HSA(hsa_agent_t) agent_handle;
    } hsa_amd_vmem_get_access;
    struct {
        int *dmabuf_fd;
        WAVETAP_HSA_RECENT(hsa_amd_vmem_alloc_handle_t) handle;
        uint64_t flags;
    } hsa_amd_vmem_export_shareable_handle;
    struct {
        int dmabuf_fd;
        WAVETAP_HSA_RECENT(hsa_amd_vmem_alloc_handle_t) *handle;
    } hsa_amd_vmem_import_shareable_handle;
    struct {
        WAVETAP_HSA_RECENT(hsa_amd_vmem_alloc_handle_t) *handle;
        void *addr;
    } hsa_amd_vmem_retain_alloc_handle;
    struct {
        WAVETAP_HSA_RECENT(hsa_amd_vmem_alloc_handle_t) alloc_handle;
        WAVETAP_HSA(hsa_amd_memory_pool_t) *pool;
        WAVETAP_HSA_RECENT(hsa_amd_memory_type_t) *type;
    } hsa_amd_vmem_get_alloc_properties_from_handle;
#if !defined(HSA_AMD_EXT_API_TABLE_STEP_VERSION) || HSA_AMD_EXT_API_TABLE_STEP_VERSION >= 1
    struct {
        WAVETAP_HSA(hsa_agent_t) agent;
        size_t threshold;
    } hsa_amd_agent_set_async_scratch_limit;
#endif
#if !defined(HSA_AMD_EXT_API_TABLE_STEP_VERSION) || HSA_AMD_EXT_API_TABLE_STEP_VERSION >= 2
    struct {
        WAVETAP_HSA(hsa_queue_t) *queue;
        WAVETAP_HSA_RECENT(hsa_queue_info_attribute_t) attribute;
        void *value;
    } hsa_amd_queue_get_info;
#endif
#if !defined(HSA_AMD_EXT_API_TABLE_STEP_VERSION) || HSA_AMD_EXT_API_TABLE_STEP_VERSION >= 3
    struct {
        void **ptr;
        size_t size;
        uint64_t address;
        uint64_t alignment;
        uint64_t flags;
    } hsa_amd_vmem_address_reserve_align;
#endif
#if !defined(HSA_AMD_EXT_API_TABLE_STEP_VERSION) || HSA_AMD_EXT_API_TABLE_STEP_VERSION >= 4
    struct {
        uint8_t *flags;
        void *file;
    } hsa_amd_enable_logging;
#endif
#if !defined(HSA_AMD_EXT_API_TABLE_STEP_VERSION) || HSA_AMD_EXT_API_TABLE_STEP_VERSION >= 5
    struct {
        uint32_t signal_count;
        WAVETAP_HSA(hsa_signal_t) *signals;
        WAVETAP_HSA(hsa_signal_condition_t) *conds;
        WAVETAP_HSA(hsa_signal_value_t) *values;
        uint64_t timeout_hint;
        WAVETAP_HSA(hsa_wait_state_t) wait_hint;
        WAVETAP_HSA(hsa_signal_value_t) *satisfying_values;
    } hsa_amd_signal_wait_all;
#endif
#if !defined(HSA_AMD_EXT_API_TABLE_STEP_VERSION) || HSA_AMD_EXT_API_TABLE_STEP_VERSION >= 6
    struct {
        WAVETAP_HSA(hsa_agent_t) dst_agent;
        WAVETAP_HSA(hsa_agent_t) src_agent;
        uint32_t *recommended_ids_mask;
    } hsa_amd_memory_get_preferred_copy_engine;
#endif
#if !defined(HSA_AMD_EXT_API_TABLE_STEP_VERSION) || HSA_AMD_EXT_API_TABLE_STEP_VERSION >= 7
    struct {
        const void *ptr;
        size_t size;
        int *dmabuf;
        uint64_t *offset;
        uint64_t flags;
    } hsa_amd_portable_export_dmabuf_v2;
#endif
#if !defined(HSA_AMD_EXT_API_TABLE_STEP_VERSION) || HSA_AMD_EXT_API_TABLE_STEP_VERSION >= 8
    struct {
        WAVETAP_HSA_RECENT(hsa_amd_ais_file_handle_t) handle;
        void *devicePtr;
        uint64_t size;
        int64_t file_offset;
        uint64_t *size_copied;
        int32_t *status;
    } hsa_amd_ais_file_write;
    struct {
        WAVETAP_HSA_RECENT(hsa_amd_ais_file_handle_t) handle;
        void *devicePtr;
        uint64_t size;
        int64_t file_offset;
        uint64_t *size_copied;
        int32_t *status;
    } hsa_amd_ais_file_read;
#endif
    struct {
        WAVETAP_HSA(hsa_agent_t) agent;
        WAVETAP_HSA(hsa_ext_image_geometry_t) geometry;
        const WAVETAP_HSA(hsa_ext_image_format_t) *image_format;
        uint32_t *capability_mask;
    } hsa_ext_image_get_capability;
    struct {
        WAVETAP_HSA(hsa_agent_t) agent;
        const WAVETAP_HSA(hsa_ext_image_descriptor_t) *image_descriptor;
        WAVETAP_HSA(hsa_access_permission_t) access_permission;
        WAVETAP_HSA(hsa_ext_image_data_info_t) *image_data_info;
    } hsa_ext_image_data_get_info;
    struct {
        WAVETAP_HSA(hsa_agent_t) agent;
        const WAVETAP_HSA(hsa_ext_image_descriptor_t) *image_descriptor;
        const void *image_data;
        WAVETAP_HSA(hsa_access_permission_t) access_permission;
        WAVETAP_HSA(hsa_ext_image_t) *image;
    } hsa_ext_image_create;
    struct {
        WAVETAP_HSA(hsa_agent_t) agent;
        const void *src_memory;
        size_t src_row_pitch;
        size_t src_slice_pitch;
        WAVETAP_HSA(hsa_ext_image_t) dst_image;
        const WAVETAP_HSA(hsa_ext_image_region_t) *image_region;
    } hsa_ext_image_import;
    struct {
        WAVETAP_HSA(hsa_agent_t) agent;
        WAVETAP_HSA(hsa_ext_image_t) src_image;
        void *dst_memory;
        size_t dst_row_pitch;
        size_t dst_slice_pitch;
        const WAVETAP_HSA(hsa_ext_image_region_t) *image_region;
    } hsa_ext_image_export;
    struct {
        WAVETAP_HSA(hsa_agent_t) agent;
        WAVETAP_HSA(hsa_ext_image_t) src_image;
        const WAVETAP_HSA(hsa_dim3_t) *src_offset;
        WAVETAP_HSA(hsa_ext_image_t) dst_image;
        const WAVETAP_HSA(hsa_dim3_t) *dst_offset;
        const WAVETAP_HSA(hsa_dim3_t) *range;
    } hsa_ext_image_copy;
    struct {
        WAVETAP_HSA(hsa_agent_t) agent;
        WAVETAP_HSA(hsa_ext_image_t) image;
        const void *data;
        const WAVETAP_HSA(hsa_ext_image_region_t) *image_region;
    } hsa_ext_image_clear;
    struct {
        WAVETAP_HSA(hsa_agent_t) agent;
        WAVETAP_HSA(hsa_ext_image_t) image;
    } hsa_ext_image_destroy;
    struct {
        WAVETAP_HSA(hsa_agent_t) agent;
        const WAVETAP_HSA(hsa_ext_sampler_descriptor_t) *sampler_descriptor;
        WAVETAP_HSA(hsa_ext_sampler_t) *sampler;
    } hsa_ext_sampler_create;
    struct {
        WAVETAP_HSA(hsa_agent_t) agent;
        WAVETAP_HSA(hsa_ext_sampler_t) sampler;
    } hsa_ext_sampler_destroy;
    struct {
        WAVETAP_HSA(hsa_agent_t) agent;
        WAVETAP_HSA(hsa_ext_image_geometry_t) geometry;
        const WAVETAP_HSA(hsa_ext_image_format_t) *image_format;
        WAVETAP_HSA(hsa_ext_image_data_layout_t) image_data_layout;
        uint32_t *capability_mask;
    } hsa_ext_image_get_capability_with_layout;
    struct {
        WAVETAP_HSA(hsa_agent_t) agent;
        const WAVETAP_HSA(hsa_ext_image_descriptor_t) *image_descriptor;
        WAVETAP_HSA(hsa_access_permission_t) access_permission;
        WAVETAP_HSA(hsa_ext_image_data_layout_t) image_data_layout;
        size_t image_data_row_pitch;
        size_t image_data_slice_pitch;
        WAVETAP_HSA(hsa_ext_image_data_info_t) *image_data_info;
    } hsa_ext_image_data_get_info_with_layout;
    struct {
        WAVETAP_HSA(hsa_agent_t) agent;
        const WAVETAP_HSA(hsa_ext_image_descriptor_t) *image_descriptor;
        const void *image_data;
        WAVETAP_HSA(hsa_access_permission_t) access_permission;
        WAVETAP_HSA(hsa_ext_image_data_layout_t) image_data_layout;
        size_t image_data_row_pitch;
        size_t image_data_slice_pitch;
        WAVETAP_HSA(hsa_ext_image_t) *image;
    } hsa_ext_image_create_with_layout;
    struct {
        WAVETAP_HSA(hsa_machine_model_t) machine_model;
        WAVETAP_HSA(hsa_profile_t) profile;
        WAVETAP_HSA(hsa_default_float_rounding_mode_t) default_float_rounding_mode;
        const char *options;
        WAVETAP_HSA(hsa_ext_program_t) *program;
    } hsa_ext_program_create;
    struct {
        WAVETAP_HSA(hsa_ext_program_t) program;
    } hsa_ext_program_destroy;
    struct {
        WAVETAP_HSA(hsa_ext_program_t) program;
        WAVETAP_HSA(hsa_ext_module_t) module;
    } hsa_ext_program_add_module;
    struct {
        WAVETAP_HSA(hsa_ext_program_t) program;
        hsa_ext_program_iterate_modules_cb_t callback;
        void *data;
    } hsa_ext_program_iterate_modules;
    struct {
        WAVETAP_HSA(hsa_ext_program_t) program;
        WAVETAP_HSA(hsa_ext_program_info_t) attribute;
        void *value;
    } hsa_ext_program_get_info;
    struct {
        WAVETAP_HSA(hsa_ext_program_t) program;
        WAVETAP_HSA(hsa_isa_t) isa;
        int32_t call_convention;
        WAVETAP_HSA(hsa_ext_control_directives_t) control_directives;
        const char *options;
        WAVETAP_HSA(hsa_code_object_type_t) code_object_type;
        WAVETAP_HSA(hsa_code_object_t) *code_object;
    } hsa_ext_program_finalize;
    uint64_t wavetap_words[24]; ///< Keeps the size with a runtime's older headers.
} rocprofiler_hsa_api_args_t;

#ifdef __cplusplus
}
#endif
