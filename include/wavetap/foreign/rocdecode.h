// Generated from wavetap's crates/abi/api by `cargo run -p wavetap-abi-gen`. Do not edit.
//
// The types of rocDecode that traced calls mention. They are declared here where its headers are absent, and
// get the prefix `wavetap_` where its headers are too old.

#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include "hip.h"

#if __has_include(<rocdecode/roc_bitstream_reader.h>)
#include <rocdecode/rocdecode.h>
#include <rocdecode/rocparser.h>
#include <rocdecode/roc_bitstream_reader.h>
#define WAVETAP_ROCDECODE(name) name
#else
#if __has_include(<rocdecode/rocdecode.h>)
#define WAVETAP_ROCDECODE(name) wavetap_##name
#else
#define WAVETAP_ROCDECODE(name) name
#endif

typedef enum WAVETAP_ROCDECODE(rocDecVideoCodec) { wavetap_any_rocDecVideoCodec = INT32_MAX } WAVETAP_ROCDECODE(rocDecVideoCodec);
typedef void *WAVETAP_ROCDECODE(RocdecBitstreamReader);
typedef void *WAVETAP_ROCDECODE(RocdecVideoParser);
typedef void *WAVETAP_ROCDECODE(rocDecDecoderHandle);
typedef struct WAVETAP_ROCDECODE(RocDecoderCreateInfo) WAVETAP_ROCDECODE(RocDecoderCreateInfo);
typedef struct WAVETAP_ROCDECODE(RocdecDecodeCaps) WAVETAP_ROCDECODE(RocdecDecodeCaps);
typedef struct WAVETAP_ROCDECODE(RocdecDecodeStatus) WAVETAP_ROCDECODE(RocdecDecodeStatus);
typedef struct WAVETAP_ROCDECODE(RocdecParserParams) WAVETAP_ROCDECODE(RocdecParserParams);
typedef struct WAVETAP_ROCDECODE(RocdecPicParams) WAVETAP_ROCDECODE(RocdecPicParams);
typedef struct WAVETAP_ROCDECODE(RocdecProcParams) WAVETAP_ROCDECODE(RocdecProcParams);
typedef struct WAVETAP_ROCDECODE(RocdecReconfigureDecoderInfo) WAVETAP_ROCDECODE(RocdecReconfigureDecoderInfo);
typedef struct WAVETAP_ROCDECODE(RocdecSourceDataPacket) WAVETAP_ROCDECODE(RocdecSourceDataPacket);
typedef int32_t WAVETAP_ROCDECODE(rocDecStatus);
#endif
