// Generated from wavetap's crates/abi/api by `cargo run -p wavetap-abi-gen`. Do not edit.
//
// The operation ids of the HIP calls that the compiler emits.

#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef enum rocprofiler_hip_compiler_api_id_t {
    ROCPROFILER_HIP_COMPILER_API_ID_NONE = -1,
    ROCPROFILER_HIP_COMPILER_API_ID___hipPopCallConfiguration = 0,
    ROCPROFILER_HIP_COMPILER_API_ID___hipPushCallConfiguration = 1,
    ROCPROFILER_HIP_COMPILER_API_ID___hipRegisterFatBinary = 2,
    ROCPROFILER_HIP_COMPILER_API_ID___hipRegisterFunction = 3,
    ROCPROFILER_HIP_COMPILER_API_ID___hipRegisterManagedVar = 4,
    ROCPROFILER_HIP_COMPILER_API_ID___hipRegisterSurface = 5,
    ROCPROFILER_HIP_COMPILER_API_ID___hipRegisterTexture = 6,
    ROCPROFILER_HIP_COMPILER_API_ID___hipRegisterVar = 7,
    ROCPROFILER_HIP_COMPILER_API_ID___hipUnregisterFatBinary = 8,
    ROCPROFILER_HIP_COMPILER_API_ID_LAST = 9,
} rocprofiler_hip_compiler_api_id_t;

#ifdef __cplusplus
}
#endif
