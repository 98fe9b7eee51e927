// Generated from wavetap's crates/abi/api by `cargo run -p wavetap-abi-gen`. Do not edit.
//
// A context is a set of services that start and stop together.

#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <rocprofiler-sdk/fwd.h>

#ifdef __cplusplus
extern "C" {
#endif

#define ROCPROFILER_CONTEXT_NONE ROCPROFILER_HANDLE_LITERAL(rocprofiler_context_id_t, 0)

/// Makes a stopped context. `context_id->handle` must be 0. Call it from the tool's initialiser.
__attribute__((visibility("default")))
rocprofiler_status_t rocprofiler_create_context(rocprofiler_context_id_t *context_id);

/// Starts the context's services, from any thread. Starting a running context succeeds.
__attribute__((visibility("default")))
rocprofiler_status_t rocprofiler_start_context(rocprofiler_context_id_t context_id);

/// Stops the context's services. Gives `ERROR_CONTEXT_NOT_FOUND` if it isn't running.
__attribute__((visibility("default")))
rocprofiler_status_t rocprofiler_stop_context(rocprofiler_context_id_t context_id);

/// Sets `*status` to nonzero if the context is running.
__attribute__((visibility("default")))
rocprofiler_status_t rocprofiler_context_is_active(rocprofiler_context_id_t context_id, int *status);

/// Sets `*status` to nonzero if the context can be used.
__attribute__((visibility("default")))
rocprofiler_status_t rocprofiler_context_is_valid(rocprofiler_context_id_t context_id, int *status);

#ifdef __cplusplus
}
#endif
