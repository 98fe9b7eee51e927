// Generated from wavetap's crates/abi/api by `cargo run -p wavetap-abi-gen`. Do not edit.
//
// The parameters of a thread trace.

#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <rocprofiler-sdk/fwd.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef enum rocprofiler_thread_trace_parameter_type_t {
    ROCPROFILER_THREAD_TRACE_PARAMETER_TARGET_CU = 0,
    ROCPROFILER_THREAD_TRACE_PARAMETER_SHADER_ENGINE_MASK = 1,
    ROCPROFILER_THREAD_TRACE_PARAMETER_BUFFER_SIZE = 2,
    ROCPROFILER_THREAD_TRACE_PARAMETER_SIMD_SELECT = 3,
    ROCPROFILER_THREAD_TRACE_PARAMETER_PERFCOUNTERS_CTRL = 4,
    ROCPROFILER_THREAD_TRACE_PARAMETER_PERFCOUNTER = 5,
    ROCPROFILER_THREAD_TRACE_PARAMETER_SERIALIZE_ALL = 6,
    ROCPROFILER_THREAD_TRACE_PARAMETER_LAST = 7,
} rocprofiler_thread_trace_parameter_type_t;

typedef struct rocprofiler_thread_trace_parameter_t {
    rocprofiler_thread_trace_parameter_type_t type;
    __extension__ union {
        __extension__ struct {
            rocprofiler_counter_id_t counter_id;
            uint64_t simd_mask : 4;
        };
        uint64_t value;
    };
} rocprofiler_thread_trace_parameter_t;

typedef void (*rocprofiler_thread_trace_shader_data_callback_t)(
    rocprofiler_agent_id_t agent,
    int64_t shader_engine_id,
    void *data,
    size_t data_size,
    rocprofiler_user_data_t userdata);

#ifdef __cplusplus
}
#endif
