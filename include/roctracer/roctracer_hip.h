// Generated from wavetap's crates/abi/api by `cargo run -p wavetap-abi-gen`. Do not edit.
//
// The operations of the domains `HIP_API` and `HIP_OPS`. `hip_api_id_t` and `hip_api_data_t` are HIP's own.

#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include "hip_ostream_ops.h"
#include "roctracer.h"

#ifdef __cplusplus
extern "C" {
#endif

typedef enum hip_op_id_t {
    HIP_OP_ID_DISPATCH = 0,
    HIP_OP_ID_COPY = 1,
    HIP_OP_ID_BARRIER = 2,
    HIP_OP_ID_NUMBER = 3,
} hip_op_id_t;

#ifdef __cplusplus
}
#endif
