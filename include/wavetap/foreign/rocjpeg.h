// Generated from wavetap's crates/abi/api by `cargo run -p wavetap-abi-gen`. Do not edit.
//
// The types of rocJPEG that traced calls mention. They are declared here where its header is absent.

#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include "hip.h"

#if __has_include(<rocjpeg/rocjpeg.h>)
#include <rocjpeg/rocjpeg.h>
#define WAVETAP_ROCJPEG(name) name
#else
#define WAVETAP_ROCJPEG(name) name

typedef enum WAVETAP_ROCJPEG(RocJpegBackend) { wavetap_any_RocJpegBackend = INT32_MAX } WAVETAP_ROCJPEG(RocJpegBackend);
typedef enum WAVETAP_ROCJPEG(RocJpegChromaSubsampling) { wavetap_any_RocJpegChromaSubsampling = INT32_MAX } WAVETAP_ROCJPEG(RocJpegChromaSubsampling);
typedef void *WAVETAP_ROCJPEG(RocJpegHandle);
typedef void *WAVETAP_ROCJPEG(RocJpegStreamHandle);
typedef struct WAVETAP_ROCJPEG(RocJpegDecodeParams) WAVETAP_ROCJPEG(RocJpegDecodeParams);
typedef struct WAVETAP_ROCJPEG(RocJpegImage) WAVETAP_ROCJPEG(RocJpegImage);
typedef int32_t WAVETAP_ROCJPEG(RocJpegStatus);
#endif
