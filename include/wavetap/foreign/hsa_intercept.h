// Generated from wavetap's crates/abi/api by `cargo run -p wavetap-abi-gen`. Do not edit.
//
// The callbacks that HSA declares only for C++.

#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include "hsa.h"

#ifdef __cplusplus
extern "C" {
#endif

typedef void (*hsa_amd_queue_intercept_packet_writer)(const void *pkts, uint64_t pkt_count);

typedef void (*hsa_amd_queue_intercept_handler)(
    const void *pkts,
    uint64_t pkt_count,
    uint64_t user_pkt_index,
    void *data,
    hsa_amd_queue_intercept_packet_writer writer);

typedef void (*hsa_amd_runtime_queue_notifier)(
    const WAVETAP_HSA(hsa_queue_t) *queue,
    WAVETAP_HSA(hsa_agent_t) agent,
    void *data);

#ifdef __cplusplus
}
#endif
