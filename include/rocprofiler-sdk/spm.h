// Generated from wavetap's crates/abi/api by `cargo run -p wavetap-abi-gen`. Do not edit.
//
// Streaming performance monitors. wavetap declares this interface so that tools build; it collects no such
// data.

#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <rocprofiler-sdk/fwd.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef struct rocprofiler_spm_record_t {
    rocprofiler_counter_record_t *counters;
    uint64_t counters_count;
} rocprofiler_spm_record_t;

__attribute__((visibility("default")))
rocprofiler_status_t rocprofiler_configure_spm_service(
    rocprofiler_context_id_t context_id,
    rocprofiler_buffer_id_t buffer_id,
    rocprofiler_counter_config_id_t counter_config,
    uint64_t interval);

#ifdef __cplusplus
}
#endif
