// Generated from wavetap's crates/abi/api by `cargo run -p wavetap-abi-gen`. Do not edit.
//
// The arguments and results of rocJPEG calls.

#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <wavetap/foreign/rocjpeg.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef struct rocprofiler_rocjpeg_api_no_args {
    char empty;
} rocprofiler_rocjpeg_api_no_args;

typedef union rocprofiler_rocjpeg_api_retval_t {
    int32_t rocJpegStatus_retval;
    const char *const_charp_retval;
} rocprofiler_rocjpeg_api_retval_t;

typedef union rocprofiler_rocjpeg_api_args_t {
    struct {
        WAVETAP_ROCJPEG(RocJpegStreamHandle) *jpeg_stream_handle;
    } rocJpegStreamCreate;
    struct {
        const unsigned char *data;
        size_t length;
        WAVETAP_ROCJPEG(RocJpegStreamHandle) jpeg_stream_handle;
    } rocJpegStreamParse;
    struct {
        WAVETAP_ROCJPEG(RocJpegStreamHandle) jpeg_stream_handle;
    } rocJpegStreamDestroy;
    struct {
        WAVETAP_ROCJPEG(RocJpegBackend) backend;
        int device_id;
        WAVETAP_ROCJPEG(RocJpegHandle) *handle;
    } rocJpegCreate;
    struct {
        WAVETAP_ROCJPEG(RocJpegHandle) handle;
    } rocJpegDestroy;
    struct {
        WAVETAP_ROCJPEG(RocJpegHandle) handle;
        WAVETAP_ROCJPEG(RocJpegStreamHandle) jpeg_stream_handle;
        uint8_t *num_components;
        WAVETAP_ROCJPEG(RocJpegChromaSubsampling) *subsampling;
        uint32_t *widths;
        uint32_t *heights;
    } rocJpegGetImageInfo;
    struct {
        WAVETAP_ROCJPEG(RocJpegHandle) handle;
        WAVETAP_ROCJPEG(RocJpegStreamHandle) jpeg_stream_handle;
        const WAVETAP_ROCJPEG(RocJpegDecodeParams) *decode_params;
        WAVETAP_ROCJPEG(RocJpegImage) *destination;
    } rocJpegDecode;
    struct {
        WAVETAP_ROCJPEG(RocJpegHandle) handle;
        WAVETAP_ROCJPEG(RocJpegStreamHandle) *jpeg_stream_handles;
        int batch_size;
        const WAVETAP_ROCJPEG(RocJpegDecodeParams) *decode_params;
        WAVETAP_ROCJPEG(RocJpegImage) *destinations;
    } rocJpegDecodeBatched;
    struct {
        WAVETAP_ROCJPEG(RocJpegStatus) rocjpeg_status;
    } rocJpegGetErrorName;
    uint64_t wavetap_words[6]; ///< Keeps the size with a runtime's older headers.
} rocprofiler_rocjpeg_api_args_t;

#ifdef __cplusplus
}
#endif
