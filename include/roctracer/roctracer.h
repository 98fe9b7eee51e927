// Generated from wavetap's crates/abi/api by `cargo run -p wavetap-abi-gen`. Do not edit.
//
// Callbacks and activity records for HIP, HSA and roctx.

#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include "ext/prof_protocol.h"

#ifdef __cplusplus
extern "C" {
#endif

#ifndef ROCTRACER_CALL
#define ROCTRACER_CALL
#endif
#define ROCTRACER_EXPORT __attribute__((visibility("default"))) ROCTRACER_CALL
#define ROCTRACER_IMPORT ROCTRACER_CALL
#define ROCTRACER_API ROCTRACER_IMPORT
#define ROCTRACER_VERSION_4_1

#define ROCTRACER_VERSION_MAJOR 4
#define ROCTRACER_VERSION_MINOR 1

__attribute__((visibility("default")))
uint32_t roctracer_version_major(void);

__attribute__((visibility("default")))
uint32_t roctracer_version_minor(void);

typedef enum roctracer_status_t {
    ROCTRACER_STATUS_SUCCESS = 0,
    ROCTRACER_STATUS_ERROR = -1,
    ROCTRACER_STATUS_ERROR_INVALID_DOMAIN_ID = -2,
    ROCTRACER_STATUS_ERROR_INVALID_ARGUMENT = -3,
    ROCTRACER_STATUS_ERROR_DEFAULT_POOL_UNDEFINED = -4,
    ROCTRACER_STATUS_ERROR_DEFAULT_POOL_ALREADY_DEFINED = -5,
    ROCTRACER_STATUS_ERROR_MEMORY_ALLOCATION = -6,
    ROCTRACER_STATUS_ERROR_MISMATCHED_EXTERNAL_CORRELATION_ID = -7,
    ROCTRACER_STATUS_ERROR_NOT_IMPLEMENTED = -8,
    ROCTRACER_STATUS_BAD_DOMAIN = -2, ///< An older name.
    ROCTRACER_STATUS_BAD_PARAMETER = -3, ///< An older name.
    ROCTRACER_STATUS_UNINIT = 2, ///< Never returned.
    ROCTRACER_STATUS_BREAK = 3, ///< Never returned.
    ROCTRACER_STATUS_HIP_API_ERR = 6, ///< Never returned.
    ROCTRACER_STATUS_HIP_OPS_ERR = 7, ///< Never returned.
    ROCTRACER_STATUS_HCC_OPS_ERR = 7, ///< Never returned.
    ROCTRACER_STATUS_HSA_ERR = 7, ///< Never returned.
    ROCTRACER_STATUS_ROCTX_ERR = 8, ///< Never returned.
} roctracer_status_t;

/// Why this thread's last failed call failed. The caller frees the text with `free`.
__attribute__((visibility("default")))
const char *roctracer_error_string(void);

typedef activity_domain_t roctracer_domain_t;
typedef activity_rtapi_callback_t roctracer_rtapi_callback_t;
typedef activity_record_t roctracer_record_t;
typedef void roctracer_pool_t;

/// The name of an operation, or in `HIP_OPS` of a `kind`. Null on failure.
__attribute__((visibility("default")))
const char *roctracer_op_string(uint32_t domain, uint32_t op, uint32_t kind);

/// Finds a call of `HIP_API` or `HSA_API` by name. `kind` may be null.
__attribute__((visibility("default")))
roctracer_status_t roctracer_op_code(uint32_t domain, const char *str, uint32_t *op, uint32_t *kind);

/// Only `EXT_API` has properties: a `roctracer_ext_properties_t`.
__attribute__((visibility("default")))
roctracer_status_t roctracer_set_properties(roctracer_domain_t domain, void *properties);

/// Sets an operation's callback, in place of any other.
__attribute__((visibility("default")))
roctracer_status_t roctracer_enable_op_callback(
    activity_domain_t domain,
    uint32_t op,
    activity_rtapi_callback_t callback,
    void *arg);

__attribute__((visibility("default")))
roctracer_status_t roctracer_enable_domain_callback(
    activity_domain_t domain,
    activity_rtapi_callback_t callback,
    void *arg);

__attribute__((visibility("default")))
roctracer_status_t roctracer_disable_op_callback(activity_domain_t domain, uint32_t op);

__attribute__((visibility("default")))
roctracer_status_t roctracer_disable_domain_callback(activity_domain_t domain);

/// Steps through the records that a buffer callback gets.
__attribute__((visibility("default")))
roctracer_status_t roctracer_next_record(const activity_record_t *record, const activity_record_t **next);

/// Allocates `size` bytes into `*ptr` if that is null, and frees `*ptr` if `size` is 0.
typedef void (*roctracer_allocator_t)(char **ptr, size_t size, void *arg);

/// Receives whole records, on the pool's own thread.
typedef void (*roctracer_buffer_callback_t)(const char *begin, const char *end, void *arg);

typedef struct roctracer_properties_t {
    uint32_t mode; ///< Not in use.
    size_t buffer_size; ///< The most bytes that one callback gets.
    roctracer_allocator_t alloc_fun; ///< Null for `malloc`.
    void *alloc_arg;
    roctracer_buffer_callback_t buffer_callback_fun;
    void *buffer_callback_arg;
} roctracer_properties_t;

/// Opens a pool. Here and below, a null `pool` means the default one.
__attribute__((visibility("default")))
roctracer_status_t roctracer_open_pool_expl(
    const roctracer_properties_t *properties,
    roctracer_pool_t **pool);

__attribute__((visibility("default")))
roctracer_status_t roctracer_open_pool(const roctracer_properties_t *properties);

/// Flushes a pool, disables the activities that go to it, and frees it.
__attribute__((visibility("default")))
roctracer_status_t roctracer_close_pool_expl(roctracer_pool_t *pool);

__attribute__((visibility("default")))
roctracer_status_t roctracer_close_pool(void);

/// Returns the default pool, and then makes `pool` the default unless it is null.
__attribute__((visibility("default")))
roctracer_pool_t *roctracer_default_pool_expl(roctracer_pool_t *pool);

__attribute__((visibility("default")))
roctracer_pool_t *roctracer_default_pool(void);

/// Sends an operation's records to `pool`, in place of any other.
__attribute__((visibility("default")))
roctracer_status_t roctracer_enable_op_activity_expl(
    activity_domain_t domain,
    uint32_t op,
    roctracer_pool_t *pool);

__attribute__((visibility("default")))
roctracer_status_t roctracer_enable_op_activity(activity_domain_t domain, uint32_t op);

__attribute__((visibility("default")))
roctracer_status_t roctracer_enable_domain_activity_expl(activity_domain_t domain, roctracer_pool_t *pool);

__attribute__((visibility("default")))
roctracer_status_t roctracer_enable_domain_activity(activity_domain_t domain);

__attribute__((visibility("default")))
roctracer_status_t roctracer_disable_op_activity(activity_domain_t domain, uint32_t op);

__attribute__((visibility("default")))
roctracer_status_t roctracer_disable_domain_activity(activity_domain_t domain);

/// Returns once the pool's callback has had all that has finished. It doesn't wait for the GPU.
__attribute__((visibility("default")))
roctracer_status_t roctracer_flush_activity_expl(roctracer_pool_t *pool);

__attribute__((visibility("default")))
roctracer_status_t roctracer_flush_activity(void);

/// The time now, on the clock of the records.
__attribute__((visibility("default")))
roctracer_status_t roctracer_get_timestamp(roctracer_timestamp_t *timestamp);

#ifdef __cplusplus
}
#endif
