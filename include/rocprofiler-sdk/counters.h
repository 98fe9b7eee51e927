// Generated from wavetap's crates/abi/api by `cargo run -p wavetap-abi-gen`. Do not edit.
//
// The catalogue of hardware counters. wavetap declares this interface so that tools build; it collects no
// such data.

#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <rocprofiler-sdk/agent.h>
#include <rocprofiler-sdk/fwd.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef struct rocprofiler_counter_info_v0_t {
    rocprofiler_counter_id_t id;
    const char *name;
    const char *description;
    const char *block;
    const char *expression;
    uint8_t is_constant : 1;
    uint8_t is_derived : 1;
} rocprofiler_counter_info_v0_t;

typedef struct rocprofiler_counter_dimension_info_t {
    uint64_t size;
    const char *dimension_name;
    size_t index;
} rocprofiler_counter_dimension_info_t;

typedef struct rocprofiler_counter_record_dimension_instance_info_t {
    uint64_t size;
    rocprofiler_counter_instance_id_t instance_id;
    uint64_t counter_id;
    uint64_t dimensions_count;
    const rocprofiler_counter_dimension_info_t **dimensions;
} rocprofiler_counter_record_dimension_instance_info_t;

typedef struct rocprofiler_counter_info_v1_t {
    uint64_t size;
    rocprofiler_counter_id_t id;
    const char *name;
    const char *description;
    const char *block;
    const char *expression;
    uint8_t is_constant : 1;
    uint8_t is_derived : 1;
    uint64_t dimensions_count;
    const rocprofiler_counter_record_dimension_info_t **dimensions;
    uint64_t dimensions_instances_count;
    const rocprofiler_counter_record_dimension_instance_info_t **dimensions_instances;
} rocprofiler_counter_info_v1_t;

typedef rocprofiler_status_t (*rocprofiler_available_counters_cb_t)(
    rocprofiler_agent_id_t agent_id,
    rocprofiler_counter_id_t *counters,
    size_t num_counters,
    void *user_data);

__attribute__((visibility("default")))
rocprofiler_status_t rocprofiler_query_record_counter_id(
    rocprofiler_counter_instance_id_t id,
    rocprofiler_counter_id_t *counter_id);

__attribute__((visibility("default")))
rocprofiler_status_t rocprofiler_query_record_dimension_position(
    rocprofiler_counter_instance_id_t id,
    rocprofiler_counter_dimension_id_t dim,
    size_t *pos);

__attribute__((visibility("default")))
rocprofiler_status_t rocprofiler_query_counter_info(
    rocprofiler_counter_id_t counter_id,
    rocprofiler_counter_info_version_id_t version,
    void *info);

__attribute__((visibility("default")))
rocprofiler_status_t rocprofiler_iterate_agent_supported_counters(
    rocprofiler_agent_id_t agent_id,
    rocprofiler_available_counters_cb_t cb,
    void *user_data);

__attribute__((visibility("default")))
rocprofiler_status_t rocprofiler_create_counter(
    const char *name,
    size_t name_len,
    const char *expr,
    size_t expr_len,
    const char *description,
    size_t description_len,
    rocprofiler_agent_id_t agent,
    rocprofiler_counter_id_t *counter_id);

#ifdef __cplusplus
}
#endif
