// Generated from wavetap's crates/abi/api by `cargo run -p wavetap-abi-gen`. Do not edit.
//
// The types of HIP that traced calls mention and that ROCm 5.2 has already. Without HIP's headers, each has
// a stand-in of the same layout, named with the prefix `wavetap_`.

#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#if __has_include(<hip/hip_runtime_api.h>) && !defined(__HIP_PLATFORM_NVIDIA__)
#ifndef __HIP_PLATFORM_AMD__
#define __HIP_PLATFORM_AMD__ 1
#endif
#include <hip/hip_runtime_api.h>
#define WAVETAP_HIP(name) name
#else
#define WAVETAP_HIP(name) wavetap_##name

typedef enum WAVETAP_HIP(hipArray_Format) { wavetap_any_hipArray_Format = INT32_MAX } WAVETAP_HIP(hipArray_Format);
typedef enum WAVETAP_HIP(hipChannelFormatKind) { wavetap_any_hipChannelFormatKind = INT32_MAX } WAVETAP_HIP(hipChannelFormatKind);
typedef enum WAVETAP_HIP(hipDeviceAttribute_t) { wavetap_any_hipDeviceAttribute_t = INT32_MAX } WAVETAP_HIP(hipDeviceAttribute_t);
typedef enum WAVETAP_HIP(hipDeviceP2PAttr) { wavetap_any_hipDeviceP2PAttr = INT32_MAX } WAVETAP_HIP(hipDeviceP2PAttr);
typedef enum WAVETAP_HIP(hipError_t) { wavetap_any_hipError_t = INT32_MAX } WAVETAP_HIP(hipError_t);
typedef enum WAVETAP_HIP(hipFunction_attribute) { wavetap_any_hipFunction_attribute = INT32_MAX } WAVETAP_HIP(hipFunction_attribute);
typedef enum WAVETAP_HIP(hipGraphExecUpdateResult) { wavetap_any_hipGraphExecUpdateResult = INT32_MAX } WAVETAP_HIP(hipGraphExecUpdateResult);
typedef enum WAVETAP_HIP(hipJitOption) { wavetap_any_hipJitOption = INT32_MAX } WAVETAP_HIP(hipJitOption);
typedef enum WAVETAP_HIP(hipMemAccessFlags) { wavetap_any_hipMemAccessFlags = INT32_MAX } WAVETAP_HIP(hipMemAccessFlags);
typedef enum WAVETAP_HIP(hipMemAllocationGranularity_flags) { wavetap_any_hipMemAllocationGranularity_flags = INT32_MAX } WAVETAP_HIP(hipMemAllocationGranularity_flags);
typedef enum WAVETAP_HIP(hipMemRangeAttribute) { wavetap_any_hipMemRangeAttribute = INT32_MAX } WAVETAP_HIP(hipMemRangeAttribute);
typedef enum WAVETAP_HIP(hipPointer_attribute) { wavetap_any_hipPointer_attribute = INT32_MAX } WAVETAP_HIP(hipPointer_attribute);
typedef void *WAVETAP_HIP(hipArray_const_t);
typedef void *WAVETAP_HIP(hipArray_t);
typedef void *WAVETAP_HIP(hipCtx_t);
typedef void *WAVETAP_HIP(hipDeviceptr_t);
typedef void *WAVETAP_HIP(hipEvent_t);
typedef void *WAVETAP_HIP(hipExternalMemory_t);
typedef void *WAVETAP_HIP(hipExternalSemaphore_t);
typedef void *WAVETAP_HIP(hipFunction_t);
typedef void *WAVETAP_HIP(hipGraphExec_t);
typedef void *WAVETAP_HIP(hipGraphNode_t);
typedef void *WAVETAP_HIP(hipGraph_t);
typedef void *WAVETAP_HIP(hipGraphicsResource_t);
typedef void *WAVETAP_HIP(hipHostFn_t);
typedef void *WAVETAP_HIP(hipMemGenericAllocationHandle_t);
typedef void *WAVETAP_HIP(hipMemPool_t);
typedef void *WAVETAP_HIP(hipMipmappedArray_const_t);
typedef void *WAVETAP_HIP(hipMipmappedArray_t);
typedef void *WAVETAP_HIP(hipModule_t);
typedef void *WAVETAP_HIP(hipStreamCallback_t);
typedef void *WAVETAP_HIP(hipStream_t);
typedef void *WAVETAP_HIP(hipSurfaceObject_t);
typedef void *WAVETAP_HIP(hipTextureObject_t);
typedef struct WAVETAP_HIP(HIP_ARRAY3D_DESCRIPTOR) WAVETAP_HIP(HIP_ARRAY3D_DESCRIPTOR);
typedef struct WAVETAP_HIP(HIP_ARRAY_DESCRIPTOR) WAVETAP_HIP(HIP_ARRAY_DESCRIPTOR);
typedef struct WAVETAP_HIP(HIP_MEMCPY3D) WAVETAP_HIP(HIP_MEMCPY3D);
typedef struct WAVETAP_HIP(HIP_RESOURCE_DESC) WAVETAP_HIP(HIP_RESOURCE_DESC);
typedef struct WAVETAP_HIP(HIP_RESOURCE_VIEW_DESC) WAVETAP_HIP(HIP_RESOURCE_VIEW_DESC);
typedef struct WAVETAP_HIP(HIP_TEXTURE_DESC) WAVETAP_HIP(HIP_TEXTURE_DESC);
typedef struct WAVETAP_HIP(hipArrayMapInfo) WAVETAP_HIP(hipArrayMapInfo);
typedef struct WAVETAP_HIP(hipExternalMemoryBufferDesc) WAVETAP_HIP(hipExternalMemoryBufferDesc);
typedef struct WAVETAP_HIP(hipExternalMemoryHandleDesc) WAVETAP_HIP(hipExternalMemoryHandleDesc);
typedef struct WAVETAP_HIP(hipExternalSemaphoreHandleDesc) WAVETAP_HIP(hipExternalSemaphoreHandleDesc);
typedef struct WAVETAP_HIP(hipExternalSemaphoreSignalParams) WAVETAP_HIP(hipExternalSemaphoreSignalParams);
typedef struct WAVETAP_HIP(hipExternalSemaphoreWaitParams) WAVETAP_HIP(hipExternalSemaphoreWaitParams);
typedef struct WAVETAP_HIP(hipFuncAttributes) WAVETAP_HIP(hipFuncAttributes);
typedef struct WAVETAP_HIP(hipGraphicsResource) WAVETAP_HIP(hipGraphicsResource);
typedef struct WAVETAP_HIP(hipHostNodeParams) WAVETAP_HIP(hipHostNodeParams);
typedef struct WAVETAP_HIP(hipKernelNodeParams) WAVETAP_HIP(hipKernelNodeParams);
typedef struct WAVETAP_HIP(hipLaunchParams) WAVETAP_HIP(hipLaunchParams);
typedef struct WAVETAP_HIP(hipMemAccessDesc) WAVETAP_HIP(hipMemAccessDesc);
typedef struct WAVETAP_HIP(hipMemAllocationProp) WAVETAP_HIP(hipMemAllocationProp);
typedef struct WAVETAP_HIP(hipMemPoolProps) WAVETAP_HIP(hipMemPoolProps);
typedef struct WAVETAP_HIP(hipMemPoolPtrExportData) WAVETAP_HIP(hipMemPoolPtrExportData);
typedef struct WAVETAP_HIP(hipMemcpy3DParms) WAVETAP_HIP(hipMemcpy3DParms);
typedef struct WAVETAP_HIP(hipMemsetParams) WAVETAP_HIP(hipMemsetParams);
typedef struct WAVETAP_HIP(hipMipmappedArray) WAVETAP_HIP(hipMipmappedArray);
typedef struct WAVETAP_HIP(hipPointerAttribute_t) WAVETAP_HIP(hipPointerAttribute_t);
typedef struct WAVETAP_HIP(hipResourceDesc) WAVETAP_HIP(hipResourceDesc);
typedef struct WAVETAP_HIP(hipTextureDesc) WAVETAP_HIP(hipTextureDesc);
typedef struct WAVETAP_HIP(hipUUID) WAVETAP_HIP(hipUUID);
typedef struct WAVETAP_HIP(hip_Memcpy2D) WAVETAP_HIP(hip_Memcpy2D);
typedef struct WAVETAP_HIP(textureReference) WAVETAP_HIP(textureReference);
typedef struct WAVETAP_HIP(uint3) WAVETAP_HIP(uint3);

