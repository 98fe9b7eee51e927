// Arithmetic that the compiler expands into long sequences, against the host's.
#include <hip/hip_fp16.h>

#include "check.h"

// Of any magnitude, so that quotients are not all 0 and 1.
template <typename T> __host__ __device__ T any_integer(unsigned number) {
    T bits = T(noise(number));
    if constexpr (sizeof(T) > 8) bits = bits << 64 | noise(~number);
    return bits >> noise(number + 9999) % (8 * sizeof(T));
}

template <typename T> void check_division() {
    AGREE(T, 1000, [](unsigned i) {
        T top = any_integer<T>(i / 2), bottom = any_integer<T>(i / 2 + 5000);
        if (bottom == 0 || bottom == T(-1)) return T(top / 7 + top % 10);
        return T(i % 2 ? top / bottom : top % bottom);
    });
}

CHECK(numbers, division_of_8_and_16_bits) {
    check_division<int8_t>(), check_division<uint8_t>(), check_division<int16_t>(), check_division<uint16_t>();
}
CHECK(numbers, division_of_32_bits) { check_division<int32_t>(), check_division<uint32_t>(); }
CHECK(numbers, division_of_64_bits) { check_division<int64_t>(), check_division<uint64_t>(); }

CHECK(numbers, division_of_values_that_all_lanes_share) {
    for (unsigned round = 0; round < 8; round++) {
        int64_t top = noise(round), bottom = (top >> (8 * round + 3)) | 1;
        AGREE(int64_t, 3, [=](unsigned) { return top / bottom ^ uint32_t(top) % uint32_t(bottom); });
    }
}

CHECK(numbers, products_and_shifts_of_128_bits) {
    AGREE(unsigned __int128, 500, [](unsigned i) {
        using Wide = unsigned __int128;
        return any_integer<Wide>(i) * any_integer<Wide>(i + 500) + (Wide(noise(i)) << i % 128);
    });
}

CHECK(numbers, bit_counts) {
    AGREE(uint64_t, 500, [](unsigned i) {
        uint64_t x = any_integer<uint64_t>(i) << i % 9 | 1u << i % 32;
        return __builtin_bitreverse64(x) + __builtin_bswap64(x) * __builtin_popcountll(x) +
               __builtin_rotateleft32(x, i) + __builtin_clzll(x) * 100 + __builtin_ctzll(x);
    });
}

// Of either sign, between 2^-range and 2^range.
template <typename T> __host__ __device__ T any_real(unsigned number, int range) {
    return T(ldexp(double(int64_t(noise(number)) >> 11), int(noise(~number) % (2 * range)) - range - 52));
}

// These operations round once, so both sides must give the same bits, denormal results included.
template <typename T> void check_rounding(int range) {
    AGREE(T, 1400, [=](unsigned i) -> T {
        T a = any_real<T>(i, range), b = any_real<T>(i + 2000, range), c = any_real<T>(i + 4000, range);
        switch (i % 7) {
        case 0: return a + b;
        case 1: return a * b;
        case 2: return a / b;
        case 3: return fma(a, b, c);
        case 4: return floor(a) + rint(b);
        case 5: return fmod(a, b);
        default: return fmin(a, fmax(b, c));
        }
    });
}

CHECK(numbers, single_precision) { check_rounding<float>(10), check_rounding<float>(80); }
CHECK(numbers, double_precision) { check_rounding<double>(20), check_rounding<double>(600); }

CHECK(numbers, conversions) {
    AGREE(float, 500, [](unsigned i) { return float(any_integer<int64_t>(i)); });
    AGREE(double, 500, [](unsigned i) { return double(any_integer<uint64_t>(i)); });
    AGREE(int64_t, 500, [](unsigned i) { return int64_t(any_real<double>(i, 60)) ^ int(any_real<float>(i, 30)); });
}

inline _Float16 any_half(unsigned number) { return _Float16(any_real<float>(number, 7)); }

CHECK(numbers, half_precision) {
    Array<_Float16> inputs(table<_Float16>(1201, any_half));
    auto got = on_gpu<_Float16>(1200, [x = inputs.get()] __device__(unsigned i) -> _Float16 {
        return i % 3 == 0 ? x[i] + x[i + 1] : i % 3 == 1 ? x[i] * x[i + 1] : _Float16(float(x[i]) * 0.3f);
    });
    EXPECT(got, table<_Float16>(1200, [](unsigned i) {
               float a = any_half(i), b = any_half(i + 1);
               return i % 3 == 0 ? a + b : i % 3 == 1 ? a * b : a * 0.3f;
           }));
}

CHECK(numbers, pairs_of_halves) {
    auto got = on_gpu<float>(300, [] __device__(unsigned i) {
        __half2 a = __floats2half2_rn(small(i), small(i + 1)), b = __floats2half2_rn(small(i + 2), 0.5f);
        __half2 result = __hfma2(a, b, __lowhigh2highlow(a));
        return __low2float(result) * 1000 + __high2float(result) + 0.25f;
    });
    EXPECT(got, table<float>(300, [](unsigned i) {
               return (small(i) * small(i + 2) + small(i + 1)) * 1000 + small(i + 1) * 0.5f + small(i) + 0.25f;
           }));
}
