// Versions that are packed into one number.

#pragma once

#include <rocprofiler-sdk/fwd.h>

namespace rocprofiler::sdk::version {

/// Unpacks `(major * Base + minor) * Base + patch`.
template <uint64_t Base = 100>
constexpr rocprofiler_version_triplet_t compute_version_triplet(uint64_t packed) {
    const uint64_t release = packed / Base;
    return {uint32_t(release / Base), uint32_t(release % Base), uint32_t(packed % Base)};
}

} // namespace rocprofiler::sdk::version
