// Generated from wavetap's crates/abi/api by `cargo run -p wavetap-abi-gen`. Do not edit.
//
// The arguments and results of rocDecode calls.

#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <wavetap/foreign/rocdecode.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef struct rocprofiler_rocdecode_api_no_args {
    char empty;
} rocprofiler_rocdecode_api_no_args;

typedef union rocprofiler_rocdecode_api_retval_t {
    uint64_t uint64_t_retval;
    int32_t rocDecStatus_retval;
    const char *const_charp_retval;
} rocprofiler_rocdecode_api_retval_t;

typedef union rocprofiler_rocdecode_api_args_t {
    struct {
        WAVETAP_ROCDECODE(RocdecVideoParser) *parser_handle;
        WAVETAP_ROCDECODE(RocdecParserParams) *params;
    } rocDecCreateVideoParser;
    struct {
        WAVETAP_ROCDECODE(RocdecVideoParser) parser_handle;
        WAVETAP_ROCDECODE(RocdecSourceDataPacket) *packet;
    } rocDecParseVideoData;
    struct {
        WAVETAP_ROCDECODE(RocdecVideoParser) parser_handle;
    } rocDecDestroyVideoParser;
    struct {
        WAVETAP_ROCDECODE(rocDecDecoderHandle) *decoder_handle;
        WAVETAP_ROCDECODE(RocDecoderCreateInfo) *decoder_create_info;
    } rocDecCreateDecoder;
    struct {
        WAVETAP_ROCDECODE(rocDecDecoderHandle) decoder_handle;
    } rocDecDestroyDecoder;
    struct {
        WAVETAP_ROCDECODE(RocdecDecodeCaps) *decode_caps;
    } rocDecGetDecoderCaps;
    struct {
        WAVETAP_ROCDECODE(rocDecDecoderHandle) decoder_handle;
        WAVETAP_ROCDECODE(RocdecPicParams) *pic_params;
    } rocDecDecodeFrame;
    struct {
        WAVETAP_ROCDECODE(rocDecDecoderHandle) decoder_handle;
        int pic_idx;
        WAVETAP_ROCDECODE(RocdecDecodeStatus) *decode_status;
    } rocDecGetDecodeStatus;
    struct {
        WAVETAP_ROCDECODE(rocDecDecoderHandle) decoder_handle;
        WAVETAP_ROCDECODE(RocdecReconfigureDecoderInfo) *reconfig_params;
    } rocDecReconfigureDecoder;
    struct {
        WAVETAP_ROCDECODE(rocDecDecoderHandle) decoder_handle;
        int pic_idx;
        void **dev_mem_ptr;
        uint32_t *horizontal_pitch;
        WAVETAP_ROCDECODE(RocdecProcParams) *vid_postproc_params;
    } rocDecGetVideoFrame;
    struct {
        WAVETAP_ROCDECODE(rocDecStatus) rocdec_status;
    } rocDecGetErrorName;
#if !defined(ROCDECODE_RUNTIME_API_TABLE_STEP_VERSION) || ROCDECODE_RUNTIME_API_TABLE_STEP_VERSION >= 1
    struct {
        WAVETAP_ROCDECODE(RocdecBitstreamReader) *bs_reader_handle;
        const char *input_file_path;
    } rocDecCreateBitstreamReader;
    struct {
        WAVETAP_ROCDECODE(RocdecBitstreamReader) bs_reader_handle;
        WAVETAP_ROCDECODE(rocDecVideoCodec) *codec_type;
    } rocDecGetBitstreamCodecType;
    struct {
        WAVETAP_ROCDECODE(RocdecBitstreamReader) bs_reader_handle;
        int *bit_depth;
    } rocDecGetBitstreamBitDepth;
    struct {
        WAVETAP_ROCDECODE(RocdecBitstreamReader) bs_reader_handle;
        uint8_t **pic_data;
        int *pic_size;
        int64_t *pts;
    } rocDecGetBitstreamPicData;
    struct {
        WAVETAP_ROCDECODE(RocdecBitstreamReader) bs_reader_handle;
    } rocDecDestroyBitstreamReader;
#endif
    uint64_t wavetap_words[5]; ///< Keeps the size with a runtime's older headers.
} rocprofiler_rocdecode_api_args_t;

#ifdef __cplusplus
}
#endif
