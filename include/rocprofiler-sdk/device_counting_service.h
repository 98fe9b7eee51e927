// Generated from wavetap's crates/abi/api by `cargo run -p wavetap-abi-gen`. Do not edit.
//
// Hardware counters of a whole device. wavetap declares this interface so that tools build; it collects no
// such data.

#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <rocprofiler-sdk/fwd.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef rocprofiler_status_t (*rocprofiler_device_counting_agent_cb_t)(
    rocprofiler_context_id_t context_id,
    rocprofiler_counter_config_id_t config_id);

typedef rocprofiler_device_counting_agent_cb_t rocprofiler_agent_set_profile_callback_t;

typedef void (*rocprofiler_device_counting_service_cb_t)(
    rocprofiler_context_id_t context_id,
    rocprofiler_agent_id_t agent_id,
    rocprofiler_device_counting_agent_cb_t set_config,
    void *user_data);

__attribute__((visibility("default")))
rocprofiler_status_t rocprofiler_configure_device_counting_service(
    rocprofiler_context_id_t context_id,
    rocprofiler_buffer_id_t buffer_id,
    rocprofiler_agent_id_t agent_id,
    rocprofiler_device_counting_service_cb_t cb,
    void *user_data);

__attribute__((visibility("default")))
rocprofiler_status_t rocprofiler_sample_device_counting_service(
    rocprofiler_context_id_t context_id,
    rocprofiler_user_data_t user_data,
    rocprofiler_counter_flag_t flags,
    rocprofiler_counter_record_t *output_records,
    size_t *rec_count);

#ifdef __cplusplus
}
#endif
