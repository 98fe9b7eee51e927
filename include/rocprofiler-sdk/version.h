// Generated from wavetap's crates/abi/api by `cargo run -p wavetap-abi-gen`. Do not edit.
//
// The version of the rocprofiler-sdk interface that wavetap implements.

#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

#define ROCPROFILER_IS_ROCPROFILER_SDK 1
#define ROCPROFILER_SDK_VERSION_MAJOR 1
#define ROCPROFILER_SDK_VERSION_MINOR 2
#define ROCPROFILER_SDK_VERSION_PATCH 1
#define ROCPROFILER_SDK_SOVERSION 1
#define ROCPROFILER_SDK_VERSION 10201
#define ROCPROFILER_VERSION_MAJOR 1
#define ROCPROFILER_VERSION_MINOR 2
#define ROCPROFILER_VERSION_PATCH 1
#define ROCPROFILER_SOVERSION 1
#define ROCPROFILER_VERSION 10201
#define ROCPROFILER_VERSION_STRING "1.2.1"

#ifdef __cplusplus
}
#endif
