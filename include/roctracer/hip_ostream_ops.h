// Generated from wavetap's crates/abi/api by `cargo run -p wavetap-abi-gen`. Do not edit.
//
// HIP's description of its calls, after the printers that its `hipApiString` asks for.

#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#if __has_include(<hip/amd_detail/hip_prof_str.h>)
#if !defined(__HIP_PLATFORM_AMD__) && !defined(__HIP_PLATFORM_NVIDIA__)
#define __HIP_PLATFORM_AMD__ 1
#endif
#include <hip/hip_runtime.h>
#if __has_include(<hip/hip_deprecated.h>)
#include <hip/hip_deprecated.h>
#endif

#if defined(__cplusplus) && defined(HIP_PROF_HIP_API_STRING)
#include <iostream>
#include <type_traits>

inline std::ostream &operator<<(std::ostream &out, const dim3 &size) {
    return out << "{z=" << size.z << ", y=" << size.y << ", x=" << size.x << "}";
}

namespace roctracer {
namespace hip_support {
namespace detail {
template <class T> auto print(std::ostream &out, const T &value, int) -> decltype(void(out << value)) {
    out << value;
}
template <class T> void print(std::ostream &out, const T &, long) { out << "{...}"; }
template <class T> std::ostream &operator<<(std::ostream &out, const T &value) {
    print(out, value, 0);
    return out;
}
} // namespace detail
} // namespace hip_support
} // namespace roctracer

#if HIP_VERSION < 50300000
// This HIP looks for its structs' printers beside the structs.
template <class T, typename std::enable_if<!std::is_scalar<T>::value && !std::is_array<T>::value &&
                                           std::is_trivially_copyable<T>::value, int>::type = 0>
std::ostream &operator<<(std::ostream &out, const T &) {
    return out << "{...}";
}
#endif
#endif

#include <hip/amd_detail/hip_prof_str.h>
#endif
