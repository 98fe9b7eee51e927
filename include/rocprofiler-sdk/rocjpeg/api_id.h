// Generated from wavetap's crates/abi/api by `cargo run -p wavetap-abi-gen`. Do not edit.
//
// The operation ids of rocJPEG calls.

#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef enum rocprofiler_rocjpeg_api_id_t {
    ROCPROFILER_ROCJPEG_API_ID_NONE = -1,
    ROCPROFILER_ROCJPEG_API_ID_rocJpegStreamCreate = 0,
    ROCPROFILER_ROCJPEG_API_ID_rocJpegStreamParse = 1,
    ROCPROFILER_ROCJPEG_API_ID_rocJpegStreamDestroy = 2,
    ROCPROFILER_ROCJPEG_API_ID_rocJpegCreate = 3,
    ROCPROFILER_ROCJPEG_API_ID_rocJpegDestroy = 4,
    ROCPROFILER_ROCJPEG_API_ID_rocJpegGetImageInfo = 5,
    ROCPROFILER_ROCJPEG_API_ID_rocJpegDecode = 6,
    ROCPROFILER_ROCJPEG_API_ID_rocJpegDecodeBatched = 7,
    ROCPROFILER_ROCJPEG_API_ID_rocJpegGetErrorName = 8,
    ROCPROFILER_ROCJPEG_API_ID_LAST = 9,
} rocprofiler_rocjpeg_api_id_t;

#ifdef __cplusplus
}
#endif
