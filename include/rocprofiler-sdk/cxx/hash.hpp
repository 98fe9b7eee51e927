// `std::hash` for ids, so that they can be the keys of unordered containers.

#pragma once

#include <rocprofiler-sdk/cxx/operators.hpp>

#include <functional>

#define WAVETAP_HASH(type) \
    template <> \
    struct hash<type> { \
        size_t operator()(type id) const noexcept { return hash<uint64_t>{}(id.handle); } \
    };

namespace std {
WAVETAP_FOR_EACH_HANDLE_TYPE(WAVETAP_HASH)
}

#undef WAVETAP_HASH
