// Generated from wavetap's crates/abi/api by `cargo run -p wavetap-abi-gen`. Do not edit.
//
// The version and status queries of rocpd.

#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <rocprofiler-sdk-rocpd/defines.h>
#include <rocprofiler-sdk-rocpd/types.h>
#include <rocprofiler-sdk-rocpd/version.h>

#ifdef __cplusplus
extern "C" {
#endif

__attribute__((visibility("default")))
rocpd_status_t rocpd_get_version(uint32_t *major, uint32_t *minor, uint32_t *patch);

__attribute__((visibility("default")))
rocpd_status_t rocpd_get_version_triplet(rocpd_version_triplet_t *info);

__attribute__((visibility("default")))
const char *rocpd_get_status_name(rocpd_status_t status);

__attribute__((visibility("default")))
const char *rocpd_get_status_string(rocpd_status_t status);

#ifdef __cplusplus
}
#endif
