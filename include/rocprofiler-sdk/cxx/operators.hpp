// Comparisons for ids, agents, sizes and versions, so that they can be sorted and used as keys.

#pragma once

#include <rocprofiler-sdk/agent.h>
#include <rocprofiler-sdk/fwd.h>
#include <rocprofiler-sdk/internal_threading.h>
#include <wavetap/foreign/hsa.h>

#include <tuple>

/// Applies `apply` to each type that is told apart by its `handle`.
#define WAVETAP_FOR_EACH_HANDLE_TYPE(apply) \
    apply(rocprofiler_address_t) \
    apply(rocprofiler_agent_id_t) \
    apply(rocprofiler_buffer_id_t) \
    apply(rocprofiler_callback_thread_t) \
    apply(rocprofiler_context_id_t) \
    apply(rocprofiler_counter_config_id_t) \
    apply(rocprofiler_counter_id_t) \
    apply(rocprofiler_queue_id_t) \
    apply(rocprofiler_stream_id_t) \
    apply(WAVETAP_HSA(hsa_agent_t)) \
    apply(WAVETAP_HSA(hsa_amd_memory_pool_t)) \
    apply(WAVETAP_HSA(hsa_executable_t)) \
    apply(WAVETAP_HSA(hsa_region_t)) \
    apply(WAVETAP_HSA(hsa_signal_t))

namespace wavetap::detail {

// Values compare as their keys do.
template <typename Id>
constexpr uint64_t sort_key(const Id &id) {
    return id.handle;
}

constexpr uint64_t sort_key(const rocprofiler_agent_v0_t &agent) { return agent.id.handle; }

constexpr auto sort_key(const rocprofiler_version_triplet_t &version) {
    return std::make_tuple(version.major, version.minor, version.patch);
}

// By volume first, which needs up to 96 bits.
constexpr auto sort_key(const rocprofiler_dim3_t &size) {
    return std::make_tuple(__uint128_t{size.x} * size.y * size.z, size.x, size.y, size.z);
}

} // namespace wavetap::detail

#define WAVETAP_COMPARISON(type, op) \
    constexpr bool operator op(const type &left, const type &right) { \
        return ::wavetap::detail::sort_key(left) op ::wavetap::detail::sort_key(right); \
    }
#define WAVETAP_COMPARISONS(type) \
    WAVETAP_COMPARISON(type, ==) \
    WAVETAP_COMPARISON(type, !=) \
    WAVETAP_COMPARISON(type, <) \
    WAVETAP_COMPARISON(type, <=) \
    WAVETAP_COMPARISON(type, >) \
    WAVETAP_COMPARISON(type, >=)

WAVETAP_FOR_EACH_HANDLE_TYPE(WAVETAP_COMPARISONS)
WAVETAP_COMPARISONS(rocprofiler_agent_v0_t)
WAVETAP_COMPARISONS(rocprofiler_dim3_t)
WAVETAP_COMPARISONS(rocprofiler_version_triplet_t)

#undef WAVETAP_COMPARISONS
#undef WAVETAP_COMPARISON
