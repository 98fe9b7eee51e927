// Generated from wavetap's crates/abi/api by `cargo run -p wavetap-abi-gen`. Do not edit.
//
// Every service. A tool also includes `registration.h`.

#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <rocprofiler-sdk/agent.h>
#include <rocprofiler-sdk/buffer.h>
#include <rocprofiler-sdk/buffer_tracing.h>
#include <rocprofiler-sdk/callback_tracing.h>
#include <rocprofiler-sdk/context.h>
#include <rocprofiler-sdk/counter_config.h>
#include <rocprofiler-sdk/counters.h>
#include <rocprofiler-sdk/deprecated/counters.h>
#include <rocprofiler-sdk/deprecated/profile_config.h>
#include <rocprofiler-sdk/device_counting_service.h>
#include <rocprofiler-sdk/dispatch_counting_service.h>
#include <rocprofiler-sdk/ext_version.h>
#include <rocprofiler-sdk/external_correlation.h>
#include <rocprofiler-sdk/fwd.h>
#include <rocprofiler-sdk/intercept_table.h>
#include <rocprofiler-sdk/internal_threading.h>
#include <rocprofiler-sdk/pc_sampling.h>

#ifdef __cplusplus
extern "C" {
#endif

/// The version of the interface that the loaded library implements.
__attribute__((visibility("default")))
rocprofiler_status_t rocprofiler_get_version(uint32_t *major, uint32_t *minor, uint32_t *patch);

__attribute__((visibility("default")))
rocprofiler_status_t rocprofiler_get_version_triplet(rocprofiler_version_triplet_t *info);

/// The time now, on the clock of every record.
__attribute__((visibility("default")))
rocprofiler_status_t rocprofiler_get_timestamp(rocprofiler_timestamp_t *ts);

/// The calling thread's id, as records give it.
__attribute__((visibility("default")))
rocprofiler_status_t rocprofiler_get_thread_id(rocprofiler_thread_id_t *tid);

/// The C name of a status.
__attribute__((visibility("default")))
const char *rocprofiler_get_status_name(rocprofiler_status_t status);

/// A status in words.
__attribute__((visibility("default")))
const char *rocprofiler_get_status_string(rocprofiler_status_t status);

#ifdef __cplusplus
}
#endif
