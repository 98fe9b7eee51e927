// Generated from wavetap's crates/abi/api by `cargo run -p wavetap-abi-gen`. Do not edit.
//
// The arguments and results of RCCL calls.

#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <wavetap/foreign/hip.h>
#include <wavetap/foreign/rccl.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef struct rocprofiler_rccl_api_no_args {
    char empty;
} rocprofiler_rccl_api_no_args;

typedef union rocprofiler_rccl_api_retval_t {
    int32_t ncclResult_t_retval;
    const char *const_charp_retval;
} rocprofiler_rccl_api_retval_t;

typedef union rocprofiler_rccl_api_args_t {
    struct {
        const void *sendbuff;
        void *recvbuff;
        size_t sendcount;
        WAVETAP_RCCL(ncclDataType_t) datatype;
        WAVETAP_RCCL(ncclComm_t) comm;
        WAVETAP_HIP(hipStream_t) stream;
    } ncclAllGather;
    struct {
        const void *sendbuff;
        void *recvbuff;
        size_t count;
        WAVETAP_RCCL(ncclDataType_t) datatype;
        WAVETAP_RCCL(ncclRedOp_t) op;
        struct WAVETAP_RCCL(ncclComm) *comm;
        WAVETAP_HIP(hipStream_t) stream;
    } ncclAllReduce;
    struct {
        const void *sendbuff;
        void *recvbuff;
        size_t count;
        WAVETAP_RCCL(ncclDataType_t) datatype;
        WAVETAP_RCCL(ncclComm_t) comm;
        WAVETAP_HIP(hipStream_t) stream;
    } ncclAllToAll;
    struct {
        const void *sendbuff;
        const size_t *sendcounts;
        const size_t *sdispls;
        void *recvbuff;
        const size_t *recvcounts;
        const size_t *rdispls;
        WAVETAP_RCCL(ncclDataType_t) datatype;
        WAVETAP_RCCL(ncclComm_t) comm;
        WAVETAP_HIP(hipStream_t) stream;
    } ncclAllToAllv;
    struct {
        const void *sendbuff;
        void *recvbuff;
        size_t count;
        WAVETAP_RCCL(ncclDataType_t) datatype;
        int root;
        WAVETAP_RCCL(ncclComm_t) comm;
        WAVETAP_HIP(hipStream_t) stream;
    } ncclBroadcast;
    struct {
        const void *sendbuff;
        void *recvbuff;
        size_t sendcount;
        WAVETAP_RCCL(ncclDataType_t) datatype;
        int root;
        WAVETAP_RCCL(ncclComm_t) comm;
        WAVETAP_HIP(hipStream_t) stream;
    } ncclGather;
    struct {
        const void *sendbuff;
        void *recvbuff;
        size_t count;
        WAVETAP_RCCL(ncclDataType_t) datatype;
        WAVETAP_RCCL(ncclRedOp_t) op;
        int root;
        WAVETAP_RCCL(ncclComm_t) comm;
        WAVETAP_HIP(hipStream_t) stream;
    } ncclReduce;
    struct {
        const void *sendbuff;
        void *recvbuff;
        size_t recvcount;
        WAVETAP_RCCL(ncclDataType_t) datatype;
        WAVETAP_RCCL(ncclRedOp_t) op;
        struct WAVETAP_RCCL(ncclComm) *comm;
        WAVETAP_HIP(hipStream_t) stream;
    } ncclReduceScatter;
    struct {
        const void *sendbuff;
        void *recvbuff;
        size_t recvcount;
        WAVETAP_RCCL(ncclDataType_t) datatype;
        int root;
        WAVETAP_RCCL(ncclComm_t) comm;
        WAVETAP_HIP(hipStream_t) stream;
    } ncclScatter;
    struct {
        const void *sendbuff;
        size_t count;
        WAVETAP_RCCL(ncclDataType_t) datatype;
        int peer;
        WAVETAP_RCCL(ncclComm_t) comm;
        WAVETAP_HIP(hipStream_t) stream;
    } ncclSend;
    struct {
        void *recvbuff;
        size_t count;
        WAVETAP_RCCL(ncclDataType_t) datatype;
        int peer;
        WAVETAP_RCCL(ncclComm_t) comm;
        WAVETAP_HIP(hipStream_t) stream;
    } ncclRecv;
    struct {
        WAVETAP_RCCL(ncclRedOp_t) *op;
        void *scalar;
        WAVETAP_RCCL(ncclDataType_t) datatype;
        WAVETAP_RCCL(ncclScalarResidence_t) residence;
        WAVETAP_RCCL(ncclComm_t) comm;
    } ncclRedOpCreatePreMulSum;
    struct {
        WAVETAP_RCCL(ncclRedOp_t) op;
        WAVETAP_RCCL(ncclComm_t) comm;
    } ncclRedOpDestroy;
    struct {
        rocprofiler_rccl_api_no_args no_args;
    } ncclGroupStart;
    struct {
        rocprofiler_rccl_api_no_args no_args;
    } ncclGroupEnd;
    struct {
        int *version;
    } ncclGetVersion;
    struct {
        WAVETAP_RCCL(ncclUniqueId) *out;
    } ncclGetUniqueId;
    struct {
        WAVETAP_RCCL(ncclComm_t) *newcomm;
        int nranks;
        WAVETAP_RCCL(ncclUniqueId) commId;
        int myrank;
    } ncclCommInitRank;
    struct {
        WAVETAP_RCCL(ncclComm_t) *comms;
        int ndev;
        const int *devlist;
    } ncclCommInitAll;
    struct {
        WAVETAP_RCCL(ncclComm_t) *comm;
        int nranks;
        WAVETAP_RCCL(ncclUniqueId) commId;
        int myrank;
        WAVETAP_RCCL(ncclConfig_t) *config;
    } ncclCommInitRankConfig;
    struct {
        WAVETAP_RCCL(ncclComm_t) comm;
    } ncclCommFinalize;
    struct {
        WAVETAP_RCCL(ncclComm_t) comm;
    } ncclCommDestroy;
    struct {
        WAVETAP_RCCL(ncclComm_t) comm;
    } ncclCommAbort;
    struct {
        WAVETAP_RCCL(ncclComm_t) comm;
        int color;
        int key;
        WAVETAP_RCCL(ncclComm_t) *newcomm;
        WAVETAP_RCCL(ncclConfig_t) *config;
    } ncclCommSplit;
    struct {
        WAVETAP_RCCL(ncclResult_t) code;
    } ncclGetErrorString;
    struct {
        WAVETAP_RCCL(ncclComm_t) comm;
    } ncclGetLastError;
    struct {
        WAVETAP_RCCL(ncclComm_t) comm;
        WAVETAP_RCCL(ncclResult_t) *asyncError;
    } ncclCommGetAsyncError;
    struct {
        WAVETAP_RCCL(ncclComm_t) comm;
        int *count;
    } ncclCommCount;
    struct {
        WAVETAP_RCCL(ncclComm_t) comm;
        int *devid;
    } ncclCommCuDevice;
    struct {
        WAVETAP_RCCL(ncclComm_t) comm;
        int *rank;
    } ncclCommUserRank;
    struct {
        void **ptr;
        size_t size;
    } ncclMemAlloc;
    struct {
        void *ptr;
    } ncclMemFree;
    struct {
        const char *mscclAlgoFilePath;
        WAVETAP_RCCL(mscclAlgoHandle_t) *mscclAlgoHandle;
        int rank;
    } mscclLoadAlgo;
    struct {
        const void *sendBuff;
        const size_t *sendCounts;
        const size_t *sDisPls;
        void *recvBuff;
        const size_t *recvCounts;
        const size_t *rDisPls;
        size_t count;
        WAVETAP_RCCL(ncclDataType_t) dataType;
        int root;
        int peer;
        WAVETAP_RCCL(ncclRedOp_t) op;
        WAVETAP_RCCL(mscclAlgoHandle_t) mscclAlgoHandle;
        WAVETAP_RCCL(ncclComm_t) comm;
        WAVETAP_HIP(hipStream_t) stream;
    } mscclRunAlgo;
    struct {
        WAVETAP_RCCL(mscclAlgoHandle_t) mscclAlgoHandle;
    } mscclUnloadAlgo;
    struct {
        WAVETAP_RCCL(ncclComm_t) comm;
        void *buff;
        size_t size;
        void **handle;
    } ncclCommRegister;
    struct {
        WAVETAP_RCCL(ncclComm_t) comm;
        void *handle;
    } ncclCommDeregister;
#if !defined(RCCL_API_TRACE_VERSION_PATCH) || RCCL_API_TRACE_VERSION_PATCH >= 1
    struct {
        const void *sendbuff;
        void *recvbuff;
        size_t count;
        WAVETAP_RCCL(ncclDataType_t) datatype;
        WAVETAP_RCCL(ncclRedOp_t) op;
        struct WAVETAP_RCCL(ncclComm) *comm;
        WAVETAP_HIP(hipStream_t) stream;
        const void *acc;
    } ncclAllReduceWithBias;
#endif
#if !defined(RCCL_API_TRACE_VERSION_PATCH) || RCCL_API_TRACE_VERSION_PATCH >= 2
    struct {
        WAVETAP_RCCL(ncclComm_t) comm;
        int *excludeRanksList;
        int excludeRanksCount;
        WAVETAP_RCCL(ncclComm_t) *newcomm;
        WAVETAP_RCCL(ncclConfig_t) *config;
        int shrinkFlags;
    } ncclCommShrink;
    struct {
        WAVETAP_RCCL(ncclComm_t) comm;
        void *buff;
        size_t size;
        WAVETAP_RCCL(ncclWindow_t) *win;
        int winFlags;
    } ncclCommWindowRegister;
    struct {
        WAVETAP_RCCL(ncclComm_t) comm;
        WAVETAP_RCCL(ncclWindow_t) win;
    } ncclCommWindowDeregister;
#endif
    uint64_t wavetap_words[19]; ///< Keeps the size with a runtime's older headers.
} rocprofiler_rccl_api_args_t;

#ifdef __cplusplus
}
#endif