typedef enum WAVETAP_HIP(hipFuncAttribute) {
    WAVETAP_HIP(hipFuncAttributeMaxDynamicSharedMemorySize) = 8,
    WAVETAP_HIP(hipFuncAttributePreferredSharedMemoryCarveout) = 9,
    WAVETAP_HIP(hipFuncAttributeMax) = 10,
} WAVETAP_HIP(hipFuncAttribute);

typedef enum WAVETAP_HIP(hipFuncCache_t) {
    WAVETAP_HIP(hipFuncCachePreferNone) = 0,
    WAVETAP_HIP(hipFuncCachePreferShared) = 1,
    WAVETAP_HIP(hipFuncCachePreferL1) = 2,
    WAVETAP_HIP(hipFuncCachePreferEqual) = 3,
} WAVETAP_HIP(hipFuncCache_t);

typedef enum WAVETAP_HIP(hipGraphNodeType) {
    WAVETAP_HIP(hipGraphNodeTypeKernel) = 0,
    WAVETAP_HIP(hipGraphNodeTypeMemcpy) = 1,
    WAVETAP_HIP(hipGraphNodeTypeMemset) = 2,
    WAVETAP_HIP(hipGraphNodeTypeHost) = 3,
    WAVETAP_HIP(hipGraphNodeTypeGraph) = 4,
    WAVETAP_HIP(hipGraphNodeTypeEmpty) = 5,
    WAVETAP_HIP(hipGraphNodeTypeWaitEvent) = 6,
    WAVETAP_HIP(hipGraphNodeTypeEventRecord) = 7,
    WAVETAP_HIP(hipGraphNodeTypeExtSemaphoreSignal) = 8,
    WAVETAP_HIP(hipGraphNodeTypeExtSemaphoreWait) = 9,
    WAVETAP_HIP(hipGraphNodeTypeMemAlloc) = 10,
    WAVETAP_HIP(hipGraphNodeTypeMemFree) = 11,
    WAVETAP_HIP(hipGraphNodeTypeMemcpyFromSymbol) = 12,
    WAVETAP_HIP(hipGraphNodeTypeMemcpyToSymbol) = 13,
    WAVETAP_HIP(hipGraphNodeTypeBatchMemOp) = 14,
    WAVETAP_HIP(hipGraphNodeTypeCount) = 15,
} WAVETAP_HIP(hipGraphNodeType);

