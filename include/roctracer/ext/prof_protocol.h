// Generated from wavetap's crates/abi/api by `cargo run -p wavetap-abi-gen`. Do not edit.
//
// The domains and the record that roctracer shares with the runtimes.

#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

/// Existing clients count on getting this header from here.
#include <stdlib.h>

typedef enum activity_domain_t {
    ACTIVITY_DOMAIN_HSA_API = 0, ///< Calls of HSA.
    ACTIVITY_DOMAIN_HSA_OPS = 1, ///< HSA's asynchronous copies.
    ACTIVITY_DOMAIN_HIP_OPS = 2, ///< Kernels, copies and fills.
    ACTIVITY_DOMAIN_HCC_OPS = 2, ///< Kernels, copies and fills.
    ACTIVITY_DOMAIN_HIP_VDI = 2, ///< Kernels, copies and fills.
    ACTIVITY_DOMAIN_HIP_API = 3, ///< Calls of HIP.
    ACTIVITY_DOMAIN_KFD_API = 4, ///< Not in use.
    ACTIVITY_DOMAIN_EXT_API = 5, ///< External correlation ids.
    ACTIVITY_DOMAIN_ROCTX = 6, ///< Marks and ranges.
    ACTIVITY_DOMAIN_HSA_EVT = 7, ///< Allocations, access grants and code objects.
    ACTIVITY_DOMAIN_NUMBER = 8,
} activity_domain_t;

/// Receives the operation `cid`. `data` is the domain's `*_data_t`, and lives for the call.
typedef void (*activity_rtapi_callback_t)(uint32_t domain, uint32_t cid, const void *data, void *arg);

typedef uint32_t activity_kind_t;
typedef uint32_t activity_op_t;
typedef uint64_t activity_correlation_id_t;

/// Nanoseconds of `CLOCK_BOOTTIME`.
typedef uint64_t roctracer_timestamp_t;

typedef enum activity_api_phase_t {
    ACTIVITY_API_PHASE_ENTER = 0,
    ACTIVITY_API_PHASE_EXIT = 1,
} activity_api_phase_t;

/// A finished call or GPU operation, or the external id of the record that follows it.
typedef struct activity_record_s {
    uint32_t domain;
    activity_kind_t kind; ///< In `HIP_OPS`, the type of command, which `roctracer_op_string` names.
    activity_op_t op;
    __extension__ union {
        __extension__ struct {
            activity_correlation_id_t correlation_id; ///< Shared by a call and the GPU work that it causes.
            roctracer_timestamp_t begin_ns;
            roctracer_timestamp_t end_ns;
        };
        struct {
            uint32_t se;
            uint64_t cycle;
            uint64_t pc;
        } pc_sample;
    };
    __extension__ union {
        __extension__ struct {
            int device_id; ///< The GPU's node in the kernel driver's topology.
            uint64_t queue_id; ///< A number for the stream.
        };
        __extension__ struct {
            uint32_t process_id;
            uint32_t thread_id;
        };
        __extension__ struct {
            activity_correlation_id_t external_id;
        };
    };
    __extension__ union {
        size_t bytes;
        const char *kernel_name; ///< Mangled, and valid until the process ends.
        const char *mark_message;
    };
} activity_record_t;

typedef void (*activity_sync_callback_t)(
    uint32_t cid,
    activity_record_t *record,
    const void *data,
    void *arg);

typedef void (*activity_async_callback_t)(uint32_t op, void *record, void *arg);

#ifdef __cplusplus
}
#endif
