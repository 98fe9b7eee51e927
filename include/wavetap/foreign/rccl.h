// Generated from wavetap's crates/abi/api by `cargo run -p wavetap-abi-gen`. Do not edit.
//
// The types of RCCL that traced calls mention. They are declared here where its headers are absent, and get
// the prefix `wavetap_` where its headers are too old.

#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include "hip.h"

#if __has_include(<rccl/amd_detail/api_trace.h>)
#include <rccl/rccl.h>
#include <rccl/amd_detail/api_trace.h>
#define WAVETAP_RCCL(name) name
#else
#if __has_include(<rccl/rccl.h>)
#define WAVETAP_RCCL(name) wavetap_##name
#else
#define WAVETAP_RCCL(name) name
#endif

typedef enum WAVETAP_RCCL(ncclDataType_t) { wavetap_any_ncclDataType_t = INT32_MAX } WAVETAP_RCCL(ncclDataType_t);
typedef enum WAVETAP_RCCL(ncclRedOp_t) { wavetap_any_ncclRedOp_t = INT32_MAX } WAVETAP_RCCL(ncclRedOp_t);
typedef enum WAVETAP_RCCL(ncclResult_t) { wavetap_any_ncclResult_t = INT32_MAX } WAVETAP_RCCL(ncclResult_t);
typedef enum WAVETAP_RCCL(ncclScalarResidence_t) { wavetap_any_ncclScalarResidence_t = INT32_MAX } WAVETAP_RCCL(ncclScalarResidence_t);
typedef void *WAVETAP_RCCL(ncclComm_t);
typedef void *WAVETAP_RCCL(ncclWindow_t);
typedef struct WAVETAP_RCCL(ncclComm) WAVETAP_RCCL(ncclComm);
typedef struct WAVETAP_RCCL(ncclConfig_t) WAVETAP_RCCL(ncclConfig_t);
typedef int32_t WAVETAP_RCCL(mscclAlgoHandle_t);

typedef struct WAVETAP_RCCL(ncclUniqueId) {
    char internal[128];
} WAVETAP_RCCL(ncclUniqueId);

#endif
