// Generated from wavetap's crates/abi/api by `cargo run -p wavetap-abi-gen`. Do not edit.
//
// An extension of wavetap's to the SDK: how wrong a GPU's times may be.

#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <rocprofiler-sdk/fwd.h>

#ifdef __cplusplus
extern "C" {
#endif

/// Gives the error bound of a kernel dispatch or a memory copy: its true start and end are each within
/// `*error_ns` of those in its record. `end_timestamp` is the record's. Records that were collected
/// together share their widest bound. It may be called at any time, from any thread or callback.
/// The status is `ROCPROFILER_STATUS_ERROR_INVALID_ARGUMENT` for a time before the first record's end or
/// after the last one's, as for an untimed record.
__attribute__((visibility("default")))
rocprofiler_status_t wavetap_query_timestamp_error(rocprofiler_timestamp_t end_timestamp, uint64_t *error_ns);

#ifdef __cplusplus
}
#endif
