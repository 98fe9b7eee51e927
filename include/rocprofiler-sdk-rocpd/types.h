// Generated from wavetap's crates/abi/api by `cargo run -p wavetap-abi-gen`. Do not edit.
//
// The types that rocpd shares.

#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <rocprofiler-sdk-rocpd/defines.h>
#include <rocprofiler-sdk-rocpd/version.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef enum rocpd_status_t {
    ROCPD_STATUS_SUCCESS = 0,
    ROCPD_STATUS_ERROR = 1,
    ROCPD_STATUS_ERROR_INVALID_ARGUMENT = 2,
    ROCPD_STATUS_ERROR_SQL_ERROR = 3,
    ROCPD_STATUS_ERROR_SQL_INVALID_ENGINE = 4,
    ROCPD_STATUS_ERROR_SQL_INVALID_SCHEMA_KIND = 5,
    ROCPD_STATUS_ERROR_SQL_SCHEMA_NOT_FOUND = 6,
    ROCPD_STATUS_ERROR_SQL_SCHEMA_PERMISSION_DENIED = 7,
    ROCPD_STATUS_LAST = 8,
} rocpd_status_t;

typedef struct rocpd_version_triplet_t {
    uint32_t major;
    uint32_t minor;
    uint32_t patch;
} rocpd_version_triplet_t;

#ifdef __cplusplus
}
#endif
