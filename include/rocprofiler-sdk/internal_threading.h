// Generated from wavetap's crates/abi/api by `cargo run -p wavetap-abi-gen`. Do not edit.
//
// The threads that deliver buffers.

#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <rocprofiler-sdk/fwd.h>

#ifdef __cplusplus
extern "C" {
#endif

/// A thread that delivers buffers.
typedef struct rocprofiler_callback_thread_t {
    uint64_t handle;
} rocprofiler_callback_thread_t;

typedef void (*rocprofiler_internal_thread_library_cb_t)(rocprofiler_runtime_library_t library, void *data);

/// Brackets each creation of a thread by the libraries in `libs`, a set of `rocprofiler_runtime_library_t`
/// bits.
__attribute__((visibility("default")))
rocprofiler_status_t rocprofiler_at_internal_thread_create(
    rocprofiler_internal_thread_library_cb_t precreate,
    rocprofiler_internal_thread_library_cb_t postcreate,
    int libs,
    void *data);

/// Makes another thread for delivering buffers.
__attribute__((visibility("default")))
rocprofiler_status_t rocprofiler_create_callback_thread(rocprofiler_callback_thread_t *cb_thread_id);

/// Has that thread deliver the buffer.
__attribute__((visibility("default")))
rocprofiler_status_t rocprofiler_assign_callback_thread(
    rocprofiler_buffer_id_t buffer_id,
    rocprofiler_callback_thread_t cb_thread_id);

#ifdef __cplusplus
}
#endif
