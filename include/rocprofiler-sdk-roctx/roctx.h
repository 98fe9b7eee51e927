// Generated from wavetap's crates/abi/api by `cargo run -p wavetap-abi-gen`. Do not edit.
//
// Marks, ranges and names that a program adds to its own trace.
//
// Pushed ranges nest within a thread. A push returns the depth before it, and a pop the depth after it, or
// -1 if nothing was open. A started range may be stopped on any thread.

#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <rocprofiler-sdk-roctx/defines.h>
#include <rocprofiler-sdk-roctx/types.h>
#include <rocprofiler-sdk-roctx/version.h>

#ifdef __cplusplus
extern "C" {
#endif

__attribute__((visibility("default")))
void roctxMarkA(const char *message);

__attribute__((visibility("default")))
int roctxRangePushA(const char *message);

__attribute__((visibility("default")))
int roctxRangePop(void);

__attribute__((visibility("default")))
roctx_range_id_t roctxRangeStartA(const char *message);

__attribute__((visibility("default")))
void roctxRangeStop(roctx_range_id_t id);

__attribute__((visibility("default")))
int roctxGetThreadId(roctx_thread_id_t *tid);

__attribute__((visibility("default")))
int roctxProfilerPause(roctx_thread_id_t tid);

__attribute__((visibility("default")))
int roctxProfilerResume(roctx_thread_id_t tid);

__attribute__((visibility("default")))
int roctxNameOsThread(const char *name);

__attribute__((visibility("default")))
int roctxNameHsaAgent(const char *name, const struct hsa_agent_s *agent);

__attribute__((visibility("default")))
int roctxNameHipDevice(const char *name, int device_id);

__attribute__((visibility("default")))
int roctxNameHipStream(const char *name, const struct ihipStream_t *stream);

#define roctxMark(message) roctxMarkA(message)
#define roctxRangePush(message) roctxRangePushA(message)
#define roctxRangeStart(message) roctxRangeStartA(message)

#ifdef __cplusplus
}
#endif
