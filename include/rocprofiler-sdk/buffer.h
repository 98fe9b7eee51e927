// Generated from wavetap's crates/abi/api by `cargo run -p wavetap-abi-gen`. Do not edit.
//
// Buffers collect records and hand them to a tool in batches.

#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <rocprofiler-sdk/fwd.h>

#ifdef __cplusplus
extern "C" {
#endif

/// Receives a batch of records, never an empty one. They are valid only during the call. `drop_count` is the
/// buffer's running total of dropped records.
typedef void (*rocprofiler_buffer_tracing_cb_t)(
    rocprofiler_context_id_t context,
    rocprofiler_buffer_id_t buffer_id,
    rocprofiler_record_header_t **headers,
    size_t num_headers,
    void *data,
    uint64_t drop_count);

/// Makes a buffer of `size` bytes, which is delivered whenever it holds `watermark` bytes. Call it from the
/// tool's initialiser.
__attribute__((visibility("default")))
rocprofiler_status_t rocprofiler_create_buffer(
    rocprofiler_context_id_t context,
    size_t size,
    size_t watermark,
    rocprofiler_buffer_policy_t policy,
    rocprofiler_buffer_tracing_cb_t callback,
    void *callback_data,
    rocprofiler_buffer_id_t *buffer_id);

/// Frees a buffer. Gives `ERROR_BUFFER_BUSY` during a flush.
__attribute__((visibility("default")))
rocprofiler_status_t rocprofiler_destroy_buffer(rocprofiler_buffer_id_t buffer_id);

/// Delivers what the buffer holds, and returns when that is done. It does not wait for the GPU.
__attribute__((visibility("default")))
rocprofiler_status_t rocprofiler_flush_buffer(rocprofiler_buffer_id_t buffer_id);

#ifdef __cplusplus
}
#endif
