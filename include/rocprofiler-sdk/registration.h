// Generated from wavetap's crates/abi/api by `cargo run -p wavetap-abi-gen`. Do not edit.
//
// How a tool is found, started and ended.

#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <rocprofiler-sdk/fwd.h>

#ifdef __cplusplus
extern "C" {
#endif

/// A tool. It may set `name` in `rocprofiler_configure`, and may keep the pointer.
typedef struct rocprofiler_client_id_t {
    size_t size;
    const char *name;
    const uint32_t handle;
} rocprofiler_client_id_t;

/// Ends a tool before the process does.
typedef void (*rocprofiler_client_finalize_t)(rocprofiler_client_id_t client_id);

/// The place to make contexts, buffers and services. It runs after every tool's `rocprofiler_configure`.
typedef int (*rocprofiler_tool_initialize_t)(rocprofiler_client_finalize_t finalize_func, void *tool_data);

/// Runs once, with the tool's contexts stopped. Flush the buffers here.
typedef void (*rocprofiler_tool_finalize_t)(void *tool_data);

/// What a tool returns to take part. The SDK copies it.
typedef struct rocprofiler_tool_configure_result_t {
    size_t size; ///< The size of this struct.
    rocprofiler_tool_initialize_t initialize;
    rocprofiler_tool_finalize_t finalize;
    void *tool_data;
} rocprofiler_tool_configure_result_t;

typedef rocprofiler_tool_configure_result_t *(*rocprofiler_configure_func_t)(
    uint32_t version,
    const char *runtime_version,
    uint32_t priority,
    rocprofiler_client_id_t *client_id);

/// Sets `*status` to 0 before the tools are initialised, to -1 during that, and to 1 after.
__attribute__((visibility("default")))
rocprofiler_status_t rocprofiler_is_initialized(int *status);

/// Sets `*status` to 0 before the tools are finalised, to -1 during that, and to 1 after.
__attribute__((visibility("default")))
rocprofiler_status_t rocprofiler_is_finalized(int *status);

/// Defined by each tool, not by the SDK. `version` is major * 10000 + minor * 100 + patch, and `priority` the
/// tool's position from 0. Return null to stay out.
__attribute__((visibility("default")))
rocprofiler_tool_configure_result_t *rocprofiler_configure(
    uint32_t version,
    const char *runtime_version,
    uint32_t priority,
    rocprofiler_client_id_t *client_id);

/// Starts the SDK now, with `configure_func` as a tool. Null starts only the tools that can be found.
__attribute__((visibility("default")))
rocprofiler_status_t rocprofiler_force_configure(rocprofiler_configure_func_t configure_func);

#ifdef __cplusplus
}
#endif
