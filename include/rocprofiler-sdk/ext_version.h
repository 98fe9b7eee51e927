// Generated from wavetap's crates/abi/api by `cargo run -p wavetap-abi-gen`. Do not edit.
//
// The release of the HSA runtime whose tables are described.

#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

#define ROCPROFILER_HSA_RUNTIME_VERSION_MAJOR 1
#define ROCPROFILER_HSA_RUNTIME_VERSION_MINOR 18
#define ROCPROFILER_HSA_RUNTIME_VERSION 11800

#ifdef __cplusplus
}
#endif
