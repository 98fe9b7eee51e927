// Generated from wavetap's crates/abi/api by `cargo run -p wavetap-abi-gen`. Do not edit.
//
// Macros of the roctx interface.

#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

#define ROCTX_PUBLIC_API __attribute__((visibility("default")))

#ifdef __cplusplus
}
#endif
