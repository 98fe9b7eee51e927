// Generated from wavetap's crates/abi/api by `cargo run -p wavetap-abi-gen`. Do not edit.
//
// The version of the roctx interface that wavetap implements.

#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

#define ROCTX_IS_ROCPROFILER_SDK 1
#define ROCTX_VERSION_MAJOR 1
#define ROCTX_VERSION_MINOR 2
#define ROCTX_VERSION_PATCH 1
#define ROCTX_SOVERSION 10000
#define ROCTX_VERSION 10201

#ifdef __cplusplus
}
#endif
