// Generated from wavetap's crates/abi/api by `cargo run -p wavetap-abi-gen`. Do not edit.
//
// Counter definitions that a tool supplies. wavetap declares this interface so that tools build; it collects
// no such data.

#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <rocprofiler-sdk/fwd.h>

#ifdef __cplusplus
extern "C" {
#endif

__attribute__((visibility("default")))
rocprofiler_status_t rocprofiler_load_counter_definition(
    const char *yaml,
    size_t size,
    rocprofiler_counter_flag_t flags);

#ifdef __cplusplus
}
#endif