typedef enum WAVETAP_HIP(hipMemAllocationHandleType) {
    WAVETAP_HIP(hipMemHandleTypeNone) = 0,
    WAVETAP_HIP(hipMemHandleTypePosixFileDescriptor) = 1,
    WAVETAP_HIP(hipMemHandleTypeWin32) = 2,
    WAVETAP_HIP(hipMemHandleTypeWin32Kmt) = 4,
} WAVETAP_HIP(hipMemAllocationHandleType);

typedef enum WAVETAP_HIP(hipMemAllocationType) {
    WAVETAP_HIP(hipMemAllocationTypeInvalid) = 0,
    WAVETAP_HIP(hipMemAllocationTypePinned) = 1,
    WAVETAP_HIP(hipMemAllocationTypeUncached) = 1073741824,
    WAVETAP_HIP(hipMemAllocationTypeMax) = 2147483647,
} WAVETAP_HIP(hipMemAllocationType);

typedef enum WAVETAP_HIP(hipMemLocationType) {
    WAVETAP_HIP(hipMemLocationTypeInvalid) = 0,
    WAVETAP_HIP(hipMemLocationTypeNone) = 0,
    WAVETAP_HIP(hipMemLocationTypeDevice) = 1,
    WAVETAP_HIP(hipMemLocationTypeHost) = 2,
    WAVETAP_HIP(hipMemLocationTypeHostNuma) = 3,
    WAVETAP_HIP(hipMemLocationTypeHostNumaCurrent) = 4,
} WAVETAP_HIP(hipMemLocationType);

typedef enum WAVETAP_HIP(hipMemPoolAttr) {
    WAVETAP_HIP(hipMemPoolReuseFollowEventDependencies) = 1,
    WAVETAP_HIP(hipMemPoolReuseAllowOpportunistic) = 2,
    WAVETAP_HIP(hipMemPoolReuseAllowInternalDependencies) = 3,
    WAVETAP_HIP(hipMemPoolAttrReleaseThreshold) = 4,
    WAVETAP_HIP(hipMemPoolAttrReservedMemCurrent) = 5,
    WAVETAP_HIP(hipMemPoolAttrReservedMemHigh) = 6,
    WAVETAP_HIP(hipMemPoolAttrUsedMemCurrent) = 7,
    WAVETAP_HIP(hipMemPoolAttrUsedMemHigh) = 8,
} WAVETAP_HIP(hipMemPoolAttr);

