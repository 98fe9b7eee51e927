// Generated from wavetap's crates/abi/api by `cargo run -p wavetap-abi-gen`. Do not edit.
//
// The version of the rocprofiler-register interface that wavetap implements.

#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

#define ROCPROFILER_REGISTER_VERSION_MAJOR 0
#define ROCPROFILER_REGISTER_VERSION_MINOR 6
#define ROCPROFILER_REGISTER_VERSION_PATCH 0
#define ROCPROFILER_REGISTER_VERSION 600
#define ROCPROFILER_REGISTER_PUBLIC_API __attribute__((visibility("default")))

#ifdef __cplusplus
}
#endif
