// Generated from wavetap's crates/abi/api by `cargo run -p wavetap-abi-gen`. Do not edit.
//
// The version of the rocpd interface.

#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

#define ROCPD_IS_ROCPROFILER_SDK 1
#define ROCPD_VERSION_MAJOR 1
#define ROCPD_VERSION_MINOR 0
#define ROCPD_VERSION_PATCH 0
#define ROCPD_SOVERSION 10000
#define ROCPD_VERSION 10000

#ifdef __cplusplus
}
#endif
