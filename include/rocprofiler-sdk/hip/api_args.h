// Generated from wavetap's crates/abi/api by `cargo run -p wavetap-abi-gen`. Do not edit.
//
// The arguments and results of HIP calls.

#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <rocprofiler-sdk/fwd.h>
#include <wavetap/foreign/hip.h>
#include <wavetap/foreign/hip_recent.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef struct rocprofiler_hip_api_no_args {
    char empty;
} rocprofiler_hip_api_no_args;

typedef union rocprofiler_hip_api_retval_t {
    uint64_t uint64_t_retval;
    int int_retval;
    const char *const_charp_retval;
    WAVETAP_HIP(hipError_t) hipError_t_retval;
    WAVETAP_HIP(hipChannelFormatDesc) hipChannelFormatDesc_retval;
    void **voidpp_retval;
} rocprofiler_hip_api_retval_t;

/// The arguments of a HIP call, in the member that has its name.
typedef union rocprofiler_hip_api_args_t {
    struct {
        WAVETAP_HIP(dim3) *gridDim;
        WAVETAP_HIP(dim3) *blockDim;
        size_t *sharedMem;
        WAVETAP_HIP(hipStream_t) *stream;
    } __hipPopCallConfiguration;
    struct {
        rocprofiler_dim3_t gridDim;
        rocprofiler_dim3_t blockDim;
        size_t sharedMem;
        WAVETAP_HIP(hipStream_t) stream;
    } __hipPushCallConfiguration;
    struct {
        const void *data;
    } __hipRegisterFatBinary;
    struct {
        void **modules;
        const void *hostFunction;
        char *deviceFunction;
        const char *deviceName;
        unsigned int threadLimit;
        WAVETAP_HIP(uint3) *tid;
        WAVETAP_HIP(uint3) *bid;
        WAVETAP_HIP(dim3) *blockDim;
        WAVETAP_HIP(dim3) *gridDim;
        int *wSize;
    } __hipRegisterFunction;
    struct {
        void *hipModule;
        void **pointer;
        void *init_value;
        const char *name;
        size_t size;
        unsigned int align;
    } __hipRegisterManagedVar;
    struct {
        void **modules;
        void *var;
        char *hostVar;
        char *deviceVar;
        int type;
        int ext;
    } __hipRegisterSurface;
    struct {
        void **modules;
        void *var;
        char *hostVar;
        char *deviceVar;
        int type;
        int norm;
        int ext;
    } __hipRegisterTexture;
    struct {
        void **modules;
        void *var;
        char *hostVar;
        char *deviceVar;
        int ext;
        size_t size;
        int constant;
        int global;
    } __hipRegisterVar;
    struct {
        void **modules;
    } __hipUnregisterFatBinary;
    struct {
        uint32_t id;
    } hipApiName;
    struct {
        WAVETAP_HIP(hipArray_t) *array;
        const WAVETAP_HIP(HIP_ARRAY3D_DESCRIPTOR) *pAllocateArray;
    } hipArray3DCreate;
    struct {
        WAVETAP_HIP(HIP_ARRAY3D_DESCRIPTOR) *pArrayDescriptor;
        WAVETAP_HIP(hipArray_t) array;
    } hipArray3DGetDescriptor;
    struct {
        WAVETAP_HIP(hipArray_t) *pHandle;
        const WAVETAP_HIP(HIP_ARRAY_DESCRIPTOR) *pAllocateArray;
    } hipArrayCreate;
    struct {
        WAVETAP_HIP(hipArray_t) array;
    } hipArrayDestroy;
    struct {
        WAVETAP_HIP(HIP_ARRAY_DESCRIPTOR) *pArrayDescriptor;
        WAVETAP_HIP(hipArray_t) array;
    } hipArrayGetDescriptor;
    struct {
        WAVETAP_HIP(hipChannelFormatDesc) *desc;
        WAVETAP_HIP(hipExtent) *extent;
        unsigned int *flags;
        WAVETAP_HIP(hipArray_t) array;
    } hipArrayGetInfo;
    struct {
        size_t *offset;
        const WAVETAP_HIP(textureReference) *tex;
        const void *devPtr;
        const WAVETAP_HIP(hipChannelFormatDesc) *desc;
        size_t size;
    } hipBindTexture;
    struct {
        size_t *offset;
        const WAVETAP_HIP(textureReference) *tex;
        const void *devPtr;
        const WAVETAP_HIP(hipChannelFormatDesc) *desc;
        size_t width;
        size_t height;
        size_t pitch;
    } hipBindTexture2D;
    struct {
        const WAVETAP_HIP(textureReference) *tex;
        WAVETAP_HIP(hipArray_const_t) array;
        const WAVETAP_HIP(hipChannelFormatDesc) *desc;
    } hipBindTextureToArray;
    struct {
        const WAVETAP_HIP(textureReference) *tex;
        WAVETAP_HIP(hipMipmappedArray_const_t) mipmappedArray;
        const WAVETAP_HIP(hipChannelFormatDesc) *desc;
    } hipBindTextureToMipmappedArray;
    struct {
        int *device;
        const WAVETAP_HIP_RECENT(hipDeviceProp_tR0600) *prop;
    } hipChooseDevice;
    struct {
        int *device;
        const WAVETAP_HIP_RECENT(hipDeviceProp_tR0000) *prop;
    } hipChooseDeviceR0000;
    struct {
        rocprofiler_dim3_t gridDim;
        rocprofiler_dim3_t blockDim;
        size_t sharedMem;
        WAVETAP_HIP(hipStream_t) stream;
    } hipConfigureCall;
    struct {
        WAVETAP_HIP(hipSurfaceObject_t) *pSurfObject;
        const WAVETAP_HIP(hipResourceDesc) *pResDesc;
    } hipCreateSurfaceObject;
    struct {
        WAVETAP_HIP(hipTextureObject_t) *pTexObject;
        const WAVETAP_HIP(hipResourceDesc) *pResDesc;
        const WAVETAP_HIP(hipTextureDesc) *pTexDesc;
        const struct WAVETAP_HIP_RECENT(hipResourceViewDesc) *pResViewDesc;
    } hipCreateTextureObject;
    struct {
        WAVETAP_HIP(hipCtx_t) *ctx;
        unsigned int flags;
        WAVETAP_HIP(hipDevice_t) device;
    } hipCtxCreate;
    struct {
        WAVETAP_HIP(hipCtx_t) ctx;
    } hipCtxDestroy;
    struct {
        WAVETAP_HIP(hipCtx_t) peerCtx;
    } hipCtxDisablePeerAccess;
    struct {
        WAVETAP_HIP(hipCtx_t) peerCtx;
        unsigned int flags;
    } hipCtxEnablePeerAccess;
    struct {
        WAVETAP_HIP(hipCtx_t) ctx;
        unsigned int *apiVersion;
    } hipCtxGetApiVersion;
    struct {
        WAVETAP_HIP(hipFuncCache_t) *cacheConfig;
    } hipCtxGetCacheConfig;
    struct {
        WAVETAP_HIP(hipCtx_t) *ctx;
    } hipCtxGetCurrent;
    struct {
        WAVETAP_HIP(hipDevice_t) *device;
    } hipCtxGetDevice;
    struct {
        unsigned int *flags;
    } hipCtxGetFlags;
    struct {
        WAVETAP_HIP(hipSharedMemConfig) *pConfig;
    } hipCtxGetSharedMemConfig;
    struct {
        WAVETAP_HIP(hipCtx_t) *ctx;
    } hipCtxPopCurrent;
    struct {
        WAVETAP_HIP(hipCtx_t) ctx;
    } hipCtxPushCurrent;
    struct {
        WAVETAP_HIP(hipFuncCache_t) cacheConfig;
    } hipCtxSetCacheConfig;
    struct {
        WAVETAP_HIP(hipCtx_t) ctx;
    } hipCtxSetCurrent;
    struct {
        WAVETAP_HIP(hipSharedMemConfig) config;
    } hipCtxSetSharedMemConfig;
    struct {
        rocprofiler_hip_api_no_args no_args;
    } hipCtxSynchronize;
    struct {
        WAVETAP_HIP(hipExternalMemory_t) extMem;
    } hipDestroyExternalMemory;
    struct {
        WAVETAP_HIP(hipExternalSemaphore_t) extSem;
    } hipDestroyExternalSemaphore;
    struct {
        WAVETAP_HIP(hipSurfaceObject_t) surfaceObject;
    } hipDestroySurfaceObject;
    struct {
        WAVETAP_HIP(hipTextureObject_t) textureObject;
    } hipDestroyTextureObject;
    struct {
        int *canAccessPeer;
        int deviceId;
        int peerDeviceId;
    } hipDeviceCanAccessPeer;
    struct {
        int *major;
        int *minor;
        WAVETAP_HIP(hipDevice_t) device;
    } hipDeviceComputeCapability;
    struct {
        int peerDeviceId;
    } hipDeviceDisablePeerAccess;
    struct {
        int peerDeviceId;
        unsigned int flags;
    } hipDeviceEnablePeerAccess;
    struct {
        WAVETAP_HIP(hipDevice_t) *device;
        int ordinal;
    } hipDeviceGet;
    struct {
        int *pi;
        WAVETAP_HIP(hipDeviceAttribute_t) attr;
        int deviceId;
    } hipDeviceGetAttribute;
    struct {
        int *device;
        const char *pciBusId;
    } hipDeviceGetByPCIBusId;
    struct {
        WAVETAP_HIP(hipFuncCache_t) *cacheConfig;
    } hipDeviceGetCacheConfig;
    struct {
        WAVETAP_HIP(hipMemPool_t) *mem_pool;
        int device;
    } hipDeviceGetDefaultMemPool;
    struct {
        int device;
        WAVETAP_HIP_RECENT(hipGraphMemAttributeType) attr;
        void *value;
    } hipDeviceGetGraphMemAttribute;
    struct {
        size_t *pValue;
        enum WAVETAP_HIP_RECENT(hipLimit_t) limit;
    } hipDeviceGetLimit;
    struct {
        WAVETAP_HIP(hipMemPool_t) *mem_pool;
        int device;
    } hipDeviceGetMemPool;
    struct {
        void *name;
        int len;
        WAVETAP_HIP(hipDevice_t) device;
    } hipDeviceGetName;
    struct {
        int *value;
        WAVETAP_HIP(hipDeviceP2PAttr) attr;
        int srcDevice;
        int dstDevice;
    } hipDeviceGetP2PAttribute;
    struct {
        void *pciBusId;
        int len;
        int device;
    } hipDeviceGetPCIBusId;
    struct {
        WAVETAP_HIP(hipSharedMemConfig) *pConfig;
    } hipDeviceGetSharedMemConfig;
    struct {
        int *leastPriority;
        int *greatestPriority;
    } hipDeviceGetStreamPriorityRange;
    struct {
        WAVETAP_HIP(hipUUID) *uuid;
        WAVETAP_HIP(hipDevice_t) device;
    } hipDeviceGetUuid;
    struct {
        int device;
    } hipDeviceGraphMemTrim;
    struct {
        WAVETAP_HIP(hipDevice_t) dev;
        unsigned int *flags;
        int *active;
    } hipDevicePrimaryCtxGetState;
    struct {
        WAVETAP_HIP(hipDevice_t) dev;
    } hipDevicePrimaryCtxRelease;
    struct {
        WAVETAP_HIP(hipDevice_t) dev;
    } hipDevicePrimaryCtxReset;
    struct {
        WAVETAP_HIP(hipCtx_t) *pctx;
        WAVETAP_HIP(hipDevice_t) dev;
    } hipDevicePrimaryCtxRetain;
    struct {
        WAVETAP_HIP(hipDevice_t) dev;
        unsigned int flags;
    } hipDevicePrimaryCtxSetFlags;
    struct {
        rocprofiler_hip_api_no_args no_args;
    } hipDeviceReset;
    struct {
        WAVETAP_HIP(hipFuncCache_t) cacheConfig;
    } hipDeviceSetCacheConfig;
    struct {
        int device;
        WAVETAP_HIP_RECENT(hipGraphMemAttributeType) attr;
        void *value;
    } hipDeviceSetGraphMemAttribute;
    struct {
        enum WAVETAP_HIP_RECENT(hipLimit_t) limit;
        size_t value;
    } hipDeviceSetLimit;
    struct {
        int device;
        WAVETAP_HIP(hipMemPool_t) mem_pool;
    } hipDeviceSetMemPool;
    struct {
        WAVETAP_HIP(hipSharedMemConfig) config;
    } hipDeviceSetSharedMemConfig;
    struct {
        rocprofiler_hip_api_no_args no_args;
    } hipDeviceSynchronize;
    struct {
        size_t *bytes;
        WAVETAP_HIP(hipDevice_t) device;
    } hipDeviceTotalMem;
    struct {
        int *driverVersion;
    } hipDriverGetVersion;
    struct {
        WAVETAP_HIP(hipError_t) hipError;
        const char **errorString;
    } hipDrvGetErrorName;
    struct {
        WAVETAP_HIP(hipError_t) hipError;
        const char **errorString;
    } hipDrvGetErrorString;
    struct {
        WAVETAP_HIP(hipGraphNode_t) *phGraphNode;
        WAVETAP_HIP(hipGraph_t) hGraph;
        const WAVETAP_HIP(hipGraphNode_t) *dependencies;
        size_t numDependencies;
        const WAVETAP_HIP(HIP_MEMCPY3D) *copyParams;
        WAVETAP_HIP(hipCtx_t) ctx;
    } hipDrvGraphAddMemcpyNode;
    struct {
        const WAVETAP_HIP(hip_Memcpy2D) *pCopy;
    } hipDrvMemcpy2DUnaligned;
    struct {
        const WAVETAP_HIP(HIP_MEMCPY3D) *pCopy;
    } hipDrvMemcpy3D;
    struct {
        const WAVETAP_HIP(HIP_MEMCPY3D) *pCopy;
        WAVETAP_HIP(hipStream_t) stream;
    } hipDrvMemcpy3DAsync;
    struct {
        unsigned int numAttributes;
        WAVETAP_HIP(hipPointer_attribute) *attributes;
        void **data;
        WAVETAP_HIP(hipDeviceptr_t) ptr;
    } hipDrvPointerGetAttributes;
    struct {
        WAVETAP_HIP(hipEvent_t) *event;
    } hipEventCreate;
    struct {
        WAVETAP_HIP(hipEvent_t) *event;
        unsigned int flags;
    } hipEventCreateWithFlags;
    struct {
        WAVETAP_HIP(hipEvent_t) event;
    } hipEventDestroy;
    struct {
        float *ms;
        WAVETAP_HIP(hipEvent_t) start;
        WAVETAP_HIP(hipEvent_t) stop;
    } hipEventElapsedTime;
    struct {
        WAVETAP_HIP(hipEvent_t) event;
    } hipEventQuery;
    struct {
        WAVETAP_HIP(hipEvent_t) event;
        WAVETAP_HIP(hipStream_t) stream;
    } hipEventRecord;
    struct {
        WAVETAP_HIP(hipEvent_t) event;
    } hipEventSynchronize;
    struct {
        int device1;
        int device2;
        uint32_t *linktype;
        uint32_t *hopcount;
    } hipExtGetLinkTypeAndHopCount;
    struct {
        const void *function_address;
        rocprofiler_dim3_t numBlocks;
        rocprofiler_dim3_t dimBlocks;
        void **args;
        size_t sharedMemBytes;
        WAVETAP_HIP(hipStream_t) stream;
        WAVETAP_HIP(hipEvent_t) startEvent;
        WAVETAP_HIP(hipEvent_t) stopEvent;
        int flags;
    } hipExtLaunchKernel;
    struct {
        WAVETAP_HIP(hipLaunchParams) *launchParamsList;
        int numDevices;
        unsigned int flags;
    } hipExtLaunchMultiKernelMultiDevice;
    struct {
        void **ptr;
        size_t sizeBytes;
        unsigned int flags;
    } hipExtMallocWithFlags;
    struct {
        WAVETAP_HIP(hipStream_t) *stream;
        uint32_t cuMaskSize;
        const uint32_t *cuMask;
    } hipExtStreamCreateWithCUMask;
    struct {
        WAVETAP_HIP(hipStream_t) stream;
        uint32_t cuMaskSize;
        uint32_t *cuMask;
    } hipExtStreamGetCUMask;
    struct {
        void **devPtr;
        WAVETAP_HIP(hipExternalMemory_t) extMem;
        const WAVETAP_HIP(hipExternalMemoryBufferDesc) *bufferDesc;
    } hipExternalMemoryGetMappedBuffer;
    struct {
        void *ptr;
    } hipFree;
    struct {
        WAVETAP_HIP(hipArray_t) array;
    } hipFreeArray;
    struct {
        void *dev_ptr;
        WAVETAP_HIP(hipStream_t) stream;
    } hipFreeAsync;
    struct {
        void *ptr;
    } hipFreeHost;
    struct {
        WAVETAP_HIP(hipMipmappedArray_t) mipmappedArray;
    } hipFreeMipmappedArray;
    struct {
        int *value;
        WAVETAP_HIP(hipFunction_attribute) attrib;
        WAVETAP_HIP(hipFunction_t) hfunc;
    } hipFuncGetAttribute;
    struct {
        struct WAVETAP_HIP(hipFuncAttributes) *attr;
        const void *func;
    } hipFuncGetAttributes;
    struct {
        const void *func;
        WAVETAP_HIP(hipFuncAttribute) attr;
        int value;
    } hipFuncSetAttribute;
    struct {
        const void *func;
        WAVETAP_HIP(hipFuncCache_t) config;
    } hipFuncSetCacheConfig;
    struct {
        const void *func;
        WAVETAP_HIP(hipSharedMemConfig) config;
    } hipFuncSetSharedMemConfig;
    struct {
        unsigned int *pHipDeviceCount;
        int *pHipDevices;
        unsigned int hipDeviceCount;
        WAVETAP_HIP_RECENT(hipGLDeviceList) deviceList;
    } hipGLGetDevices;
    struct {
        WAVETAP_HIP(hipChannelFormatDesc) *desc;
        WAVETAP_HIP(hipArray_const_t) array;
    } hipGetChannelDesc;
    struct {
        int *deviceId;
    } hipGetDevice;
    struct {
        int *count;
    } hipGetDeviceCount;
    struct {
        unsigned int *flags;
    } hipGetDeviceFlags;
    struct {
        WAVETAP_HIP_RECENT(hipDeviceProp_tR0600) *prop;
        int deviceId;
    } hipGetDevicePropertiesR0600;
    struct {
        WAVETAP_HIP_RECENT(hipDeviceProp_tR0000) *prop;
        int deviceId;
    } hipGetDevicePropertiesR0000;
    struct {
        WAVETAP_HIP(hipError_t) hip_error;
    } hipGetErrorName;
    struct {
        WAVETAP_HIP(hipError_t) hipError;
    } hipGetErrorString;
    struct {
        rocprofiler_hip_api_no_args no_args;
    } hipGetLastError;
    struct {
        WAVETAP_HIP(hipArray_t) *levelArray;
        WAVETAP_HIP(hipMipmappedArray_const_t) mipmappedArray;
        unsigned int level;
    } hipGetMipmappedArrayLevel;
    struct {
        void **devPtr;
        const void *symbol;
    } hipGetSymbolAddress;
    struct {
        size_t *size;
        const void *symbol;
    } hipGetSymbolSize;
    struct {
        size_t *offset;
        const WAVETAP_HIP(textureReference) *texref;
    } hipGetTextureAlignmentOffset;
    struct {
        WAVETAP_HIP(hipResourceDesc) *pResDesc;
        WAVETAP_HIP(hipTextureObject_t) textureObject;
    } hipGetTextureObjectResourceDesc;
    struct {
        struct WAVETAP_HIP_RECENT(hipResourceViewDesc) *pResViewDesc;
        WAVETAP_HIP(hipTextureObject_t) textureObject;
    } hipGetTextureObjectResourceViewDesc;
    struct {
        WAVETAP_HIP(hipTextureDesc) *pTexDesc;
        WAVETAP_HIP(hipTextureObject_t) textureObject;
    } hipGetTextureObjectTextureDesc;
    struct {
        const WAVETAP_HIP(textureReference) **texref;
        const void *symbol;
    } hipGetTextureReference;
    struct {
        WAVETAP_HIP(hipGraphNode_t) *pGraphNode;
        WAVETAP_HIP(hipGraph_t) graph;
        const WAVETAP_HIP(hipGraphNode_t) *pDependencies;
        size_t numDependencies;
        WAVETAP_HIP(hipGraph_t) childGraph;
    } hipGraphAddChildGraphNode;
    struct {
        WAVETAP_HIP(hipGraph_t) graph;
        const WAVETAP_HIP(hipGraphNode_t) *from;
        const WAVETAP_HIP(hipGraphNode_t) *to;
        size_t numDependencies;
    } hipGraphAddDependencies;
    struct {
        WAVETAP_HIP(hipGraphNode_t) *pGraphNode;
        WAVETAP_HIP(hipGraph_t) graph;
        const WAVETAP_HIP(hipGraphNode_t) *pDependencies;
        size_t numDependencies;
    } hipGraphAddEmptyNode;
    struct {
        WAVETAP_HIP(hipGraphNode_t) *pGraphNode;
        WAVETAP_HIP(hipGraph_t) graph;
        const WAVETAP_HIP(hipGraphNode_t) *pDependencies;
        size_t numDependencies;
        WAVETAP_HIP(hipEvent_t) event;
    } hipGraphAddEventRecordNode;
    struct {
        WAVETAP_HIP(hipGraphNode_t) *pGraphNode;
        WAVETAP_HIP(hipGraph_t) graph;
        const WAVETAP_HIP(hipGraphNode_t) *pDependencies;
        size_t numDependencies;
        WAVETAP_HIP(hipEvent_t) event;
    } hipGraphAddEventWaitNode;
    struct {
        WAVETAP_HIP(hipGraphNode_t) *pGraphNode;
        WAVETAP_HIP(hipGraph_t) graph;
        const WAVETAP_HIP(hipGraphNode_t) *pDependencies;
        size_t numDependencies;
        const WAVETAP_HIP(hipHostNodeParams) *pNodeParams;
    } hipGraphAddHostNode;
    struct {
        WAVETAP_HIP(hipGraphNode_t) *pGraphNode;
        WAVETAP_HIP(hipGraph_t) graph;
        const WAVETAP_HIP(hipGraphNode_t) *pDependencies;
        size_t numDependencies;
        const WAVETAP_HIP(hipKernelNodeParams) *pNodeParams;
    } hipGraphAddKernelNode;
    struct {
        WAVETAP_HIP(hipGraphNode_t) *pGraphNode;
        WAVETAP_HIP(hipGraph_t) graph;
        const WAVETAP_HIP(hipGraphNode_t) *pDependencies;
        size_t numDependencies;
        WAVETAP_HIP_RECENT(hipMemAllocNodeParams) *pNodeParams;
    } hipGraphAddMemAllocNode;
    struct {
        WAVETAP_HIP(hipGraphNode_t) *pGraphNode;
        WAVETAP_HIP(hipGraph_t) graph;
        const WAVETAP_HIP(hipGraphNode_t) *pDependencies;
        size_t numDependencies;
        void *dev_ptr;
    } hipGraphAddMemFreeNode;
    struct {
        WAVETAP_HIP(hipGraphNode_t) *pGraphNode;
        WAVETAP_HIP(hipGraph_t) graph;
        const WAVETAP_HIP(hipGraphNode_t) *pDependencies;
        size_t numDependencies;
        const WAVETAP_HIP(hipMemcpy3DParms) *pCopyParams;
    } hipGraphAddMemcpyNode;
    struct {
        WAVETAP_HIP(hipGraphNode_t) *pGraphNode;
        WAVETAP_HIP(hipGraph_t) graph;
        const WAVETAP_HIP(hipGraphNode_t) *pDependencies;
        size_t numDependencies;
        void *dst;
        const void *src;
        size_t count;
        WAVETAP_HIP(hipMemcpyKind) kind;
    } hipGraphAddMemcpyNode1D;
    struct {
        WAVETAP_HIP(hipGraphNode_t) *pGraphNode;
        WAVETAP_HIP(hipGraph_t) graph;
        const WAVETAP_HIP(hipGraphNode_t) *pDependencies;
        size_t numDependencies;
        void *dst;
        const void *symbol;
        size_t count;
        size_t offset;
        WAVETAP_HIP(hipMemcpyKind) kind;
    } hipGraphAddMemcpyNodeFromSymbol;
    struct {
        WAVETAP_HIP(hipGraphNode_t) *pGraphNode;
        WAVETAP_HIP(hipGraph_t) graph;
        const WAVETAP_HIP(hipGraphNode_t) *pDependencies;
        size_t numDependencies;
        const void *symbol;
        const void *src;
        size_t count;
        size_t offset;
        WAVETAP_HIP(hipMemcpyKind) kind;
    } hipGraphAddMemcpyNodeToSymbol;
    struct {
        WAVETAP_HIP(hipGraphNode_t) *pGraphNode;
        WAVETAP_HIP(hipGraph_t) graph;
        const WAVETAP_HIP(hipGraphNode_t) *pDependencies;
        size_t numDependencies;
        const WAVETAP_HIP(hipMemsetParams) *pMemsetParams;
    } hipGraphAddMemsetNode;
    struct {
        WAVETAP_HIP(hipGraphNode_t) node;
        WAVETAP_HIP(hipGraph_t) *pGraph;
    } hipGraphChildGraphNodeGetGraph;
    struct {
        WAVETAP_HIP(hipGraph_t) *pGraphClone;
        WAVETAP_HIP(hipGraph_t) originalGraph;
    } hipGraphClone;
    struct {
        WAVETAP_HIP(hipGraph_t) *pGraph;
        unsigned int flags;
    } hipGraphCreate;
    struct {
        WAVETAP_HIP(hipGraph_t) graph;
        const char *path;
        unsigned int flags;
    } hipGraphDebugDotPrint;
    struct {
        WAVETAP_HIP(hipGraph_t) graph;
    } hipGraphDestroy;
    struct {
        WAVETAP_HIP(hipGraphNode_t) node;
    } hipGraphDestroyNode;
    struct {
        WAVETAP_HIP(hipGraphNode_t) node;
        WAVETAP_HIP(hipEvent_t) *event_out;
    } hipGraphEventRecordNodeGetEvent;
    struct {
        WAVETAP_HIP(hipGraphNode_t) node;
        WAVETAP_HIP(hipEvent_t) event;
    } hipGraphEventRecordNodeSetEvent;
    struct {
        WAVETAP_HIP(hipGraphNode_t) node;
        WAVETAP_HIP(hipEvent_t) *event_out;
    } hipGraphEventWaitNodeGetEvent;
    struct {
        WAVETAP_HIP(hipGraphNode_t) node;
        WAVETAP_HIP(hipEvent_t) event;
    } hipGraphEventWaitNodeSetEvent;
    struct {
        WAVETAP_HIP(hipGraphExec_t) hGraphExec;
        WAVETAP_HIP(hipGraphNode_t) node;
        WAVETAP_HIP(hipGraph_t) childGraph;
    } hipGraphExecChildGraphNodeSetParams;
    struct {
        WAVETAP_HIP(hipGraphExec_t) graphExec;
    } hipGraphExecDestroy;
    struct {
        WAVETAP_HIP(hipGraphExec_t) hGraphExec;
        WAVETAP_HIP(hipGraphNode_t) hNode;
        WAVETAP_HIP(hipEvent_t) event;
    } hipGraphExecEventRecordNodeSetEvent;
    struct {
        WAVETAP_HIP(hipGraphExec_t) hGraphExec;
        WAVETAP_HIP(hipGraphNode_t) hNode;
        WAVETAP_HIP(hipEvent_t) event;
    } hipGraphExecEventWaitNodeSetEvent;
    struct {
        WAVETAP_HIP(hipGraphExec_t) hGraphExec;
        WAVETAP_HIP(hipGraphNode_t) node;
        const WAVETAP_HIP(hipHostNodeParams) *pNodeParams;
    } hipGraphExecHostNodeSetParams;
    struct {
        WAVETAP_HIP(hipGraphExec_t) hGraphExec;
        WAVETAP_HIP(hipGraphNode_t) node;
        const WAVETAP_HIP(hipKernelNodeParams) *pNodeParams;
    } hipGraphExecKernelNodeSetParams;
    struct {
        WAVETAP_HIP(hipGraphExec_t) hGraphExec;
        WAVETAP_HIP(hipGraphNode_t) node;
        WAVETAP_HIP(hipMemcpy3DParms) *pNodeParams;
    } hipGraphExecMemcpyNodeSetParams;
    struct {
        WAVETAP_HIP(hipGraphExec_t) hGraphExec;
        WAVETAP_HIP(hipGraphNode_t) node;
        void *dst;
        const void *src;
        size_t count;
        WAVETAP_HIP(hipMemcpyKind) kind;
    } hipGraphExecMemcpyNodeSetParams1D;
    struct {
        WAVETAP_HIP(hipGraphExec_t) hGraphExec;
        WAVETAP_HIP(hipGraphNode_t) node;
        void *dst;
        const void *symbol;
        size_t count;
        size_t offset;
        WAVETAP_HIP(hipMemcpyKind) kind;
    } hipGraphExecMemcpyNodeSetParamsFromSymbol;
    struct {
        WAVETAP_HIP(hipGraphExec_t) hGraphExec;
        WAVETAP_HIP(hipGraphNode_t) node;
        const void *symbol;
        const void *src;
        size_t count;
        size_t offset;
        WAVETAP_HIP(hipMemcpyKind) kind;
    } hipGraphExecMemcpyNodeSetParamsToSymbol;
    struct {
        WAVETAP_HIP(hipGraphExec_t) hGraphExec;
        WAVETAP_HIP(hipGraphNode_t) node;
        const WAVETAP_HIP(hipMemsetParams) *pNodeParams;
    } hipGraphExecMemsetNodeSetParams;
    struct {
        WAVETAP_HIP(hipGraphExec_t) hGraphExec;
        WAVETAP_HIP(hipGraph_t) hGraph;
        WAVETAP_HIP(hipGraphNode_t) *hErrorNode_out;
        WAVETAP_HIP(hipGraphExecUpdateResult) *updateResult_out;
    } hipGraphExecUpdate;
    struct {
        WAVETAP_HIP(hipGraph_t) graph;
        WAVETAP_HIP(hipGraphNode_t) *from;
        WAVETAP_HIP(hipGraphNode_t) *to;
        size_t *numEdges;
    } hipGraphGetEdges;
    struct {
        WAVETAP_HIP(hipGraph_t) graph;
        WAVETAP_HIP(hipGraphNode_t) *nodes;
        size_t *numNodes;
    } hipGraphGetNodes;
    struct {
        WAVETAP_HIP(hipGraph_t) graph;
        WAVETAP_HIP(hipGraphNode_t) *pRootNodes;
        size_t *pNumRootNodes;
    } hipGraphGetRootNodes;
    struct {
        WAVETAP_HIP(hipGraphNode_t) node;
        WAVETAP_HIP(hipHostNodeParams) *pNodeParams;
    } hipGraphHostNodeGetParams;
    struct {
        WAVETAP_HIP(hipGraphNode_t) node;
        const WAVETAP_HIP(hipHostNodeParams) *pNodeParams;
    } hipGraphHostNodeSetParams;
    struct {
        WAVETAP_HIP(hipGraphExec_t) *pGraphExec;
        WAVETAP_HIP(hipGraph_t) graph;
        WAVETAP_HIP(hipGraphNode_t) *pErrorNode;
        void *pLogBuffer;
        size_t bufferSize;
    } hipGraphInstantiate;
    struct {
        WAVETAP_HIP(hipGraphExec_t) *pGraphExec;
        WAVETAP_HIP(hipGraph_t) graph;
        unsigned long long flags;
    } hipGraphInstantiateWithFlags;
    struct {
        WAVETAP_HIP(hipGraphNode_t) hSrc;
        WAVETAP_HIP(hipGraphNode_t) hDst;
    } hipGraphKernelNodeCopyAttributes;
    struct {
        WAVETAP_HIP(hipGraphNode_t) hNode;
        WAVETAP_HIP_RECENT(hipLaunchAttributeID) attr;
        WAVETAP_HIP_RECENT(hipLaunchAttributeValue) *value;
    } hipGraphKernelNodeGetAttribute;
    struct {
        WAVETAP_HIP(hipGraphNode_t) node;
        WAVETAP_HIP(hipKernelNodeParams) *pNodeParams;
    } hipGraphKernelNodeGetParams;
    struct {
        WAVETAP_HIP(hipGraphNode_t) hNode;
        WAVETAP_HIP_RECENT(hipLaunchAttributeID) attr;
        const WAVETAP_HIP_RECENT(hipLaunchAttributeValue) *value;
    } hipGraphKernelNodeSetAttribute;
    struct {
        WAVETAP_HIP(hipGraphNode_t) node;
        const WAVETAP_HIP(hipKernelNodeParams) *pNodeParams;
    } hipGraphKernelNodeSetParams;
    struct {
        WAVETAP_HIP(hipGraphExec_t) graphExec;
        WAVETAP_HIP(hipStream_t) stream;
    } hipGraphLaunch;
    struct {
        WAVETAP_HIP(hipGraphNode_t) node;
        WAVETAP_HIP_RECENT(hipMemAllocNodeParams) *pNodeParams;
    } hipGraphMemAllocNodeGetParams;
    struct {
        WAVETAP_HIP(hipGraphNode_t) node;
        void *dev_ptr;
    } hipGraphMemFreeNodeGetParams;
    struct {
        WAVETAP_HIP(hipGraphNode_t) node;
        WAVETAP_HIP(hipMemcpy3DParms) *pNodeParams;
    } hipGraphMemcpyNodeGetParams;
    struct {
        WAVETAP_HIP(hipGraphNode_t) node;
        const WAVETAP_HIP(hipMemcpy3DParms) *pNodeParams;
    } hipGraphMemcpyNodeSetParams;
    struct {
        WAVETAP_HIP(hipGraphNode_t) node;
        void *dst;
        const void *src;
        size_t count;
        WAVETAP_HIP(hipMemcpyKind) kind;
    } hipGraphMemcpyNodeSetParams1D;
    struct {
        WAVETAP_HIP(hipGraphNode_t) node;
        void *dst;
        const void *symbol;
        size_t count;
        size_t offset;
        WAVETAP_HIP(hipMemcpyKind) kind;
    } hipGraphMemcpyNodeSetParamsFromSymbol;
    struct {
        WAVETAP_HIP(hipGraphNode_t) node;
        const void *symbol;
        const void *src;
        size_t count;
        size_t offset;
        WAVETAP_HIP(hipMemcpyKind) kind;
    } hipGraphMemcpyNodeSetParamsToSymbol;
    struct {
        WAVETAP_HIP(hipGraphNode_t) node;
        WAVETAP_HIP(hipMemsetParams) *pNodeParams;
    } hipGraphMemsetNodeGetParams;
    struct {
        WAVETAP_HIP(hipGraphNode_t) node;
        const WAVETAP_HIP(hipMemsetParams) *pNodeParams;
    } hipGraphMemsetNodeSetParams;
    struct {
        WAVETAP_HIP(hipGraphNode_t) *pNode;
        WAVETAP_HIP(hipGraphNode_t) originalNode;
        WAVETAP_HIP(hipGraph_t) clonedGraph;
    } hipGraphNodeFindInClone;
    struct {
        WAVETAP_HIP(hipGraphNode_t) node;
        WAVETAP_HIP(hipGraphNode_t) *pDependencies;
        size_t *pNumDependencies;
    } hipGraphNodeGetDependencies;
    struct {
        WAVETAP_HIP(hipGraphNode_t) node;
        WAVETAP_HIP(hipGraphNode_t) *pDependentNodes;
        size_t *pNumDependentNodes;
    } hipGraphNodeGetDependentNodes;
    struct {
        WAVETAP_HIP(hipGraphExec_t) hGraphExec;
        WAVETAP_HIP(hipGraphNode_t) hNode;
        unsigned int *isEnabled;
    } hipGraphNodeGetEnabled;
    struct {
        WAVETAP_HIP(hipGraphNode_t) node;
        WAVETAP_HIP(hipGraphNodeType) *pType;
    } hipGraphNodeGetType;
    struct {
        WAVETAP_HIP(hipGraphExec_t) hGraphExec;
        WAVETAP_HIP(hipGraphNode_t) hNode;
        unsigned int isEnabled;
    } hipGraphNodeSetEnabled;
    struct {
        WAVETAP_HIP(hipGraph_t) graph;
        WAVETAP_HIP_RECENT(hipUserObject_t) object;
        unsigned int count;
    } hipGraphReleaseUserObject;
    struct {
        WAVETAP_HIP(hipGraph_t) graph;
        const WAVETAP_HIP(hipGraphNode_t) *from;
        const WAVETAP_HIP(hipGraphNode_t) *to;
        size_t numDependencies;
    } hipGraphRemoveDependencies;
    struct {
        WAVETAP_HIP(hipGraph_t) graph;
        WAVETAP_HIP_RECENT(hipUserObject_t) object;
        unsigned int count;
        unsigned int flags;
    } hipGraphRetainUserObject;
    struct {
        WAVETAP_HIP(hipGraphExec_t) graphExec;
        WAVETAP_HIP(hipStream_t) stream;
    } hipGraphUpload;
    struct {
        WAVETAP_HIP(hipGraphicsResource) **resource;
        WAVETAP_HIP_RECENT(GLuint) buffer;
        unsigned int flags;
    } hipGraphicsGLRegisterBuffer;
    struct {
        WAVETAP_HIP(hipGraphicsResource) **resource;
        WAVETAP_HIP_RECENT(GLuint) image;
        WAVETAP_HIP_RECENT(GLenum) target;
        unsigned int flags;
    } hipGraphicsGLRegisterImage;
    struct {
        int count;
        WAVETAP_HIP(hipGraphicsResource_t) *resources;
        WAVETAP_HIP(hipStream_t) stream;
    } hipGraphicsMapResources;
    struct {
        void **devPtr;
        size_t *size;
        WAVETAP_HIP(hipGraphicsResource_t) resource;
    } hipGraphicsResourceGetMappedPointer;
    struct {
        WAVETAP_HIP(hipArray_t) *array;
        WAVETAP_HIP(hipGraphicsResource_t) resource;
        unsigned int arrayIndex;
        unsigned int mipLevel;
    } hipGraphicsSubResourceGetMappedArray;
    struct {
        int count;
        WAVETAP_HIP(hipGraphicsResource_t) *resources;
        WAVETAP_HIP(hipStream_t) stream;
    } hipGraphicsUnmapResources;
    struct {
        WAVETAP_HIP(hipGraphicsResource_t) resource;
    } hipGraphicsUnregisterResource;
    struct {
        void **ptr;
        size_t size;
        unsigned int flags;
    } hipHostAlloc;
    struct {
        void *ptr;
    } hipHostFree;
    struct {
        void **devPtr;
        void *hstPtr;
        unsigned int flags;
    } hipHostGetDevicePointer;
    struct {
        unsigned int *flagsPtr;
        void *hostPtr;
    } hipHostGetFlags;
    struct {
        void **ptr;
        size_t size;
        unsigned int flags;
    } hipHostMalloc;
    struct {
        void *hostPtr;
        size_t sizeBytes;
        unsigned int flags;
    } hipHostRegister;
    struct {
        void *hostPtr;
    } hipHostUnregister;
    struct {
        WAVETAP_HIP(hipExternalMemory_t) *extMem_out;
        const WAVETAP_HIP(hipExternalMemoryHandleDesc) *memHandleDesc;
    } hipImportExternalMemory;
    struct {
        WAVETAP_HIP(hipExternalSemaphore_t) *extSem_out;
        const WAVETAP_HIP(hipExternalSemaphoreHandleDesc) *semHandleDesc;
    } hipImportExternalSemaphore;
    struct {
        unsigned int flags;
    } hipInit;
    struct {
        void *devPtr;
    } hipIpcCloseMemHandle;
    struct {
        WAVETAP_HIP(hipIpcEventHandle_t) *handle;
        WAVETAP_HIP(hipEvent_t) event;
    } hipIpcGetEventHandle;
    struct {
        WAVETAP_HIP(hipIpcMemHandle_t) *handle;
        void *devPtr;
    } hipIpcGetMemHandle;
    struct {
        WAVETAP_HIP(hipEvent_t) *event;
        WAVETAP_HIP(hipIpcEventHandle_t) handle;
    } hipIpcOpenEventHandle;
    struct {
        void **devPtr;
        WAVETAP_HIP(hipIpcMemHandle_t) handle;
        unsigned int flags;
    } hipIpcOpenMemHandle;
    struct {
        WAVETAP_HIP(hipFunction_t) func;
    } hipKernelNameRef;
    struct {
        const void *hostFunction;
        WAVETAP_HIP(hipStream_t) stream;
    } hipKernelNameRefByPtr;
    struct {
        const void *func;
    } hipLaunchByPtr;
    struct {
        const void *func;
        rocprofiler_dim3_t gridDim;
        rocprofiler_dim3_t blockDimX;
        void **kernelParams;
        unsigned int sharedMemBytes;
        WAVETAP_HIP(hipStream_t) stream;
    } hipLaunchCooperativeKernel;
    struct {
        WAVETAP_HIP(hipLaunchParams) *launchParamsList;
        int numDevices;
        unsigned int flags;
    } hipLaunchCooperativeKernelMultiDevice;
    struct {
        WAVETAP_HIP(hipStream_t) stream;
        WAVETAP_HIP(hipHostFn_t) fn;
        void *userData;
    } hipLaunchHostFunc;
    struct {
        const void *function_address;
        rocprofiler_dim3_t numBlocks;
        rocprofiler_dim3_t dimBlocks;
        void **args;
        size_t sharedMemBytes;
        WAVETAP_HIP(hipStream_t) stream;
    } hipLaunchKernel;
    struct {
        void **ptr;
        size_t size;
    } hipMalloc;
    struct {
        WAVETAP_HIP(hipPitchedPtr) *pitchedDevPtr;
        WAVETAP_HIP(hipExtent) extent;
    } hipMalloc3D;
    struct {
        WAVETAP_HIP(hipArray_t) *array;
        const struct WAVETAP_HIP(hipChannelFormatDesc) *desc;
        struct WAVETAP_HIP(hipExtent) extent;
        unsigned int flags;
    } hipMalloc3DArray;
    struct {
        WAVETAP_HIP(hipArray_t) *array;
        const WAVETAP_HIP(hipChannelFormatDesc) *desc;
        size_t width;
        size_t height;
        unsigned int flags;
    } hipMallocArray;
    struct {
        void **dev_ptr;
        size_t size;
        WAVETAP_HIP(hipStream_t) stream;
    } hipMallocAsync;
    struct {
        void **dev_ptr;
        size_t size;
        WAVETAP_HIP(hipMemPool_t) mem_pool;
        WAVETAP_HIP(hipStream_t) stream;
    } hipMallocFromPoolAsync;
    struct {
        void **ptr;
        size_t size;
    } hipMallocHost;
    struct {
        void **dev_ptr;
        size_t size;
        unsigned int flags;
    } hipMallocManaged;
    struct {
        WAVETAP_HIP(hipMipmappedArray_t) *mipmappedArray;
        const struct WAVETAP_HIP(hipChannelFormatDesc) *desc;
        struct WAVETAP_HIP(hipExtent) extent;
        unsigned int numLevels;
        unsigned int flags;
    } hipMallocMipmappedArray;
    struct {
        void **ptr;
        size_t *pitch;
        size_t width;
        size_t height;
    } hipMallocPitch;
    struct {
        void *devPtr;
        size_t size;
    } hipMemAddressFree;
    struct {
        void **ptr;
        size_t size;
        size_t alignment;
        void *addr;
        unsigned long long flags;
    } hipMemAddressReserve;
    struct {
        const void *dev_ptr;
        size_t count;
        WAVETAP_HIP(hipMemoryAdvise) advice;
        int device;
    } hipMemAdvise;
    struct {
        void **ptr;
        size_t size;
    } hipMemAllocHost;
    struct {
        WAVETAP_HIP(hipDeviceptr_t) *dptr;
        size_t *pitch;
        size_t widthInBytes;
        size_t height;
        unsigned int elementSizeBytes;
    } hipMemAllocPitch;
    struct {
        WAVETAP_HIP(hipMemGenericAllocationHandle_t) *handle;
        size_t size;
        const WAVETAP_HIP(hipMemAllocationProp) *prop;
        unsigned long long flags;
    } hipMemCreate;
    struct {
        void *shareableHandle;
        WAVETAP_HIP(hipMemGenericAllocationHandle_t) handle;
        WAVETAP_HIP(hipMemAllocationHandleType) handleType;
        unsigned long long flags;
    } hipMemExportToShareableHandle;
    struct {
        unsigned long long *flags;
        const WAVETAP_HIP(hipMemLocation) *location;
        void *ptr;
    } hipMemGetAccess;
    struct {
        WAVETAP_HIP(hipDeviceptr_t) *pbase;
        size_t *psize;
        WAVETAP_HIP(hipDeviceptr_t) dptr;
    } hipMemGetAddressRange;
    struct {
        size_t *granularity;
        const WAVETAP_HIP(hipMemAllocationProp) *prop;
        WAVETAP_HIP(hipMemAllocationGranularity_flags) option;
    } hipMemGetAllocationGranularity;
    struct {
        WAVETAP_HIP(hipMemAllocationProp) *prop;
        WAVETAP_HIP(hipMemGenericAllocationHandle_t) handle;
    } hipMemGetAllocationPropertiesFromHandle;
    struct {
        size_t *free;
        size_t *total;
    } hipMemGetInfo;
    struct {
        WAVETAP_HIP(hipMemGenericAllocationHandle_t) *handle;
        void *osHandle;
        WAVETAP_HIP(hipMemAllocationHandleType) shHandleType;
    } hipMemImportFromShareableHandle;
    struct {
        void *ptr;
        size_t size;
        size_t offset;
        WAVETAP_HIP(hipMemGenericAllocationHandle_t) handle;
        unsigned long long flags;
    } hipMemMap;
    struct {
        WAVETAP_HIP(hipArrayMapInfo) *mapInfoList;
        unsigned int count;
        WAVETAP_HIP(hipStream_t) stream;
    } hipMemMapArrayAsync;
    struct {
        WAVETAP_HIP(hipMemPool_t) *mem_pool;
        const WAVETAP_HIP(hipMemPoolProps) *pool_props;
    } hipMemPoolCreate;
    struct {
        WAVETAP_HIP(hipMemPool_t) mem_pool;
    } hipMemPoolDestroy;
    struct {
        WAVETAP_HIP(hipMemPoolPtrExportData) *export_data;
        void *dev_ptr;
    } hipMemPoolExportPointer;
    struct {
        void *shared_handle;
        WAVETAP_HIP(hipMemPool_t) mem_pool;
        WAVETAP_HIP(hipMemAllocationHandleType) handle_type;
        unsigned int flags;
    } hipMemPoolExportToShareableHandle;
    struct {
        WAVETAP_HIP(hipMemAccessFlags) *flags;
        WAVETAP_HIP(hipMemPool_t) mem_pool;
        WAVETAP_HIP(hipMemLocation) *location;
    } hipMemPoolGetAccess;
    struct {
        WAVETAP_HIP(hipMemPool_t) mem_pool;
        WAVETAP_HIP(hipMemPoolAttr) attr;
        void *value;
    } hipMemPoolGetAttribute;
    struct {
        WAVETAP_HIP(hipMemPool_t) *mem_pool;
        void *shared_handle;
        WAVETAP_HIP(hipMemAllocationHandleType) handle_type;
        unsigned int flags;
    } hipMemPoolImportFromShareableHandle;
    struct {
        void **dev_ptr;
        WAVETAP_HIP(hipMemPool_t) mem_pool;
        WAVETAP_HIP(hipMemPoolPtrExportData) *export_data;
    } hipMemPoolImportPointer;
    struct {
        WAVETAP_HIP(hipMemPool_t) mem_pool;
        const WAVETAP_HIP(hipMemAccessDesc) *desc_list;
        size_t count;
    } hipMemPoolSetAccess;
    struct {
        WAVETAP_HIP(hipMemPool_t) mem_pool;
        WAVETAP_HIP(hipMemPoolAttr) attr;
        void *value;
    } hipMemPoolSetAttribute;
    struct {
        WAVETAP_HIP(hipMemPool_t) mem_pool;
        size_t min_bytes_to_hold;
    } hipMemPoolTrimTo;
    struct {
        const void *dev_ptr;
        size_t count;
        int device;
        WAVETAP_HIP(hipStream_t) stream;
    } hipMemPrefetchAsync;
    struct {
        void *ptr;
        size_t *size;
    } hipMemPtrGetInfo;
    struct {
        void *data;
        size_t data_size;
        WAVETAP_HIP(hipMemRangeAttribute) attribute;
        const void *dev_ptr;
        size_t count;
    } hipMemRangeGetAttribute;
    struct {
        void **data;
        size_t *data_sizes;
        WAVETAP_HIP(hipMemRangeAttribute) *attributes;
        size_t num_attributes;
        const void *dev_ptr;
        size_t count;
    } hipMemRangeGetAttributes;
    struct {
        WAVETAP_HIP(hipMemGenericAllocationHandle_t) handle;
    } hipMemRelease;
    struct {
        WAVETAP_HIP(hipMemGenericAllocationHandle_t) *handle;
        void *addr;
    } hipMemRetainAllocationHandle;
    struct {
        void *ptr;
        size_t size;
        const WAVETAP_HIP(hipMemAccessDesc) *desc;
        size_t count;
    } hipMemSetAccess;
    struct {
        void *ptr;
        size_t size;
    } hipMemUnmap;
    struct {
        void *dst;
        const void *src;
        size_t sizeBytes;
        WAVETAP_HIP(hipMemcpyKind) kind;
    } hipMemcpy;
    struct {
        void *dst;
        size_t dpitch;
        const void *src;
        size_t spitch;
        size_t width;
        size_t height;
        WAVETAP_HIP(hipMemcpyKind) kind;
    } hipMemcpy2D;
    struct {
        void *dst;
        size_t dpitch;
        const void *src;
        size_t spitch;
        size_t width;
        size_t height;
        WAVETAP_HIP(hipMemcpyKind) kind;
        WAVETAP_HIP(hipStream_t) stream;
    } hipMemcpy2DAsync;
    struct {
        void *dst;
        size_t dpitch;
        WAVETAP_HIP(hipArray_const_t) src;
        size_t wOffset;
        size_t hOffset;
        size_t width;
        size_t height;
        WAVETAP_HIP(hipMemcpyKind) kind;
    } hipMemcpy2DFromArray;
    struct {
        void *dst;
        size_t dpitch;
        WAVETAP_HIP(hipArray_const_t) src;
        size_t wOffset;
        size_t hOffset;
        size_t width;
        size_t height;
        WAVETAP_HIP(hipMemcpyKind) kind;
        WAVETAP_HIP(hipStream_t) stream;
    } hipMemcpy2DFromArrayAsync;
    struct {
        WAVETAP_HIP(hipArray_t) dst;
        size_t wOffset;
        size_t hOffset;
        const void *src;
        size_t spitch;
        size_t width;
        size_t height;
        WAVETAP_HIP(hipMemcpyKind) kind;
    } hipMemcpy2DToArray;
    struct {
        WAVETAP_HIP(hipArray_t) dst;
        size_t wOffset;
        size_t hOffset;
        const void *src;
        size_t spitch;
        size_t width;
        size_t height;
        WAVETAP_HIP(hipMemcpyKind) kind;
        WAVETAP_HIP(hipStream_t) stream;
    } hipMemcpy2DToArrayAsync;
    struct {
        const struct WAVETAP_HIP(hipMemcpy3DParms) *p;
    } hipMemcpy3D;
    struct {
        const struct WAVETAP_HIP(hipMemcpy3DParms) *p;
        WAVETAP_HIP(hipStream_t) stream;
    } hipMemcpy3DAsync;
    struct {
        void *dst;
        const void *src;
        size_t sizeBytes;
        WAVETAP_HIP(hipMemcpyKind) kind;
        WAVETAP_HIP(hipStream_t) stream;
    } hipMemcpyAsync;
    struct {
        void *dst;
        WAVETAP_HIP(hipArray_t) srcArray;
        size_t srcOffset;
        size_t count;
    } hipMemcpyAtoH;
    struct {
        WAVETAP_HIP(hipDeviceptr_t) dst;
        WAVETAP_HIP(hipDeviceptr_t) src;
        size_t sizeBytes;
    } hipMemcpyDtoD;
    struct {
        WAVETAP_HIP(hipDeviceptr_t) dst;
        WAVETAP_HIP(hipDeviceptr_t) src;
        size_t sizeBytes;
        WAVETAP_HIP(hipStream_t) stream;
    } hipMemcpyDtoDAsync;
    struct {
        void *dst;
        WAVETAP_HIP(hipDeviceptr_t) src;
        size_t sizeBytes;
    } hipMemcpyDtoH;
    struct {
        void *dst;
        WAVETAP_HIP(hipDeviceptr_t) src;
        size_t sizeBytes;
        WAVETAP_HIP(hipStream_t) stream;
    } hipMemcpyDtoHAsync;
    struct {
        void *dst;
        WAVETAP_HIP(hipArray_const_t) srcArray;
        size_t wOffset;
        size_t hOffset;
        size_t count;
        WAVETAP_HIP(hipMemcpyKind) kind;
    } hipMemcpyFromArray;
    struct {
        void *dst;
        const void *symbol;
        size_t sizeBytes;
        size_t offset;
        WAVETAP_HIP(hipMemcpyKind) kind;
    } hipMemcpyFromSymbol;
    struct {
        void *dst;
        const void *symbol;
        size_t sizeBytes;
        size_t offset;
        WAVETAP_HIP(hipMemcpyKind) kind;
        WAVETAP_HIP(hipStream_t) stream;
    } hipMemcpyFromSymbolAsync;
    struct {
        WAVETAP_HIP(hipArray_t) dstArray;
        size_t dstOffset;
        const void *srcHost;
        size_t count;
    } hipMemcpyHtoA;
    struct {
        WAVETAP_HIP(hipDeviceptr_t) dst;
        const void *src;
        size_t sizeBytes;
    } hipMemcpyHtoD;
    struct {
        WAVETAP_HIP(hipDeviceptr_t) dst;
        const void *src;
        size_t sizeBytes;
        WAVETAP_HIP(hipStream_t) stream;
    } hipMemcpyHtoDAsync;
    struct {
        const WAVETAP_HIP(hip_Memcpy2D) *pCopy;
    } hipMemcpyParam2D;
    struct {
        const WAVETAP_HIP(hip_Memcpy2D) *pCopy;
        WAVETAP_HIP(hipStream_t) stream;
    } hipMemcpyParam2DAsync;
    struct {
        void *dst;
        int dstDeviceId;
        const void *src;
        int srcDeviceId;
        size_t sizeBytes;
    } hipMemcpyPeer;
    struct {
        void *dst;
        int dstDeviceId;
        const void *src;
        int srcDevice;
        size_t sizeBytes;
        WAVETAP_HIP(hipStream_t) stream;
    } hipMemcpyPeerAsync;
    struct {
        WAVETAP_HIP(hipArray_t) dst;
        size_t wOffset;
        size_t hOffset;
        const void *src;
        size_t count;
        WAVETAP_HIP(hipMemcpyKind) kind;
    } hipMemcpyToArray;
    struct {
        const void *symbol;
        const void *src;
        size_t sizeBytes;
        size_t offset;
        WAVETAP_HIP(hipMemcpyKind) kind;
    } hipMemcpyToSymbol;
    struct {
        const void *symbol;
        const void *src;
        size_t sizeBytes;
        size_t offset;
        WAVETAP_HIP(hipMemcpyKind) kind;
        WAVETAP_HIP(hipStream_t) stream;
    } hipMemcpyToSymbolAsync;
    struct {
        void *dst;
        const void *src;
        size_t sizeBytes;
        WAVETAP_HIP(hipMemcpyKind) kind;
        WAVETAP_HIP(hipStream_t) stream;
    } hipMemcpyWithStream;
    struct {
        void *dst;
        int value;
        size_t sizeBytes;
    } hipMemset;
    struct {
        void *dst;
        size_t pitch;
        int value;
        size_t width;
        size_t height;
    } hipMemset2D;
    struct {
        void *dst;
        size_t pitch;
        int value;
        size_t width;
        size_t height;
        WAVETAP_HIP(hipStream_t) stream;
    } hipMemset2DAsync;
    struct {
        WAVETAP_HIP(hipPitchedPtr) pitchedDevPtr;
        int value;
        WAVETAP_HIP(hipExtent) extent;
    } hipMemset3D;
    struct {
        WAVETAP_HIP(hipPitchedPtr) pitchedDevPtr;
        int value;
        WAVETAP_HIP(hipExtent) extent;
        WAVETAP_HIP(hipStream_t) stream;
    } hipMemset3DAsync;
    struct {
        void *dst;
        int value;
        size_t sizeBytes;
        WAVETAP_HIP(hipStream_t) stream;
    } hipMemsetAsync;
    struct {
        WAVETAP_HIP(hipDeviceptr_t) dest;
        unsigned short value;
        size_t count;
    } hipMemsetD16;
    struct {
        WAVETAP_HIP(hipDeviceptr_t) dest;
        unsigned short value;
        size_t count;
        WAVETAP_HIP(hipStream_t) stream;
    } hipMemsetD16Async;
    struct {
        WAVETAP_HIP(hipDeviceptr_t) dest;
        int value;
        size_t count;
    } hipMemsetD32;
    struct {
        WAVETAP_HIP(hipDeviceptr_t) dst;
        int value;
        size_t count;
        WAVETAP_HIP(hipStream_t) stream;
    } hipMemsetD32Async;
    struct {
        WAVETAP_HIP(hipDeviceptr_t) dest;
        unsigned char value;
        size_t count;
    } hipMemsetD8;
    struct {
        WAVETAP_HIP(hipDeviceptr_t) dest;
        unsigned char value;
        size_t count;
        WAVETAP_HIP(hipStream_t) stream;
    } hipMemsetD8Async;
    struct {
        WAVETAP_HIP(hipMipmappedArray_t) *pHandle;
        WAVETAP_HIP(HIP_ARRAY3D_DESCRIPTOR) *pMipmappedArrayDesc;
        unsigned int numMipmapLevels;
    } hipMipmappedArrayCreate;
    struct {
        WAVETAP_HIP(hipMipmappedArray_t) hMipmappedArray;
    } hipMipmappedArrayDestroy;
    struct {
        WAVETAP_HIP(hipArray_t) *pLevelArray;
        WAVETAP_HIP(hipMipmappedArray_t) hMipMappedArray;
        unsigned int level;
    } hipMipmappedArrayGetLevel;
    struct {
        WAVETAP_HIP(hipFunction_t) *function;
        WAVETAP_HIP(hipModule_t) module;
        const char *kname;
    } hipModuleGetFunction;
    struct {
        WAVETAP_HIP(hipDeviceptr_t) *dptr;
        size_t *bytes;
        WAVETAP_HIP(hipModule_t) hmod;
        const char *name;
    } hipModuleGetGlobal;
    struct {
        WAVETAP_HIP(textureReference) **texRef;
        WAVETAP_HIP(hipModule_t) hmod;
        const char *name;
    } hipModuleGetTexRef;
    struct {
        WAVETAP_HIP(hipFunction_t) func;
        unsigned int gridDimX;
        unsigned int gridDimY;
        unsigned int gridDimZ;
        unsigned int blockDimX;
        unsigned int blockDimY;
        unsigned int blockDimZ;
        unsigned int sharedMemBytes;
        WAVETAP_HIP(hipStream_t) stream;
        void **kernelParams;
    } hipModuleLaunchCooperativeKernel;
    struct {
        WAVETAP_HIP_RECENT(hipFunctionLaunchParams) *launchParamsList;
        unsigned int numDevices;
        unsigned int flags;
    } hipModuleLaunchCooperativeKernelMultiDevice;
    struct {
        WAVETAP_HIP(hipFunction_t) func;
        unsigned int gridDimX;
        unsigned int gridDimY;
        unsigned int gridDimZ;
        unsigned int blockDimX;
        unsigned int blockDimY;
        unsigned int blockDimZ;
        unsigned int sharedMemBytes;
        WAVETAP_HIP(hipStream_t) stream;
        void **kernelParams;
        void **extra;
    } hipModuleLaunchKernel;
    struct {
        WAVETAP_HIP(hipModule_t) *module;
        const char *fname;
    } hipModuleLoad;
    struct {
        WAVETAP_HIP(hipModule_t) *module;
        const void *image;
    } hipModuleLoadData;
    struct {
        WAVETAP_HIP(hipModule_t) *module;
        const void *image;
        unsigned int numOptions;
        WAVETAP_HIP(hipJitOption) *options;
        void **optionValues;
    } hipModuleLoadDataEx;
    struct {
        int *numBlocks;
        WAVETAP_HIP(hipFunction_t) func;
        int blockSize;
        size_t dynSharedMemPerBlk;
    } hipModuleOccupancyMaxActiveBlocksPerMultiprocessor;
    struct {
        int *numBlocks;
        WAVETAP_HIP(hipFunction_t) func;
        int blockSize;
        size_t dynSharedMemPerBlk;
        unsigned int flags;
    } hipModuleOccupancyMaxActiveBlocksPerMultiprocessorWithFlags;
    struct {
        int *gridSize;
        int *blockSize;
        WAVETAP_HIP(hipFunction_t) func;
        size_t dynSharedMemPerBlk;
        int blockSizeLimit;
    } hipModuleOccupancyMaxPotentialBlockSize;
    struct {
        int *gridSize;
        int *blockSize;
        WAVETAP_HIP(hipFunction_t) func;
        size_t dynSharedMemPerBlk;
        int blockSizeLimit;
        unsigned int flags;
    } hipModuleOccupancyMaxPotentialBlockSizeWithFlags;
    struct {
        WAVETAP_HIP(hipModule_t) module;
    } hipModuleUnload;
    struct {
        int *numBlocks;
        const void *func;
        int blockSize;
        size_t dynSharedMemPerBlk;
    } hipOccupancyMaxActiveBlocksPerMultiprocessor;
    struct {
        int *numBlocks;
        const void *func;
        int blockSize;
        size_t dynSharedMemPerBlk;
        unsigned int flags;
    } hipOccupancyMaxActiveBlocksPerMultiprocessorWithFlags;
    struct {
        int *gridSize;
        int *blockSize;
        const void *func;
        size_t dynSharedMemPerBlk;
        int blockSizeLimit;
    } hipOccupancyMaxPotentialBlockSize;
    struct {
        rocprofiler_hip_api_no_args no_args;
    } hipPeekAtLastError;
    struct {
        void *data;
        WAVETAP_HIP(hipPointer_attribute) attribute;
        WAVETAP_HIP(hipDeviceptr_t) ptr;
    } hipPointerGetAttribute;
    struct {
        WAVETAP_HIP(hipPointerAttribute_t) *attributes;
        const void *ptr;
    } hipPointerGetAttributes;
    struct {
        const void *value;
        WAVETAP_HIP(hipPointer_attribute) attribute;
        WAVETAP_HIP(hipDeviceptr_t) ptr;
    } hipPointerSetAttribute;
    struct {
        rocprofiler_hip_api_no_args no_args;
    } hipProfilerStart;
    struct {
        rocprofiler_hip_api_no_args no_args;
    } hipProfilerStop;
    struct {
        int *runtimeVersion;
    } hipRuntimeGetVersion;
    struct {
        int deviceId;
    } hipSetDevice;
    struct {
        unsigned int flags;
    } hipSetDeviceFlags;
    struct {
        const void *arg;
        size_t size;
        size_t offset;
    } hipSetupArgument;
    struct {
        const WAVETAP_HIP(hipExternalSemaphore_t) *extSemArray;
        const WAVETAP_HIP(hipExternalSemaphoreSignalParams) *paramsArray;
        unsigned int numExtSems;
        WAVETAP_HIP(hipStream_t) stream;
    } hipSignalExternalSemaphoresAsync;
    struct {
        WAVETAP_HIP(hipStream_t) stream;
        WAVETAP_HIP(hipStreamCallback_t) callback;
        void *userData;
        unsigned int flags;
    } hipStreamAddCallback;
    struct {
        WAVETAP_HIP(hipStream_t) stream;
        void *dev_ptr;
        size_t length;
        unsigned int flags;
    } hipStreamAttachMemAsync;
    struct {
        WAVETAP_HIP(hipStream_t) stream;
        WAVETAP_HIP(hipStreamCaptureMode) mode;
    } hipStreamBeginCapture;
    struct {
        WAVETAP_HIP(hipStream_t) *stream;
    } hipStreamCreate;
    struct {
        WAVETAP_HIP(hipStream_t) *stream;
        unsigned int flags;
    } hipStreamCreateWithFlags;
    struct {
        WAVETAP_HIP(hipStream_t) *stream;
        unsigned int flags;
        int priority;
    } hipStreamCreateWithPriority;
    struct {
        WAVETAP_HIP(hipStream_t) stream;
    } hipStreamDestroy;
    struct {
        WAVETAP_HIP(hipStream_t) stream;
        WAVETAP_HIP(hipGraph_t) *pGraph;
    } hipStreamEndCapture;
    struct {
        WAVETAP_HIP(hipStream_t) stream;
        WAVETAP_HIP(hipStreamCaptureStatus) *pCaptureStatus;
        unsigned long long *pId;
    } hipStreamGetCaptureInfo;
    struct {
        WAVETAP_HIP(hipStream_t) stream;
        WAVETAP_HIP(hipStreamCaptureStatus) *captureStatus_out;
        unsigned long long *id_out;
        WAVETAP_HIP(hipGraph_t) *graph_out;
        const WAVETAP_HIP(hipGraphNode_t) **dependencies_out;
        size_t *numDependencies_out;
    } hipStreamGetCaptureInfo_v2;
    struct {
        WAVETAP_HIP(hipStream_t) stream;
        WAVETAP_HIP(hipDevice_t) *device;
    } hipStreamGetDevice;
    struct {
        WAVETAP_HIP(hipStream_t) stream;
        unsigned int *flags;
    } hipStreamGetFlags;
    struct {
        WAVETAP_HIP(hipStream_t) stream;
        int *priority;
    } hipStreamGetPriority;
    struct {
        WAVETAP_HIP(hipStream_t) stream;
        WAVETAP_HIP(hipStreamCaptureStatus) *pCaptureStatus;
    } hipStreamIsCapturing;
    struct {
        WAVETAP_HIP(hipStream_t) stream;
    } hipStreamQuery;
    struct {
        WAVETAP_HIP(hipStream_t) stream;
    } hipStreamSynchronize;
    struct {
        WAVETAP_HIP(hipStream_t) stream;
        WAVETAP_HIP(hipGraphNode_t) *dependencies;
        size_t numDependencies;
        unsigned int flags;
    } hipStreamUpdateCaptureDependencies;
    struct {
        WAVETAP_HIP(hipStream_t) stream;
        WAVETAP_HIP(hipEvent_t) event;
        unsigned int flags;
    } hipStreamWaitEvent;
    struct {
        WAVETAP_HIP(hipStream_t) stream;
        void *ptr;
        uint32_t value;
        unsigned int flags;
        uint32_t mask;
    } hipStreamWaitValue32;
    struct {
        WAVETAP_HIP(hipStream_t) stream;
        void *ptr;
        uint64_t value;
        unsigned int flags;
        uint64_t mask;
    } hipStreamWaitValue64;
    struct {
        WAVETAP_HIP(hipStream_t) stream;
        void *ptr;
        uint32_t value;
        unsigned int flags;
    } hipStreamWriteValue32;
    struct {
        WAVETAP_HIP(hipStream_t) stream;
        void *ptr;
        uint64_t value;
        unsigned int flags;
    } hipStreamWriteValue64;
    struct {
        WAVETAP_HIP(hipTextureObject_t) *pTexObject;
        const WAVETAP_HIP(HIP_RESOURCE_DESC) *pResDesc;
        const WAVETAP_HIP(HIP_TEXTURE_DESC) *pTexDesc;
        const WAVETAP_HIP(HIP_RESOURCE_VIEW_DESC) *pResViewDesc;
    } hipTexObjectCreate;
    struct {
        WAVETAP_HIP(hipTextureObject_t) texObject;
    } hipTexObjectDestroy;
    struct {
        WAVETAP_HIP(HIP_RESOURCE_DESC) *pResDesc;
        WAVETAP_HIP(hipTextureObject_t) texObject;
    } hipTexObjectGetResourceDesc;
    struct {
        WAVETAP_HIP(HIP_RESOURCE_VIEW_DESC) *pResViewDesc;
        WAVETAP_HIP(hipTextureObject_t) texObject;
    } hipTexObjectGetResourceViewDesc;
    struct {
        WAVETAP_HIP(HIP_TEXTURE_DESC) *pTexDesc;
        WAVETAP_HIP(hipTextureObject_t) texObject;
    } hipTexObjectGetTextureDesc;
    struct {
        WAVETAP_HIP(hipDeviceptr_t) *dev_ptr;
        const WAVETAP_HIP(textureReference) *texRef;
    } hipTexRefGetAddress;
    struct {
        enum WAVETAP_HIP_RECENT(hipTextureAddressMode) *pam;
        const WAVETAP_HIP(textureReference) *texRef;
        int dim;
    } hipTexRefGetAddressMode;
    struct {
        enum WAVETAP_HIP_RECENT(hipTextureFilterMode) *pfm;
        const WAVETAP_HIP(textureReference) *texRef;
    } hipTexRefGetFilterMode;
    struct {
        unsigned int *pFlags;
        const WAVETAP_HIP(textureReference) *texRef;
    } hipTexRefGetFlags;
    struct {
        WAVETAP_HIP(hipArray_Format) *pFormat;
        int *pNumChannels;
        const WAVETAP_HIP(textureReference) *texRef;
    } hipTexRefGetFormat;
    struct {
        int *pmaxAnsio;
        const WAVETAP_HIP(textureReference) *texRef;
    } hipTexRefGetMaxAnisotropy;
    struct {
        WAVETAP_HIP(hipMipmappedArray_t) *pArray;
        const WAVETAP_HIP(textureReference) *texRef;
    } hipTexRefGetMipMappedArray;
    struct {
        enum WAVETAP_HIP_RECENT(hipTextureFilterMode) *pfm;
        const WAVETAP_HIP(textureReference) *texRef;
    } hipTexRefGetMipmapFilterMode;
    struct {
        float *pbias;
        const WAVETAP_HIP(textureReference) *texRef;
    } hipTexRefGetMipmapLevelBias;
    struct {
        float *pminMipmapLevelClamp;
        float *pmaxMipmapLevelClamp;
        const WAVETAP_HIP(textureReference) *texRef;
    } hipTexRefGetMipmapLevelClamp;
    struct {
        size_t *ByteOffset;
        WAVETAP_HIP(textureReference) *texRef;
        WAVETAP_HIP(hipDeviceptr_t) dptr;
        size_t bytes;
    } hipTexRefSetAddress;
    struct {
        WAVETAP_HIP(textureReference) *texRef;
        const WAVETAP_HIP(HIP_ARRAY_DESCRIPTOR) *desc;
        WAVETAP_HIP(hipDeviceptr_t) dptr;
        size_t Pitch;
    } hipTexRefSetAddress2D;
    struct {
        WAVETAP_HIP(textureReference) *texRef;
        int dim;
        enum WAVETAP_HIP_RECENT(hipTextureAddressMode) am;
    } hipTexRefSetAddressMode;
    struct {
        WAVETAP_HIP(textureReference) *tex;
        WAVETAP_HIP(hipArray_const_t) array;
        unsigned int flags;
    } hipTexRefSetArray;
    struct {
        WAVETAP_HIP(textureReference) *texRef;
        float *pBorderColor;
    } hipTexRefSetBorderColor;
    struct {
        WAVETAP_HIP(textureReference) *texRef;
        enum WAVETAP_HIP_RECENT(hipTextureFilterMode) fm;
    } hipTexRefSetFilterMode;
    struct {
        WAVETAP_HIP(textureReference) *texRef;
        unsigned int Flags;
    } hipTexRefSetFlags;
    struct {
        WAVETAP_HIP(textureReference) *texRef;
        WAVETAP_HIP(hipArray_Format) fmt;
        int NumPackedComponents;
    } hipTexRefSetFormat;
    struct {
        WAVETAP_HIP(textureReference) *texRef;
        unsigned int maxAniso;
    } hipTexRefSetMaxAnisotropy;
    struct {
        WAVETAP_HIP(textureReference) *texRef;
        enum WAVETAP_HIP_RECENT(hipTextureFilterMode) fm;
    } hipTexRefSetMipmapFilterMode;
    struct {
        WAVETAP_HIP(textureReference) *texRef;
        float bias;
    } hipTexRefSetMipmapLevelBias;
    struct {
        WAVETAP_HIP(textureReference) *texRef;
        float minMipMapLevelClamp;
        float maxMipMapLevelClamp;
    } hipTexRefSetMipmapLevelClamp;
    struct {
        WAVETAP_HIP(textureReference) *texRef;
        struct WAVETAP_HIP(hipMipmappedArray) *mipmappedArray;
        unsigned int Flags;
    } hipTexRefSetMipmappedArray;
    struct {
        WAVETAP_HIP(hipStreamCaptureMode) *mode;
    } hipThreadExchangeStreamCaptureMode;
    struct {
        const WAVETAP_HIP(textureReference) *tex;
    } hipUnbindTexture;
    struct {
        WAVETAP_HIP_RECENT(hipUserObject_t) *object_out;
        void *ptr;
        WAVETAP_HIP(hipHostFn_t) destroy;
        unsigned int initialRefcount;
        unsigned int flags;
    } hipUserObjectCreate;
    struct {
        WAVETAP_HIP_RECENT(hipUserObject_t) object;
        unsigned int count;
    } hipUserObjectRelease;
    struct {
        WAVETAP_HIP_RECENT(hipUserObject_t) object;
        unsigned int count;
    } hipUserObjectRetain;
    struct {
        const WAVETAP_HIP(hipExternalSemaphore_t) *extSemArray;
        const WAVETAP_HIP(hipExternalSemaphoreWaitParams) *paramsArray;
        unsigned int numExtSems;
        WAVETAP_HIP(hipStream_t) stream;
    } hipWaitExternalSemaphoresAsync;
    struct {
        int x;
        int y;
        int z;
        int w;
        WAVETAP_HIP(hipChannelFormatKind) f;
    } hipCreateChannelDesc;
    struct {
        WAVETAP_HIP(hipFunction_t) func;
        uint32_t globalWorkSizeX;
        uint32_t globalWorkSizeY;
        uint32_t globalWorkSizeZ;
        uint32_t localWorkSizeX;
        uint32_t localWorkSizeY;
        uint32_t localWorkSizeZ;
        size_t sharedMemBytes;
        WAVETAP_HIP(hipStream_t) stream;
        void **kernelParams;
        void **extra;
        WAVETAP_HIP(hipEvent_t) startEvent;
        WAVETAP_HIP(hipEvent_t) stopEvent;
        uint32_t flags;
    } hipExtModuleLaunchKernel;
    struct {
        WAVETAP_HIP(hipFunction_t) func;
        uint32_t globalWorkSizeX;
        uint32_t globalWorkSizeY;
        uint32_t globalWorkSizeZ;
        uint32_t localWorkSizeX;
        uint32_t localWorkSizeY;
        uint32_t localWorkSizeZ;
        size_t sharedMemBytes;
        WAVETAP_HIP(hipStream_t) stream;
        void **kernelParams;
        void **extra;
        WAVETAP_HIP(hipEvent_t) startEvent;
        WAVETAP_HIP(hipEvent_t) stopEvent;
    } hipHccModuleLaunchKernel;
    struct {
        void *dst;
        const void *src;
        size_t sizeBytes;
        WAVETAP_HIP(hipMemcpyKind) kind;
    } hipMemcpy_spt;
    struct {
        const void *symbol;
        const void *src;
        size_t sizeBytes;
        size_t offset;
        WAVETAP_HIP(hipMemcpyKind) kind;
    } hipMemcpyToSymbol_spt;
    struct {
        void *dst;
        const void *symbol;
        size_t sizeBytes;
        size_t offset;
        WAVETAP_HIP(hipMemcpyKind) kind;
    } hipMemcpyFromSymbol_spt;
    struct {
        void *dst;
        size_t dpitch;
        const void *src;
        size_t spitch;
        size_t width;
        size_t height;
        WAVETAP_HIP(hipMemcpyKind) kind;
    } hipMemcpy2D_spt;
    struct {
        void *dst;
        size_t dpitch;
        WAVETAP_HIP(hipArray_const_t) src;
        size_t wOffset;
        size_t hOffset;
        size_t width;
        size_t height;
        WAVETAP_HIP(hipMemcpyKind) kind;
    } hipMemcpy2DFromArray_spt;
    struct {
        const struct WAVETAP_HIP(hipMemcpy3DParms) *p;
    } hipMemcpy3D_spt;
    struct {
        void *dst;
        int value;
        size_t sizeBytes;
    } hipMemset_spt;
    struct {
        void *dst;
        int value;
        size_t sizeBytes;
        WAVETAP_HIP(hipStream_t) stream;
    } hipMemsetAsync_spt;
    struct {
        void *dst;
        size_t pitch;
        int value;
        size_t width;
        size_t height;
    } hipMemset2D_spt;
    struct {
        void *dst;
        size_t pitch;
        int value;
        size_t width;
        size_t height;
        WAVETAP_HIP(hipStream_t) stream;
    } hipMemset2DAsync_spt;
    struct {
        WAVETAP_HIP(hipPitchedPtr) pitchedDevPtr;
        int value;
        WAVETAP_HIP(hipExtent) extent;
        WAVETAP_HIP(hipStream_t) stream;
    } hipMemset3DAsync_spt;
    struct {
        WAVETAP_HIP(hipPitchedPtr) pitchedDevPtr;
        int value;
        WAVETAP_HIP(hipExtent) extent;
    } hipMemset3D_spt;
    struct {
        void *dst;
        const void *src;
        size_t sizeBytes;
        WAVETAP_HIP(hipMemcpyKind) kind;
        WAVETAP_HIP(hipStream_t) stream;
    } hipMemcpyAsync_spt;
    struct {
        const WAVETAP_HIP(hipMemcpy3DParms) *p;
        WAVETAP_HIP(hipStream_t) stream;
    } hipMemcpy3DAsync_spt;
    struct {
        void *dst;
        size_t dpitch;
        const void *src;
        size_t spitch;
        size_t width;
        size_t height;
        WAVETAP_HIP(hipMemcpyKind) kind;
        WAVETAP_HIP(hipStream_t) stream;
    } hipMemcpy2DAsync_spt;
    struct {
        void *dst;
        const void *symbol;
        size_t sizeBytes;
        size_t offset;
        WAVETAP_HIP(hipMemcpyKind) kind;
        WAVETAP_HIP(hipStream_t) stream;
    } hipMemcpyFromSymbolAsync_spt;
    struct {
        const void *symbol;
        const void *src;
        size_t sizeBytes;
        size_t offset;
        WAVETAP_HIP(hipMemcpyKind) kind;
        WAVETAP_HIP(hipStream_t) stream;
    } hipMemcpyToSymbolAsync_spt;
    struct {
        void *dst;
        WAVETAP_HIP(hipArray_const_t) src;
        size_t wOffsetSrc;
        size_t hOffset;
        size_t count;
        WAVETAP_HIP(hipMemcpyKind) kind;
    } hipMemcpyFromArray_spt;
    struct {
        WAVETAP_HIP(hipArray_t) dst;
        size_t wOffset;
        size_t hOffset;
        const void *src;
        size_t spitch;
        size_t width;
        size_t height;
        WAVETAP_HIP(hipMemcpyKind) kind;
    } hipMemcpy2DToArray_spt;
    struct {
        void *dst;
        size_t dpitch;
        WAVETAP_HIP(hipArray_const_t) src;
        size_t wOffsetSrc;
        size_t hOffsetSrc;
        size_t width;
        size_t height;
        WAVETAP_HIP(hipMemcpyKind) kind;
        WAVETAP_HIP(hipStream_t) stream;
    } hipMemcpy2DFromArrayAsync_spt;
    struct {
        WAVETAP_HIP(hipArray_t) dst;
        size_t wOffset;
        size_t hOffset;
        const void *src;
        size_t spitch;
        size_t width;
        size_t height;
        WAVETAP_HIP(hipMemcpyKind) kind;
        WAVETAP_HIP(hipStream_t) stream;
    } hipMemcpy2DToArrayAsync_spt;
    struct {
        WAVETAP_HIP(hipStream_t) stream;
    } hipStreamQuery_spt;
    struct {
        WAVETAP_HIP(hipStream_t) stream;
    } hipStreamSynchronize_spt;
    struct {
        WAVETAP_HIP(hipStream_t) stream;
        int *priority;
    } hipStreamGetPriority_spt;
    struct {
        WAVETAP_HIP(hipStream_t) stream;
        WAVETAP_HIP(hipEvent_t) event;
        unsigned int flags;
    } hipStreamWaitEvent_spt;
    struct {
        WAVETAP_HIP(hipStream_t) stream;
        unsigned int *flags;
    } hipStreamGetFlags_spt;
    struct {
        WAVETAP_HIP(hipStream_t) stream;
        WAVETAP_HIP(hipStreamCallback_t) callback;
        void *userData;
        unsigned int flags;
    } hipStreamAddCallback_spt;
    struct {
        WAVETAP_HIP(hipEvent_t) event;
        WAVETAP_HIP(hipStream_t) stream;
    } hipEventRecord_spt;
    struct {
        const void *func;
        rocprofiler_dim3_t gridDim;
        rocprofiler_dim3_t blockDim;
        void **kernelParams;
        uint32_t sharedMemBytes;
        WAVETAP_HIP(hipStream_t) stream;
    } hipLaunchCooperativeKernel_spt;
    struct {
        const void *function_address;
        rocprofiler_dim3_t numBlocks;
        rocprofiler_dim3_t dimBlocks;
        void **args;
        size_t sharedMemBytes;
        WAVETAP_HIP(hipStream_t) stream;
    } hipLaunchKernel_spt;
    struct {
        WAVETAP_HIP(hipGraphExec_t) graphExec;
        WAVETAP_HIP(hipStream_t) stream;
    } hipGraphLaunch_spt;
    struct {
        WAVETAP_HIP(hipStream_t) stream;
        WAVETAP_HIP(hipStreamCaptureMode) mode;
    } hipStreamBeginCapture_spt;
    struct {
        WAVETAP_HIP(hipStream_t) stream;
        WAVETAP_HIP(hipGraph_t) *pGraph;
    } hipStreamEndCapture_spt;
    struct {
        WAVETAP_HIP(hipStream_t) stream;
        WAVETAP_HIP(hipStreamCaptureStatus) *pCaptureStatus;
    } hipStreamIsCapturing_spt;
    struct {
        WAVETAP_HIP(hipStream_t) stream;
        WAVETAP_HIP(hipStreamCaptureStatus) *pCaptureStatus;
        unsigned long long *pId;
    } hipStreamGetCaptureInfo_spt;
    struct {
        WAVETAP_HIP(hipStream_t) stream;
        WAVETAP_HIP(hipStreamCaptureStatus) *captureStatus_out;
        unsigned long long *id_out;
        WAVETAP_HIP(hipGraph_t) *graph_out;
        const WAVETAP_HIP(hipGraphNode_t) **dependencies_out;
        size_t *numDependencies_out;
    } hipStreamGetCaptureInfo_v2_spt;
    struct {
        WAVETAP_HIP(hipStream_t) stream;
        WAVETAP_HIP(hipHostFn_t) fn;
        void *userData;
    } hipLaunchHostFunc_spt;
    struct {
        WAVETAP_HIP(hipStream_t) stream;
    } hipGetStreamDeviceId;
    struct {
        WAVETAP_HIP(hipGraphNode_t) *phGraphNode;
        WAVETAP_HIP(hipGraph_t) hGraph;
        const WAVETAP_HIP(hipGraphNode_t) *dependencies;
        size_t numDependencies;
        const WAVETAP_HIP(hipMemsetParams) *memsetParams;
        WAVETAP_HIP(hipCtx_t) ctx;
    } hipDrvGraphAddMemsetNode;
    struct {
        WAVETAP_HIP(hipGraphNode_t) *pGraphNode;
        WAVETAP_HIP(hipGraph_t) graph;
        const WAVETAP_HIP(hipGraphNode_t) *pDependencies;
        size_t numDependencies;
        const WAVETAP_HIP_RECENT(hipExternalSemaphoreWaitNodeParams) *nodeParams;
    } hipGraphAddExternalSemaphoresWaitNode;
    struct {
        WAVETAP_HIP(hipGraphNode_t) *pGraphNode;
        WAVETAP_HIP(hipGraph_t) graph;
        const WAVETAP_HIP(hipGraphNode_t) *pDependencies;
        size_t numDependencies;
        const WAVETAP_HIP_RECENT(hipExternalSemaphoreSignalNodeParams) *nodeParams;
    } hipGraphAddExternalSemaphoresSignalNode;
    struct {
        WAVETAP_HIP(hipGraphNode_t) hNode;
        const WAVETAP_HIP_RECENT(hipExternalSemaphoreSignalNodeParams) *nodeParams;
    } hipGraphExternalSemaphoresSignalNodeSetParams;
    struct {
        WAVETAP_HIP(hipGraphNode_t) hNode;
        const WAVETAP_HIP_RECENT(hipExternalSemaphoreWaitNodeParams) *nodeParams;
    } hipGraphExternalSemaphoresWaitNodeSetParams;
    struct {
        WAVETAP_HIP(hipGraphNode_t) hNode;
        WAVETAP_HIP_RECENT(hipExternalSemaphoreSignalNodeParams) *params_out;
    } hipGraphExternalSemaphoresSignalNodeGetParams;
    struct {
        WAVETAP_HIP(hipGraphNode_t) hNode;
        WAVETAP_HIP_RECENT(hipExternalSemaphoreWaitNodeParams) *params_out;
    } hipGraphExternalSemaphoresWaitNodeGetParams;
    struct {
        WAVETAP_HIP(hipGraphExec_t) hGraphExec;
        WAVETAP_HIP(hipGraphNode_t) hNode;
        const WAVETAP_HIP_RECENT(hipExternalSemaphoreSignalNodeParams) *nodeParams;
    } hipGraphExecExternalSemaphoresSignalNodeSetParams;
    struct {
        WAVETAP_HIP(hipGraphExec_t) hGraphExec;
        WAVETAP_HIP(hipGraphNode_t) hNode;
        const WAVETAP_HIP_RECENT(hipExternalSemaphoreWaitNodeParams) *nodeParams;
    } hipGraphExecExternalSemaphoresWaitNodeSetParams;
    struct {
        WAVETAP_HIP(hipGraphNode_t) *pGraphNode;
        WAVETAP_HIP(hipGraph_t) graph;
        const WAVETAP_HIP(hipGraphNode_t) *pDependencies;
        size_t numDependencies;
        WAVETAP_HIP_RECENT(hipGraphNodeParams) *nodeParams;
    } hipGraphAddNode;
    struct {
        WAVETAP_HIP(hipGraphExec_t) *pGraphExec;
        WAVETAP_HIP(hipGraph_t) graph;
        WAVETAP_HIP_RECENT(hipGraphInstantiateParams) *instantiateParams;
    } hipGraphInstantiateWithParams;
    struct {
        rocprofiler_hip_api_no_args no_args;
    } hipExtGetLastError;
    struct {
        float *pBorderColor;
        const WAVETAP_HIP(textureReference) *texRef;
    } hipTexRefGetBorderColor;
    struct {
        WAVETAP_HIP(hipArray_t) *pArray;
        const WAVETAP_HIP(textureReference) *texRef;
    } hipTexRefGetArray;
#if !defined(HIP_RUNTIME_API_TABLE_STEP_VERSION) || HIP_RUNTIME_API_TABLE_STEP_VERSION >= 1
    struct {
        const char *symbol;
        void **pfn;
        int hipVersion;
        uint64_t flags;
        WAVETAP_HIP_RECENT(hipDriverProcAddressQueryResult) *symbolStatus;
    } hipGetProcAddress;
#endif
#if !defined(HIP_RUNTIME_API_TABLE_STEP_VERSION) || HIP_RUNTIME_API_TABLE_STEP_VERSION >= 2
    struct {
        WAVETAP_HIP(hipStream_t) stream;
        WAVETAP_HIP(hipGraph_t) graph;
        const WAVETAP_HIP(hipGraphNode_t) *dependencies;
        const WAVETAP_HIP_RECENT(hipGraphEdgeData) *dependencyData;
        size_t numDependencies;
        WAVETAP_HIP(hipStreamCaptureMode) mode;
    } hipStreamBeginCaptureToGraph;
#endif
#if !defined(HIP_RUNTIME_API_TABLE_STEP_VERSION) || HIP_RUNTIME_API_TABLE_STEP_VERSION >= 3
    struct {
        WAVETAP_HIP(hipFunction_t) *functionPtr;
        const void *symbolPtr;
    } hipGetFuncBySymbol;
    struct {
        int *device_arr;
        int len;
    } hipSetValidDevices;
    struct {
        WAVETAP_HIP(hipDeviceptr_t) dstDevice;
        WAVETAP_HIP(hipArray_t) srcArray;
        size_t srcOffset;
        size_t ByteCount;
    } hipMemcpyAtoD;
    struct {
        WAVETAP_HIP(hipArray_t) dstArray;
        size_t dstOffset;
        WAVETAP_HIP(hipDeviceptr_t) srcDevice;
        size_t ByteCount;
    } hipMemcpyDtoA;
    struct {
        WAVETAP_HIP(hipArray_t) dstArray;
        size_t dstOffset;
        WAVETAP_HIP(hipArray_t) srcArray;
        size_t srcOffset;
        size_t ByteCount;
    } hipMemcpyAtoA;
    struct {
        void *dstHost;
        WAVETAP_HIP(hipArray_t) srcArray;
        size_t srcOffset;
        size_t ByteCount;
        WAVETAP_HIP(hipStream_t) stream;
    } hipMemcpyAtoHAsync;
    struct {
        WAVETAP_HIP(hipArray_t) dstArray;
        size_t dstOffset;
        const void *srcHost;
        size_t ByteCount;
        WAVETAP_HIP(hipStream_t) stream;
    } hipMemcpyHtoAAsync;
    struct {
        WAVETAP_HIP(hipArray_t) dst;
        size_t wOffsetDst;
        size_t hOffsetDst;
        WAVETAP_HIP(hipArray_const_t) src;
        size_t wOffsetSrc;
        size_t hOffsetSrc;
        size_t width;
        size_t height;
        WAVETAP_HIP(hipMemcpyKind) kind;
    } hipMemcpy2DArrayToArray;
#endif
#if !defined(HIP_RUNTIME_API_TABLE_STEP_VERSION) || HIP_RUNTIME_API_TABLE_STEP_VERSION >= 4
    struct {
        WAVETAP_HIP(hipGraphNode_t) *phGraphNode;
        WAVETAP_HIP(hipGraph_t) hGraph;
        const WAVETAP_HIP(hipGraphNode_t) *dependencies;
        size_t numDependencies;
        WAVETAP_HIP(hipDeviceptr_t) dptr;
    } hipDrvGraphAddMemFreeNode;
    struct {
        WAVETAP_HIP(hipGraphExec_t) hGraphExec;
        WAVETAP_HIP(hipGraphNode_t) hNode;
        const WAVETAP_HIP(HIP_MEMCPY3D) *copyParams;
        WAVETAP_HIP(hipCtx_t) ctx;
    } hipDrvGraphExecMemcpyNodeSetParams;
    struct {
        WAVETAP_HIP(hipGraphExec_t) hGraphExec;
        WAVETAP_HIP(hipGraphNode_t) hNode;
        const WAVETAP_HIP(hipMemsetParams) *memsetParams;
        WAVETAP_HIP(hipCtx_t) ctx;
    } hipDrvGraphExecMemsetNodeSetParams;
    struct {
        WAVETAP_HIP(hipGraphExec_t) graphExec;
        unsigned long long *flags;
    } hipGraphExecGetFlags;
    struct {
        WAVETAP_HIP(hipGraphNode_t) node;
        WAVETAP_HIP_RECENT(hipGraphNodeParams) *nodeParams;
    } hipGraphNodeSetParams;
    struct {
        WAVETAP_HIP(hipGraphExec_t) graphExec;
        WAVETAP_HIP(hipGraphNode_t) node;
        WAVETAP_HIP_RECENT(hipGraphNodeParams) *nodeParams;
    } hipGraphExecNodeSetParams;
    struct {
        WAVETAP_HIP(hipMipmappedArray_t) *mipmap;
        WAVETAP_HIP(hipExternalMemory_t) extMem;
        const WAVETAP_HIP_RECENT(hipExternalMemoryMipmappedArrayDesc) *mipmapDesc;
    } hipExternalMemoryGetMappedMipmappedArray;
    struct {
        WAVETAP_HIP(hipGraphNode_t) hNode;
        WAVETAP_HIP(HIP_MEMCPY3D) *nodeParams;
    } hipDrvGraphMemcpyNodeGetParams;
    struct {
        WAVETAP_HIP(hipGraphNode_t) hNode;
        const WAVETAP_HIP(HIP_MEMCPY3D) *nodeParams;
    } hipDrvGraphMemcpyNodeSetParams;
#endif
#if !defined(HIP_RUNTIME_API_TABLE_STEP_VERSION) || HIP_RUNTIME_API_TABLE_STEP_VERSION >= 5
    struct {
        void **ptr;
        size_t size;
        unsigned int flags;
    } hipExtHostAlloc;
#endif
#if !defined(HIP_RUNTIME_API_TABLE_STEP_VERSION) || HIP_RUNTIME_API_TABLE_STEP_VERSION >= 6
    struct {
        size_t *maxWidthInElements;
        const WAVETAP_HIP(hipChannelFormatDesc) *fmtDesc;
        int device;
    } hipDeviceGetTexture1DLinearMaxWidth;
#endif
#if !defined(HIP_RUNTIME_API_TABLE_STEP_VERSION) || HIP_RUNTIME_API_TABLE_STEP_VERSION >= 7
    struct {
        WAVETAP_HIP(hipStream_t) stream;
        unsigned int count;
        WAVETAP_HIP_RECENT(hipStreamBatchMemOpParams) *paramArray;
        unsigned int flags;
    } hipStreamBatchMemOp;
#endif
#if !defined(HIP_RUNTIME_API_TABLE_STEP_VERSION) || HIP_RUNTIME_API_TABLE_STEP_VERSION >= 8
    struct {
        WAVETAP_HIP(hipGraphNode_t) *phGraphNode;
        WAVETAP_HIP(hipGraph_t) hGraph;
        const WAVETAP_HIP(hipGraphNode_t) *dependencies;
        size_t numDependencies;
        const WAVETAP_HIP_RECENT(hipBatchMemOpNodeParams) *nodeParams;
    } hipGraphAddBatchMemOpNode;
    struct {
        WAVETAP_HIP(hipGraphNode_t) hNode;
        WAVETAP_HIP_RECENT(hipBatchMemOpNodeParams) *nodeParams_out;
    } hipGraphBatchMemOpNodeGetParams;
    struct {
        WAVETAP_HIP(hipGraphNode_t) hNode;
        WAVETAP_HIP_RECENT(hipBatchMemOpNodeParams) *nodeParams;
    } hipGraphBatchMemOpNodeSetParams;
    struct {
        WAVETAP_HIP(hipGraphExec_t) hGraphExec;
        WAVETAP_HIP(hipGraphNode_t) hNode;
        const WAVETAP_HIP_RECENT(hipBatchMemOpNodeParams) *nodeParams;
    } hipGraphExecBatchMemOpNodeSetParams;
#endif
#if !defined(HIP_RUNTIME_API_TABLE_STEP_VERSION) || HIP_RUNTIME_API_TABLE_STEP_VERSION >= 9
    struct {
        WAVETAP_HIP_RECENT(hipLinkState_t) state;
        WAVETAP_HIP_RECENT(hipJitInputType) type;
        void *data;
        size_t size;
        const char *name;
        unsigned int numOptions;
        WAVETAP_HIP(hipJitOption) *options;
        void **optionValues;
    } hipLinkAddData;
    struct {
        WAVETAP_HIP_RECENT(hipLinkState_t) state;
        WAVETAP_HIP_RECENT(hipJitInputType) type;
        const char *path;
        unsigned int numOptions;
        WAVETAP_HIP(hipJitOption) *options;
        void **optionValues;
    } hipLinkAddFile;
    struct {
        WAVETAP_HIP_RECENT(hipLinkState_t) state;
        void **hipBinOut;
        size_t *sizeOut;
    } hipLinkComplete;
    struct {
        unsigned int numOptions;
        WAVETAP_HIP(hipJitOption) *options;
        void **optionValues;
        WAVETAP_HIP_RECENT(hipLinkState_t) *stateOut;
    } hipLinkCreate;
    struct {
        WAVETAP_HIP_RECENT(hipLinkState_t) state;
    } hipLinkDestroy;
#endif
#if !defined(HIP_RUNTIME_API_TABLE_STEP_VERSION) || HIP_RUNTIME_API_TABLE_STEP_VERSION >= 10
    struct {
        WAVETAP_HIP(hipEvent_t) event;
        WAVETAP_HIP(hipStream_t) stream;
        unsigned int flags;
    } hipEventRecordWithFlags;
#endif
#if !defined(HIP_RUNTIME_API_TABLE_STEP_VERSION) || HIP_RUNTIME_API_TABLE_STEP_VERSION >= 11
    struct {
        const WAVETAP_HIP_RECENT(hipLaunchConfig_t) *config;
        const void *fPtr;
        void **args;
    } hipLaunchKernelExC;
    struct {
        const WAVETAP_HIP_RECENT(HIP_LAUNCH_CONFIG) *config;
        WAVETAP_HIP(hipFunction_t) f;
        void **params;
        void **extra;
    } hipDrvLaunchKernelEx;
#endif
#if !defined(HIP_RUNTIME_API_TABLE_STEP_VERSION) || HIP_RUNTIME_API_TABLE_STEP_VERSION >= 12
    struct {
        void *handle;
        WAVETAP_HIP(hipDeviceptr_t) dptr;
        size_t size;
        WAVETAP_HIP_RECENT(hipMemRangeHandleType) handleType;
        unsigned long long flags;
    } hipMemGetHandleForAddressRange;
#endif
#if !defined(HIP_RUNTIME_API_TABLE_STEP_VERSION) || HIP_RUNTIME_API_TABLE_STEP_VERSION >= 14
    struct {
        unsigned int *count;
        WAVETAP_HIP(hipModule_t) mod;
    } hipModuleGetFunctionCount;
    struct {
        WAVETAP_HIP(hipDeviceptr_t) dst;
        size_t dstPitch;
        unsigned char value;
        size_t width;
        size_t height;
    } hipMemsetD2D8;
    struct {
        WAVETAP_HIP(hipDeviceptr_t) dst;
        size_t dstPitch;
        unsigned char value;
        size_t width;
        size_t height;
        WAVETAP_HIP(hipStream_t) stream;
    } hipMemsetD2D8Async;
    struct {
        WAVETAP_HIP(hipDeviceptr_t) dst;
        size_t dstPitch;
        unsigned short value;
        size_t width;
        size_t height;
    } hipMemsetD2D16;
    struct {
        WAVETAP_HIP(hipDeviceptr_t) dst;
        size_t dstPitch;
        unsigned short value;
        size_t width;
        size_t height;
        WAVETAP_HIP(hipStream_t) stream;
    } hipMemsetD2D16Async;
    struct {
        WAVETAP_HIP(hipDeviceptr_t) dst;
        size_t dstPitch;
        unsigned int value;
        size_t width;
        size_t height;
    } hipMemsetD2D32;
    struct {
        WAVETAP_HIP(hipDeviceptr_t) dst;
        size_t dstPitch;
        unsigned int value;
        size_t width;
        size_t height;
        WAVETAP_HIP(hipStream_t) stream;
    } hipMemsetD2D32Async;
    struct {
        WAVETAP_HIP(hipStream_t) stream;
        WAVETAP_HIP_RECENT(hipLaunchAttributeID) attr;
        const WAVETAP_HIP_RECENT(hipLaunchAttributeValue) *value_out;
    } hipStreamGetAttribute;
    struct {
        WAVETAP_HIP(hipStream_t) stream;
        WAVETAP_HIP_RECENT(hipLaunchAttributeID) attr;
        const WAVETAP_HIP_RECENT(hipLaunchAttributeValue) *value;
    } hipStreamSetAttribute;
    struct {
        WAVETAP_HIP(hipModule_t) *module;
        const void *fatbin;
    } hipModuleLoadFatBinary;
    struct {
        void **dsts;
        void **srcs;
        size_t *sizes;
        size_t count;
        WAVETAP_HIP_RECENT(hipMemcpyAttributes) *attrs;
        size_t *attrsIdxs;
        size_t numAttrs;
        size_t *failIdx;
        WAVETAP_HIP(hipStream_t) stream;
    } hipMemcpyBatchAsync;
    struct {
        size_t numOps;
        WAVETAP_HIP_RECENT(hipMemcpy3DBatchOp) *opList;
        size_t *failIdx;
        unsigned long long flags;
        WAVETAP_HIP(hipStream_t) stream;
    } hipMemcpy3DBatchAsync;
    struct {
        WAVETAP_HIP_RECENT(hipMemcpy3DPeerParms) *p;
    } hipMemcpy3DPeer;
    struct {
        WAVETAP_HIP_RECENT(hipMemcpy3DPeerParms) *p;
        WAVETAP_HIP(hipStream_t) stream;
    } hipMemcpy3DPeerAsync;
    struct {
        const char *symbol;
        void **funcPtr;
        unsigned long long flags;
        WAVETAP_HIP_RECENT(hipDriverEntryPointQueryResult) *driverStatus;
    } hipGetDriverEntryPoint;
    struct {
        const char *symbol;
        void **funcPtr;
        unsigned long long flags;
        WAVETAP_HIP_RECENT(hipDriverEntryPointQueryResult) *driverStatus;
    } hipGetDriverEntryPoint_spt;
    struct {
        const void *dev_ptr;
        size_t count;
        WAVETAP_HIP(hipMemLocation) location;
        unsigned int flags;
        WAVETAP_HIP(hipStream_t) stream;
    } hipMemPrefetchAsync_v2;
    struct {
        const void *dev_ptr;
        size_t count;
        WAVETAP_HIP(hipMemoryAdvise) advice;
        WAVETAP_HIP(hipMemLocation) location;
    } hipMemAdvise_v2;
    struct {
        WAVETAP_HIP(hipStream_t) stream;
        unsigned long long *streamId;
    } hipStreamGetId;
#endif
#if !defined(HIP_RUNTIME_API_TABLE_STEP_VERSION) || HIP_RUNTIME_API_TABLE_STEP_VERSION >= 15
    struct {
        WAVETAP_HIP_RECENT(hipLibrary_t) *library;
        const void *code;
        WAVETAP_HIP(hipJitOption) *jitOptions;
        void **jitOptionsValues;
        unsigned int numJitOptions;
        WAVETAP_HIP_RECENT(hipLibraryOption) *libraryOptions;
        void **libraryOptionValues;
        unsigned int numLibraryOptions;
    } hipLibraryLoadData;
    struct {
        WAVETAP_HIP_RECENT(hipLibrary_t) *library;
        const char *fileName;
        WAVETAP_HIP(hipJitOption) *jitOptions;
        void **jitOptionsValues;
        unsigned int numJitOptions;
        WAVETAP_HIP_RECENT(hipLibraryOption) *libraryOptions;
        void **libraryOptionValues;
        unsigned int numLibraryOptions;
    } hipLibraryLoadFromFile;
    struct {
        WAVETAP_HIP_RECENT(hipLibrary_t) library;
    } hipLibraryUnload;
    struct {
        WAVETAP_HIP_RECENT(hipKernel_t) *pKernel;
        WAVETAP_HIP_RECENT(hipLibrary_t) library;
        const char *name;
    } hipLibraryGetKernel;
    struct {
        unsigned int *count;
        WAVETAP_HIP_RECENT(hipLibrary_t) library;
    } hipLibraryGetKernelCount;
#endif
#if !defined(HIP_RUNTIME_API_TABLE_STEP_VERSION) || HIP_RUNTIME_API_TABLE_STEP_VERSION >= 16
    struct {
        WAVETAP_HIP(hipStream_t) dst;
        WAVETAP_HIP(hipStream_t) src;
    } hipStreamCopyAttributes;
#endif
#if !defined(HIP_RUNTIME_API_TABLE_STEP_VERSION) || HIP_RUNTIME_API_TABLE_STEP_VERSION >= 17
    struct {
        WAVETAP_HIP_RECENT(hipKernel_t) *kernels;
        unsigned int numKernels;
        WAVETAP_HIP_RECENT(hipLibrary_t) library;
    } hipLibraryEnumerateKernels;
    struct {
        WAVETAP_HIP_RECENT(hipLibrary_t) *library;
        WAVETAP_HIP_RECENT(hipKernel_t) kernel;
    } hipKernelGetLibrary;
    struct {
        const char **name;
        WAVETAP_HIP_RECENT(hipKernel_t) kernel;
    } hipKernelGetName;
#endif
#if !defined(HIP_RUNTIME_API_TABLE_STEP_VERSION) || HIP_RUNTIME_API_TABLE_STEP_VERSION >= 18
    struct {
        size_t *dynamicSmemSize;
        const void *f;
        int numBlocks;
        int blockSize;
    } hipOccupancyAvailableDynamicSMemPerBlock;
#endif
#if !defined(HIP_RUNTIME_API_TABLE_STEP_VERSION) || HIP_RUNTIME_API_TABLE_STEP_VERSION >= 19
    struct {
        const char *symbol;
        void **pfn;
        int hipVersion;
        uint64_t flags;
        WAVETAP_HIP_RECENT(hipDriverProcAddressQueryResult) *symbolStatus;
    } hipGetProcAddress_spt;
#endif
#if !defined(HIP_RUNTIME_API_TABLE_STEP_VERSION) || HIP_RUNTIME_API_TABLE_STEP_VERSION >= 20
    struct {
        WAVETAP_HIP_RECENT(hipKernel_t) kernel;
        size_t paramIndex;
        size_t *paramOffset;
        size_t *paramSize;
    } hipKernelGetParamInfo;
#endif
#if !defined(HIP_RUNTIME_API_TABLE_STEP_VERSION) || HIP_RUNTIME_API_TABLE_STEP_VERSION >= 21
    struct {
        rocprofiler_hip_api_no_args no_args;
    } hipExtDisableLogging;
    struct {
        rocprofiler_hip_api_no_args no_args;
    } hipExtEnableLogging;
    struct {
        size_t log_level;
        size_t log_size;
        size_t log_mask;
    } hipExtSetLoggingParams;
#endif
#if !defined(HIP_RUNTIME_API_TABLE_STEP_VERSION) || HIP_RUNTIME_API_TABLE_STEP_VERSION >= 22
    struct {
        WAVETAP_HIP(hipMemLocation) *location;
        WAVETAP_HIP(hipMemAllocationType) type;
        WAVETAP_HIP(hipMemPool_t) pool;
    } hipMemSetMemPool;
    struct {
        WAVETAP_HIP(hipMemPool_t) *pool;
        WAVETAP_HIP(hipMemLocation) *location;
        WAVETAP_HIP(hipMemAllocationType) type;
    } hipMemGetMemPool;
#endif
#if !defined(HIP_RUNTIME_API_TABLE_STEP_VERSION) || HIP_RUNTIME_API_TABLE_STEP_VERSION >= 23
    struct {
        WAVETAP_HIP_RECENT(hipArrayMemoryRequirements) *memoryRequirements;
        WAVETAP_HIP(hipMipmappedArray_t) mipmap;
        WAVETAP_HIP(hipDevice_t) device;
    } hipMipmappedArrayGetMemoryRequirements;
#endif
#if !defined(HIP_RUNTIME_API_TABLE_STEP_VERSION) || HIP_RUNTIME_API_TABLE_STEP_VERSION >= 24
    struct {
        int *pi;
        WAVETAP_HIP(hipFunction_attribute) attrib;
        WAVETAP_HIP_RECENT(hipKernel_t) kernel;
        WAVETAP_HIP(hipDevice_t) dev;
    } hipKernelGetAttribute;
#endif
#if !defined(HIP_RUNTIME_API_TABLE_STEP_VERSION) || HIP_RUNTIME_API_TABLE_STEP_VERSION >= 25
    struct {
        WAVETAP_HIP(hipFunction_attribute) attrib;
        int value;
        WAVETAP_HIP_RECENT(hipKernel_t) kernel;
        WAVETAP_HIP(hipDevice_t) dev;
    } hipKernelSetAttribute;
    struct {
        WAVETAP_HIP(hipFunction_t) *pFunc;
        WAVETAP_HIP_RECENT(hipKernel_t) kernel;
    } hipKernelGetFunction;
#endif
    uint64_t wavetap_words[11]; ///< Keeps the size with a runtime's older headers.
} rocprofiler_hip_api_args_t;

#ifdef __cplusplus
}
#endif
