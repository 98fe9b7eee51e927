// Generated from wavetap's crates/abi/api by `cargo run -p wavetap-abi-gen`. Do not edit.
//
// The operations of the domain `ROCTX`.

#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include "../rocprofiler-sdk-roctx/types.h"
#include "roctx.h"

#ifdef __cplusplus
extern "C" {
#endif

typedef enum roctx_api_id_t {
    ROCTX_API_ID_roctxMarkA = 0,
    ROCTX_API_ID_roctxRangePushA = 1,
    ROCTX_API_ID_roctxRangePop = 2,
    ROCTX_API_ID_roctxRangeStartA = 3,
    ROCTX_API_ID_roctxRangeStop = 4,
    ROCTX_API_ID_NUMBER = 5,
} roctx_api_id_t;

/// A pop and a stop have no message.
typedef struct roctx_api_data_s {
    union {
        __extension__ struct {
            const char *message;
            roctx_range_id_t id;
        };
        struct {
            const char *message;
        } roctxMarkA;
        struct {
            const char *message;
        } roctxRangePushA;
        struct {
            const char *message;
        } roctxRangePop;
        struct {
            const char *message;
            roctx_range_id_t id;
        } roctxRangeStartA;
        struct {
            const char *message;
            roctx_range_id_t id;
        } roctxRangeStop;
    } args;
} roctx_api_data_t;

#ifdef __cplusplus
}
#endif
