// Generated from wavetap's crates/abi/api by `cargo run -p wavetap-abi-gen`. Do not edit.
//
// The arguments and results of roctx calls.

#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <rocprofiler-sdk-roctx/api_trace.h>
#include <rocprofiler-sdk-roctx/types.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef struct rocprofiler_marker_api_no_args {
    char empty;
} rocprofiler_marker_api_no_args;

typedef union rocprofiler_marker_api_retval_t {
    int32_t int32_t_retval;
    int64_t int64_t_retval;
    roctx_range_id_t roctx_range_id_t_retval;
} rocprofiler_marker_api_retval_t;

/// The arguments of a roctx call, in the member that has its name.
typedef union rocprofiler_marker_api_args_t {
    struct {
        const char *message;
    } roctxMarkA;
    struct {
        const char *message;
    } roctxRangePushA;
    struct {
        rocprofiler_marker_api_no_args no_args;
    } roctxRangePop;
    struct {
        const char *message;
    } roctxRangeStartA;
    struct {
        roctx_range_id_t id;
    } roctxRangeStop;
    struct {
        roctx_thread_id_t *tid;
    } roctxGetThreadId;
    struct {
        roctx_thread_id_t tid;
    } roctxProfilerPause;
    struct {
        roctx_thread_id_t tid;
    } roctxProfilerResume;
    struct {
        const char *name;
    } roctxNameOsThread;
    struct {
        const char *name;
        const struct hsa_agent_s *agent;
    } roctxNameHsaAgent;
    struct {
        const char *name;
        int device_id;
    } roctxNameHipDevice;
    struct {
        const char *name;
        const struct ihipStream_t *stream;
    } roctxNameHipStream;
    struct {
        const char *message;
    } roctxThreadRangeA;
    struct {
        const char *message;
    } roctxProcessRangeA;
    uint64_t wavetap_words[2]; ///< Keeps the size with a runtime's older headers.
} rocprofiler_marker_api_args_t;

#ifdef __cplusplus
}
#endif
