// Generated from wavetap's crates/abi/api by `cargo run -p wavetap-abi-gen`. Do not edit.
//
// The operations of the domains `HSA_API`, `HSA_OPS` and `HSA_EVT`.

#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include "hsa_prof_str.h"
#include "roctracer.h"
#include "../wavetap/foreign/hsa.h"

#ifdef __cplusplus
extern "C" {
#endif

/// Only `COPY` has records.
typedef enum hsa_op_id_t {
    HSA_OP_ID_DISPATCH = 0,
    HSA_OP_ID_COPY = 1,
    HSA_OP_ID_BARRIER = 2,
    HSA_OP_ID_RESERVED1 = 3,
    HSA_OP_ID_NUMBER = 4,
} hsa_op_id_t;

/// `SUBMIT` and `KSYMBOL` never happen.
typedef enum hsa_evt_id_t {
    HSA_EVT_ID_ALLOCATE = 0,
    HSA_EVT_ID_DEVICE = 1,
    HSA_EVT_ID_MEMCOPY = 2,
    HSA_EVT_ID_SUBMIT = 3,
    HSA_EVT_ID_KSYMBOL = 4,
    HSA_EVT_ID_CODEOBJ = 5,
    HSA_EVT_ID_NUMBER = 6,
} hsa_evt_id_t;

typedef struct hsa_ops_properties_t {
    void *reserved1[4];
} hsa_ops_properties_t;

/// An event, in the member that has its name.
typedef union hsa_evt_data_t {
    struct {
        uint32_t storage_type;
        int storage_file;
        uint64_t memory_base;
        uint64_t memory_size;
        uint64_t load_base;
        uint64_t load_size;
        uint64_t load_delta;
        uint32_t uri_length;
        const char *uri;
        int unload;
    } codeobj;
    struct {
        const void *ptr;
        size_t size; ///< 0 when it is freed.
        WAVETAP_HSA(hsa_amd_segment_t) segment;
        WAVETAP_HSA(hsa_amd_memory_pool_global_flag_t) global_flag;
        int is_code;
    } allocate;
    struct {
        WAVETAP_HSA(hsa_device_type_t) type;
        uint32_t id; ///< A GPU's node in the kernel driver's topology, or a CPU's number among the CPUs.
        WAVETAP_HSA(hsa_agent_t) agent;
        const void *ptr; ///< The memory that the device may now use.
    } device;
    struct {
        const void *dst;
        const void *src;
        size_t size;
    } memcopy;
    struct {
        const void *packet;
        const char *kernel_name;
        WAVETAP_HSA(hsa_queue_t) *queue;
        uint32_t device_type;
        uint32_t device_id;
    } submit;
    struct {
        uint64_t object;
        const char *name;
        uint32_t name_length;
        int unload;
    } ksymbol;
} hsa_evt_data_t;

#ifdef __cplusplus
}
#endif
