// Generated from wavetap's crates/abi/api by `cargo run -p wavetap-abi-gen`. Do not edit.
//
// Direct access to the runtimes' dispatch tables.

#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <rocprofiler-sdk/fwd.h>

#ifdef __cplusplus
extern "C" {
#endif

/// Receives a runtime's writable tables, with the SDK's own wrappers already in place.
typedef void (*rocprofiler_intercept_library_cb_t)(
    rocprofiler_intercept_table_t type,
    uint64_t lib_version,
    uint64_t lib_instance,
    void **tables,
    uint64_t num_tables,
    void *user_data);

__attribute__((visibility("default")))
rocprofiler_status_t rocprofiler_query_intercept_table_name(
    rocprofiler_intercept_table_t kind,
    const char **name,
    uint64_t *name_len);

/// Calls `callback` as each of the tables in `libs`, a set of `rocprofiler_intercept_table_t` bits, arrives.
__attribute__((visibility("default")))
rocprofiler_status_t rocprofiler_at_intercept_table_registration(
    rocprofiler_intercept_library_cb_t callback,
    int libs,
    void *data);

#ifdef __cplusplus
}
#endif
