// Generated from wavetap's crates/abi/api by `cargo run -p wavetap-abi-gen`. Do not edit.
//
// The versions of HSA's tables, where its headers state them.

#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <wavetap/foreign/hsa_recent.h>

#ifdef __cplusplus
extern "C" {
#endif

/// Existing tools count on getting this header from here.
#include <string.h>

#ifdef __cplusplus
}
#endif
