// Generated from wavetap's crates/abi/api by `cargo run -p wavetap-abi-gen`. Do not edit.
//
// The older roctx interface, of `libroctx64`.

#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include "../rocprofiler-sdk-roctx/types.h"

#ifdef __cplusplus
extern "C" {
#endif

#define ROCTX_VERSION_MAJOR 4
#define ROCTX_VERSION_MINOR 1

__attribute__((visibility("default")))
uint32_t roctx_version_major(void);

__attribute__((visibility("default")))
uint32_t roctx_version_minor(void);

/// Marks an instant.
__attribute__((visibility("default")))
void roctxMarkA(const char *message);

/// Opens a range on this thread, and returns the number of ranges that were open before.
__attribute__((visibility("default")))
int roctxRangePushA(const char *message);

/// Closes this thread's innermost range. Returns the number that stay open, or -1 if there was none.
__attribute__((visibility("default")))
int roctxRangePop(void);

/// Opens a range that any thread may stop.
__attribute__((visibility("default")))
roctx_range_id_t roctxRangeStartA(const char *message);

__attribute__((visibility("default")))
void roctxRangeStop(roctx_range_id_t id);

#define roctxMark(message) roctxMarkA(message)
#define roctxRangePush(message) roctxRangePushA(message)
#define roctxRangeStart(message) roctxRangeStartA(message)

#ifdef __cplusplus
}
#endif
