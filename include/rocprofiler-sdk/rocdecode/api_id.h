// Generated from wavetap's crates/abi/api by `cargo run -p wavetap-abi-gen`. Do not edit.
//
// The operation ids of rocDecode calls.

#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef enum rocprofiler_rocdecode_api_id_t {
    ROCPROFILER_ROCDECODE_API_ID_NONE = -1,
    ROCPROFILER_ROCDECODE_API_ID_rocDecCreateVideoParser = 0,
    ROCPROFILER_ROCDECODE_API_ID_rocDecParseVideoData = 1,
    ROCPROFILER_ROCDECODE_API_ID_rocDecDestroyVideoParser = 2,
    ROCPROFILER_ROCDECODE_API_ID_rocDecCreateDecoder = 3,
    ROCPROFILER_ROCDECODE_API_ID_rocDecDestroyDecoder = 4,
    ROCPROFILER_ROCDECODE_API_ID_rocDecGetDecoderCaps = 5,
    ROCPROFILER_ROCDECODE_API_ID_rocDecDecodeFrame = 6,
    ROCPROFILER_ROCDECODE_API_ID_rocDecGetDecodeStatus = 7,
    ROCPROFILER_ROCDECODE_API_ID_rocDecReconfigureDecoder = 8,
    ROCPROFILER_ROCDECODE_API_ID_rocDecGetVideoFrame = 9,
    ROCPROFILER_ROCDECODE_API_ID_rocDecGetErrorName = 10,
    ROCPROFILER_ROCDECODE_API_ID_rocDecCreateBitstreamReader = 11,
    ROCPROFILER_ROCDECODE_API_ID_rocDecGetBitstreamCodecType = 12,
    ROCPROFILER_ROCDECODE_API_ID_rocDecGetBitstreamBitDepth = 13,
    ROCPROFILER_ROCDECODE_API_ID_rocDecGetBitstreamPicData = 14,
    ROCPROFILER_ROCDECODE_API_ID_rocDecDestroyBitstreamReader = 15,
    ROCPROFILER_ROCDECODE_API_ID_LAST = 16,
} rocprofiler_rocdecode_api_id_t;

#ifdef __cplusplus
}
#endif
