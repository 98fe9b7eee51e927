// Generated from wavetap's crates/abi/api by `cargo run -p wavetap-abi-gen`. Do not edit.
//
// Sets of hardware counters. wavetap declares this interface so that tools build; it collects no such data.

#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <rocprofiler-sdk/agent.h>
#include <rocprofiler-sdk/fwd.h>

#ifdef __cplusplus
extern "C" {
#endif

__attribute__((visibility("default")))
rocprofiler_status_t rocprofiler_create_counter_config(
    rocprofiler_agent_id_t agent_id,
    rocprofiler_counter_id_t *counters_list,
    size_t counters_count,
    rocprofiler_counter_config_id_t *config_id);

__attribute__((visibility("default")))
rocprofiler_status_t rocprofiler_destroy_counter_config(rocprofiler_counter_config_id_t config_id);

#ifdef __cplusplus
}
#endif
