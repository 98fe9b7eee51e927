// Generated from wavetap's crates/abi/api by `cargo run -p wavetap-abi-gen`. Do not edit.
//
// The older way to ask for the dimensions of a counter. wavetap declares this interface so that tools build;
// it collects no such data.

#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <rocprofiler-sdk/agent.h>
#include <rocprofiler-sdk/fwd.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef rocprofiler_status_t (*rocprofiler_available_dimensions_cb_t)(
    rocprofiler_counter_id_t id,
    const rocprofiler_counter_record_dimension_info_t *dim_info,
    size_t num_dims,
    void *user_data);

__attribute__((visibility("default")))
rocprofiler_status_t rocprofiler_iterate_counter_dimensions(
    rocprofiler_counter_id_t id,
    rocprofiler_available_dimensions_cb_t info_cb,
    void *user_data);

__attribute__((visibility("default")))
rocprofiler_status_t rocprofiler_query_counter_instance_count(
    rocprofiler_agent_id_t agent_id,
    rocprofiler_counter_id_t counter_id,
    size_t *instance_count);

#ifdef __cplusplus
}
#endif
