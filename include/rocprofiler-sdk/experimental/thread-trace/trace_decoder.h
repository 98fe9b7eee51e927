// Generated from wavetap's crates/abi/api by `cargo run -p wavetap-abi-gen`. Do not edit.
//
// Decoding of thread trace data.

#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <rocprofiler-sdk/experimental/thread-trace/trace_decoder_types.h>
#include <rocprofiler-sdk/fwd.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef struct rocprofiler_thread_trace_decoder_id_t {
    uint64_t handle;
} rocprofiler_thread_trace_decoder_id_t;

typedef void (*rocprofiler_thread_trace_decoder_callback_t)(
    rocprofiler_thread_trace_decoder_record_type_t record_type_id,
    void *trace_events,
    uint64_t trace_size,
    void *userdata);

__attribute__((visibility("default")))
rocprofiler_status_t rocprofiler_thread_trace_decoder_create(
    rocprofiler_thread_trace_decoder_id_t *handle,
    const char *path);

__attribute__((visibility("default")))
void rocprofiler_thread_trace_decoder_destroy(rocprofiler_thread_trace_decoder_id_t handle);

__attribute__((visibility("default")))
rocprofiler_status_t rocprofiler_thread_trace_decoder_codeobj_load(
    rocprofiler_thread_trace_decoder_id_t handle,
    uint64_t load_id,
    uint64_t load_addr,
    uint64_t load_size,
    const void *data,
    uint64_t size);

__attribute__((visibility("default")))
rocprofiler_status_t rocprofiler_thread_trace_decoder_codeobj_unload(
    rocprofiler_thread_trace_decoder_id_t handle,
    uint64_t load_id);

__attribute__((visibility("default")))
rocprofiler_status_t rocprofiler_trace_decode(
    rocprofiler_thread_trace_decoder_id_t handle,
    rocprofiler_thread_trace_decoder_callback_t callback,
    void *data,
    uint64_t size,
    void *userdata);

__attribute__((visibility("default")))
const char *rocprofiler_thread_trace_decoder_info_string(
    rocprofiler_thread_trace_decoder_id_t handle,
    rocprofiler_thread_trace_decoder_info_t info);

#ifdef __cplusplus
}
#endif
