// Generated from wavetap's crates/abi/api by `cargo run -p wavetap-abi-gen`. Do not edit.
//
// What a traced program may itself tell roctracer.

#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include "ext/prof_protocol.h"
#include "roctracer.h"

#ifdef __cplusplus
extern "C" {
#endif

typedef enum activity_ext_op_t {
    ACTIVITY_EXT_OP_MARK = 0,
    ACTIVITY_EXT_OP_EXTERN_ID = 1,
} activity_ext_op_t;

typedef void (*roctracer_start_cb_t)(void);
typedef void (*roctracer_stop_cb_t)(void);

/// What to call when `roctracer_start` or `roctracer_stop` changes the state. Either may be null.
typedef struct roctracer_ext_properties_t {
    roctracer_start_cb_t start_cb;
    roctracer_stop_cb_t stop_cb;
} roctracer_ext_properties_t;

/// Undoes `roctracer_stop`.
__attribute__((visibility("default")))
void roctracer_start(void);

/// Silences every domain but `ROCTX`.
__attribute__((visibility("default")))
void roctracer_stop(void);

/// Until the matching pop, an `EXT_API` record with `id` precedes the record of each call of this thread.
__attribute__((visibility("default")))
roctracer_status_t roctracer_activity_push_external_correlation_id(activity_correlation_id_t id);

/// `last_id` may be null.
__attribute__((visibility("default")))
roctracer_status_t roctracer_activity_pop_external_correlation_id(activity_correlation_id_t *last_id);

#ifdef __cplusplus
}
#endif
