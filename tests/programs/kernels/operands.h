// Operands for the programs that compare the GPU's arithmetic with the host's.
#pragma once
#include <cmath>
#include <limits>

#include "check.h"

#define BOTH __host__ __device__

template <typename To, typename From> BOTH To same_bits(From from) { return __builtin_bit_cast(To, from); }

// Of any magnitude, and often at an edge of the type.
template <typename T> BOTH T edgy_integer(unsigned number) {
    uint64_t bits = noise(number), kind = noise(~number);
    unsigned place = (kind >> 8) % (8 * sizeof(T));
    if (kind % 4 == 0) return T((uint64_t(1) << place) - bits % 3 + 1);
    return T(kind % 4 == 1 ? int64_t(bits) >> (63 - place) : bits);
}

// The bits of any float of that layout: often a zero, a denormal, an infinity, a quiet NaN, or near 1.
template <int exponent_bits, int fraction_bits> BOTH uint64_t edgy_bits(unsigned number) {
    constexpr uint64_t top = (1 << exponent_bits) - 1, ones = (uint64_t(1) << fraction_bits) - 1;
    uint64_t bits = noise(number), kind = noise(~number), fraction = bits & ones, exponent = (kind >> 16) % top;
    if (kind % 8 == 0) exponent = kind >> 16 & 1;
    if (kind % 8 == 1) exponent = top - (kind >> 16 & 1);
    if (kind % 8 > 3) exponent = top / 2 - 4 + (kind >> 16) % 12;
    if (kind / 8 % 8 == 0) fraction = 0;
    if (kind / 8 % 8 == 1) fraction = ones;
    if (kind / 8 % 8 == 2) fraction &= ~(ones >> 4);
    if (kind / 8 % 8 == 3) fraction >>= (kind >> 40) % fraction_bits;
    if (exponent == top && fraction) fraction |= ones / 2 + 1;
    return (bits >> 63 << exponent_bits | exponent) << fraction_bits | fraction;
}

template <typename T> BOTH T edgy(unsigned number) {
    if constexpr (std::is_integral_v<T>) return edgy_integer<T>(number);
    else if constexpr (sizeof(T) == 2) return same_bits<T>(uint16_t(edgy_bits<5, 10>(number)));
    else if constexpr (sizeof(T) == 4) return same_bits<T>(uint32_t(edgy_bits<8, 23>(number)));
    else return same_bits<T>(edgy_bits<11, 52>(number));
}

template <typename T> struct Operands {
    T a, b, c;
};

template <typename T> std::vector<Operands<T>> edgy_operands() {
    const char *samples = getenv("WAVETAP_TEST_ARITHMETIC_SAMPLES");
    return table<Operands<T>>(samples ? atoi(samples) : 500, [](unsigned i) {
        return Operands<T>{edgy<T>(3 * i), edgy<T>(3 * i + 1), edgy<T>(3 * i + 2)};
    });
}

// Ends the program with the operands of a wrong result.
template <typename T, typename R> void reject(const char *what, const Operands<T> &in, R got, R expected) {
    fprintf(stderr, "%s is wrong\n", what);
    print_bits("       a", in.a), print_bits("       b", in.b), print_bits("       c", in.c);
    print_bits("     got", got), print_bits("expected", expected);
    _exit(1);
}
