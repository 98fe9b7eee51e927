// Generated from wavetap's crates/abi/api by `cargo run -p wavetap-abi-gen`. Do not edit.
//
// The older names of the functions in `counter_config.h`.

#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <rocprofiler-sdk/counter_config.h>

#ifdef __cplusplus
extern "C" {
#endif

static inline rocprofiler_status_t rocprofiler_create_profile_config(
    rocprofiler_agent_id_t agent_id, rocprofiler_counter_id_t *counters_list, size_t counters_count,
    rocprofiler_profile_config_id_t *config_id) {
    return rocprofiler_create_counter_config(agent_id, counters_list, counters_count, config_id);
}

static inline rocprofiler_status_t rocprofiler_destroy_profile_config(rocprofiler_profile_config_id_t id) {
    return rocprofiler_destroy_counter_config(id);
}

#ifdef __cplusplus
}
#endif
