// Generated from wavetap's crates/abi/api by `cargo run -p wavetap-abi-gen`. Do not edit.
//
// The types that later releases of HIP added. Each has a stand-in unless HIP's headers have a dispatch
// table.

#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include "hip.h"

#if __has_include(<hip/amd_detail/hip_api_trace.hpp>) && !defined(__HIP_PLATFORM_NVIDIA__)
#include <hip/hip_runtime.h>
#include <hip/hip_deprecated.h>
#include <hip/amd_detail/amd_hip_gl_interop.h>
#include <hip/amd_detail/hip_api_trace.hpp>
#define WAVETAP_HIP_RECENT(name) name
#else
#define WAVETAP_HIP_RECENT(name) wavetap_##name

typedef enum WAVETAP_HIP_RECENT(hipDriverEntryPointQueryResult) { wavetap_any_hipDriverEntryPointQueryResult = INT32_MAX } WAVETAP_HIP_RECENT(hipDriverEntryPointQueryResult);
typedef enum WAVETAP_HIP_RECENT(hipDriverProcAddressQueryResult) { wavetap_any_hipDriverProcAddressQueryResult = INT32_MAX } WAVETAP_HIP_RECENT(hipDriverProcAddressQueryResult);
typedef enum WAVETAP_HIP_RECENT(hipGLDeviceList) { wavetap_any_hipGLDeviceList = INT32_MAX } WAVETAP_HIP_RECENT(hipGLDeviceList);
typedef enum WAVETAP_HIP_RECENT(hipGraphMemAttributeType) { wavetap_any_hipGraphMemAttributeType = INT32_MAX } WAVETAP_HIP_RECENT(hipGraphMemAttributeType);
typedef enum WAVETAP_HIP_RECENT(hipJitInputType) { wavetap_any_hipJitInputType = INT32_MAX } WAVETAP_HIP_RECENT(hipJitInputType);
typedef enum WAVETAP_HIP_RECENT(hipLaunchAttributeID) { wavetap_any_hipLaunchAttributeID = INT32_MAX } WAVETAP_HIP_RECENT(hipLaunchAttributeID);
typedef enum WAVETAP_HIP_RECENT(hipLibraryOption) { wavetap_any_hipLibraryOption = INT32_MAX } WAVETAP_HIP_RECENT(hipLibraryOption);
typedef enum WAVETAP_HIP_RECENT(hipLimit_t) { wavetap_any_hipLimit_t = INT32_MAX } WAVETAP_HIP_RECENT(hipLimit_t);
typedef enum WAVETAP_HIP_RECENT(hipMemRangeHandleType) { wavetap_any_hipMemRangeHandleType = INT32_MAX } WAVETAP_HIP_RECENT(hipMemRangeHandleType);
typedef enum WAVETAP_HIP_RECENT(hipTextureAddressMode) { wavetap_any_hipTextureAddressMode = INT32_MAX } WAVETAP_HIP_RECENT(hipTextureAddressMode);
typedef enum WAVETAP_HIP_RECENT(hipTextureFilterMode) { wavetap_any_hipTextureFilterMode = INT32_MAX } WAVETAP_HIP_RECENT(hipTextureFilterMode);
typedef void *WAVETAP_HIP_RECENT(hipKernel_t);
typedef void *WAVETAP_HIP_RECENT(hipLibrary_t);
typedef void *WAVETAP_HIP_RECENT(hipLinkState_t);
typedef void *WAVETAP_HIP_RECENT(hipUserObject_t);
typedef struct WAVETAP_HIP_RECENT(HIP_LAUNCH_CONFIG) WAVETAP_HIP_RECENT(HIP_LAUNCH_CONFIG);
typedef struct WAVETAP_HIP_RECENT(hipArrayMemoryRequirements) WAVETAP_HIP_RECENT(hipArrayMemoryRequirements);
typedef struct WAVETAP_HIP_RECENT(hipBatchMemOpNodeParams) WAVETAP_HIP_RECENT(hipBatchMemOpNodeParams);
typedef struct WAVETAP_HIP_RECENT(hipDeviceProp_tR0000) WAVETAP_HIP_RECENT(hipDeviceProp_tR0000);
typedef struct WAVETAP_HIP_RECENT(hipDeviceProp_tR0600) WAVETAP_HIP_RECENT(hipDeviceProp_tR0600);
typedef struct WAVETAP_HIP_RECENT(hipExternalMemoryMipmappedArrayDesc) WAVETAP_HIP_RECENT(hipExternalMemoryMipmappedArrayDesc);
typedef struct WAVETAP_HIP_RECENT(hipExternalSemaphoreSignalNodeParams) WAVETAP_HIP_RECENT(hipExternalSemaphoreSignalNodeParams);
typedef struct WAVETAP_HIP_RECENT(hipExternalSemaphoreWaitNodeParams) WAVETAP_HIP_RECENT(hipExternalSemaphoreWaitNodeParams);
typedef struct WAVETAP_HIP_RECENT(hipFunctionLaunchParams) WAVETAP_HIP_RECENT(hipFunctionLaunchParams);
typedef struct WAVETAP_HIP_RECENT(hipGraphEdgeData) WAVETAP_HIP_RECENT(hipGraphEdgeData);
typedef struct WAVETAP_HIP_RECENT(hipGraphInstantiateParams) WAVETAP_HIP_RECENT(hipGraphInstantiateParams);
typedef struct WAVETAP_HIP_RECENT(hipGraphNodeParams) WAVETAP_HIP_RECENT(hipGraphNodeParams);
typedef struct WAVETAP_HIP_RECENT(hipLaunchAttributeValue) WAVETAP_HIP_RECENT(hipLaunchAttributeValue);
typedef struct WAVETAP_HIP_RECENT(hipLaunchConfig_t) WAVETAP_HIP_RECENT(hipLaunchConfig_t);
typedef struct WAVETAP_HIP_RECENT(hipMemAllocNodeParams) WAVETAP_HIP_RECENT(hipMemAllocNodeParams);
typedef struct WAVETAP_HIP_RECENT(hipMemcpy3DBatchOp) WAVETAP_HIP_RECENT(hipMemcpy3DBatchOp);
typedef struct WAVETAP_HIP_RECENT(hipMemcpy3DPeerParms) WAVETAP_HIP_RECENT(hipMemcpy3DPeerParms);
typedef struct WAVETAP_HIP_RECENT(hipMemcpyAttributes) WAVETAP_HIP_RECENT(hipMemcpyAttributes);
typedef struct WAVETAP_HIP_RECENT(hipResourceViewDesc) WAVETAP_HIP_RECENT(hipResourceViewDesc);
typedef struct WAVETAP_HIP_RECENT(hipStreamBatchMemOpParams) WAVETAP_HIP_RECENT(hipStreamBatchMemOpParams);
typedef uint32_t WAVETAP_HIP_RECENT(GLenum);
typedef uint32_t WAVETAP_HIP_RECENT(GLuint);
#endif
