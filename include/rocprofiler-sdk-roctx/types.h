// Generated from wavetap's crates/abi/api by `cargo run -p wavetap-abi-gen`. Do not edit.
//
// The types of the roctx interface.

#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

/// A range that any thread may end.
typedef uint64_t roctx_range_id_t;

/// A kernel thread id.
typedef uint64_t roctx_thread_id_t;

typedef struct hsa_agent_s hsa_agent_s;
typedef struct ihipStream_t ihipStream_t;

#ifdef __cplusplus
}
#endif
