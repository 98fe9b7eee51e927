// Generated from wavetap's crates/abi/api by `cargo run -p wavetap-abi-gen`. Do not edit.
//
// OpenMP tracing. wavetap declares this interface so that tools build; it collects no such data.

#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <rocprofiler-sdk/fwd.h>
#include <rocprofiler-sdk/ompt/api_args.h>
#include <rocprofiler-sdk/ompt/api_id.h>
#include <wavetap/foreign/ompt.h>

#ifdef __cplusplus
extern "C" {
#endif

__attribute__((visibility("default")))
rocprofiler_status_t rocprofiler_ompt_is_initialized(int *status);

__attribute__((visibility("default")))
rocprofiler_status_t rocprofiler_ompt_is_finalized(int *status);

__attribute__((visibility("default")))
WAVETAP_OMPT(ompt_start_tool_result_t) *rocprofiler_ompt_start_tool(
    unsigned int omp_version,
    const char *runtime_version);

#ifdef __cplusplus
}
#endif
