// Generated from wavetap's crates/abi/api by `cargo run -p wavetap-abi-gen`. Do not edit.
//
// Macros of the rocpd interface.

#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

#define ROCPD_PUBLIC_API __attribute__((visibility("default")))
#define ROCPD_API

#ifdef __cplusplus
}
#endif