typedef enum WAVETAP_HIP(hipMemoryAdvise) {
    WAVETAP_HIP(hipMemAdviseSetReadMostly) = 1,
    WAVETAP_HIP(hipMemAdviseUnsetReadMostly) = 2,
    WAVETAP_HIP(hipMemAdviseSetPreferredLocation) = 3,
    WAVETAP_HIP(hipMemAdviseUnsetPreferredLocation) = 4,
    WAVETAP_HIP(hipMemAdviseSetAccessedBy) = 5,
    WAVETAP_HIP(hipMemAdviseUnsetAccessedBy) = 6,
    WAVETAP_HIP(hipMemAdviseSetCoarseGrain) = 100,
    WAVETAP_HIP(hipMemAdviseUnsetCoarseGrain) = 101,
} WAVETAP_HIP(hipMemoryAdvise);

typedef enum WAVETAP_HIP(hipSharedMemConfig) {
    WAVETAP_HIP(hipSharedMemBankSizeDefault) = 0,
    WAVETAP_HIP(hipSharedMemBankSizeFourByte) = 1,
    WAVETAP_HIP(hipSharedMemBankSizeEightByte) = 2,
} WAVETAP_HIP(hipSharedMemConfig);

typedef enum WAVETAP_HIP(hipStreamCaptureMode) {
    WAVETAP_HIP(hipStreamCaptureModeGlobal) = 0,
    WAVETAP_HIP(hipStreamCaptureModeThreadLocal) = 1,
    WAVETAP_HIP(hipStreamCaptureModeRelaxed) = 2,
} WAVETAP_HIP(hipStreamCaptureMode);

typedef enum WAVETAP_HIP(hipStreamCaptureStatus) {
    WAVETAP_HIP(hipStreamCaptureStatusNone) = 0,
    WAVETAP_HIP(hipStreamCaptureStatusActive) = 1,
    WAVETAP_HIP(hipStreamCaptureStatusInvalidated) = 2,
} WAVETAP_HIP(hipStreamCaptureStatus);

typedef int32_t WAVETAP_HIP(hipDevice_t);

typedef struct WAVETAP_HIP(dim3) {
    uint32_t x;
    uint32_t y;
    uint32_t z;
} WAVETAP_HIP(dim3);

typedef struct WAVETAP_HIP(hipChannelFormatDesc) {
    int x;
    int y;
    int z;
    int w;
    enum WAVETAP_HIP(hipChannelFormatKind) f;
} WAVETAP_HIP(hipChannelFormatDesc);

typedef struct WAVETAP_HIP(hipExtent) {
    size_t width;
    size_t height;
    size_t depth;
} WAVETAP_HIP(hipExtent);

typedef struct WAVETAP_HIP(hipIpcEventHandle_t) {
    char reserved[64];
} WAVETAP_HIP(hipIpcEventHandle_t);

typedef struct WAVETAP_HIP(hipIpcMemHandle_t) {
    char reserved[64];
} WAVETAP_HIP(hipIpcMemHandle_t);

typedef struct WAVETAP_HIP(hipMemLocation) {
    WAVETAP_HIP(hipMemLocationType) type;
    int id;
} WAVETAP_HIP(hipMemLocation);

typedef struct WAVETAP_HIP(hipPitchedPtr) {
    void *ptr;
    size_t pitch;
    size_t xsize;
    size_t ysize;
} WAVETAP_HIP(hipPitchedPtr);

typedef enum WAVETAP_HIP(hipMemcpyKind) {
    WAVETAP_HIP(hipMemcpyHostToHost) = 0,
    WAVETAP_HIP(hipMemcpyHostToDevice) = 1,
    WAVETAP_HIP(hipMemcpyDeviceToHost) = 2,
    WAVETAP_HIP(hipMemcpyDeviceToDevice) = 3,
    WAVETAP_HIP(hipMemcpyDefault) = 4,
    WAVETAP_HIP(hipMemcpyDeviceToDeviceNoCU) = 1024,
} WAVETAP_HIP(hipMemcpyKind);

#endif
