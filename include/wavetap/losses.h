// Generated from wavetap's crates/abi/api by `cargo run -p wavetap-abi-gen`. Do not edit.
//
// An extension of wavetap's to the SDK: what it could not record.

#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <rocprofiler-sdk/fwd.h>

#ifdef __cplusplus
extern "C" {
#endif

/// Running totals for the whole process. They are final when a tool's finaliser runs at exit.
typedef struct wavetap_losses_t {
    uint64_t size; ///< The caller sets this to the size of the struct.
    uint64_t unfinished_dispatches; ///< Still in flight at exit, or when their queue was destroyed.
    uint64_t untimed_dispatches; ///< Recorded with a start and an end of 0.
    uint64_t untraced_dispatches; ///< Submitted without a record.
    uint64_t untraced_queues; ///< Queues whose dispatches could not be watched.
    uint64_t dropped_records; ///< Records that did not fit their buffer.
} wavetap_losses_t;

/// Fills in the totals.
__attribute__((visibility("default")))
rocprofiler_status_t wavetap_query_losses(wavetap_losses_t *losses);

#ifdef __cplusplus
}
#endif
