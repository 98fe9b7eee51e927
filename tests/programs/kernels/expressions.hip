// Expressions with one right answer, which the host computes too, on operands from the edges of their types.
#include <hip/hip_bfloat16.h>

#include "operands.h"

using std::fma, std::fabs, std::floor, std::ceil, std::trunc, std::rint, std::round, std::copysign, std::fmod;
using std::fmin, std::fmax, std::ldexp, std::frexp, std::nextafter, std::isnan, std::isinf, std::isfinite, std::signbit;

// A list is `X(expression)` for each of its expressions of `a`, `b` and `c`. One kernel evaluates a whole list.
#define NAME(...) #__VA_ARGS__,
#define STORE(...) *out++ = R(__VA_ARGS__);
#define COMPARE(Operand, Result, LIST)                                          \
    compare<Operand, Result>({LIST(NAME)}, [](auto a, auto b, auto c, auto *out) { \
        using T [[maybe_unused]] = decltype(a);                                 \
        using R = std::remove_pointer_t<decltype(out)>;                         \
        (void)b, (void)c;                                                       \
        LIST(STORE)                                                             \
    })

template <typename T, typename R, typename List>
__global__ void evaluate(const Operands<T> *in, R *out, unsigned count, unsigned length, List list) {
    unsigned i = thread_number();
    if (i < count) list(in[i].a, in[i].b, in[i].c, out + i * length);
}

template <typename T, typename R, typename List> void compare(std::vector<const char *> names, List list) {
    auto operands = edgy_operands<T>();
    Array<Operands<T>> in(operands);
    Array<R> out(operands.size() * names.size());
    evaluate<<<(operands.size() + 127) / 128, 128>>>(in.get(), out.get(), operands.size(), names.size(), list);
    std::vector<R> got = out.read(), expected(names.size());
    for (size_t i = 0; i < operands.size(); i++) {
        list(operands[i].a, operands[i].b, operands[i].c, expected.data());
        for (size_t n = 0; n < names.size(); n++) {
            R left = got[i * names.size() + n], right = expected[n];
            bool both_nan = left != left && right != right;
            if (!both_nan && memcmp(&left, &right, sizeof(R))) reject(names[n], operands[i], left, right);
        }
    }
}

template <typename T> BOTH T least(T a, T b) { return a < b ? a : b; }
template <typename T> BOTH T most(T a, T b) { return a > b ? a : b; }
template <typename T> BOTH T divisor(T b) { return b == 0 || b == T(-1) ? T(7) : b; }
template <typename T> BOTH unsigned shift(T b) { return unsigned(b) % (8 * sizeof(T)); }
// Unsigned, and wide enough not to be promoted to a signed type, so that overflow is defined.
template <typename T> BOTH auto wraps(T a) { return std::conditional_t<sizeof(T) == 8, uint64_t, uint32_t>(a); }

template <typename T> BOTH T saturated_sum(T a, T b) {
    T sum;
    return !__builtin_add_overflow(a, b, &sum) ? sum : b > 0 ? std::numeric_limits<T>::max() : std::numeric_limits<T>::min();
}

#define INTEGERS(X)                                                                                            \
    X(wraps(a) + b) X(wraps(a) - b) X(wraps(a) * b) X(wraps(a) * b + c) X(wraps(a) + b + c) X((wraps(a) ^ b) + c) \
    X(a / divisor(b)) X(a % divisor(b)) X(a / 10) X(saturated_sum(a, b)) X(a > b ? wraps(a) - b : 0)            \
    X(wraps(a) << shift(b)) X(a >> shift(b)) X((wraps(a) << shift(b)) + c) X((wraps(a) << 3) | c)                \
    X((a & b) | (~a & c)) X(~(a ^ b)) X(a | b | c) X(a >> 3 & 15) X(int8_t(a >> 4)) X(uint8_t(a >> 7) + uint8_t(b)) \
    X(least(a, b)) X(most(most(a, b), c)) X(least(least(a, b), c)) X(most(least(a, b), least(most(a, b), c)))    \
    X(wraps(most(a, b)) - least(a, b) + c) X(least(most(a, T(3)), T(100)))                                      \
    X((a < b) + 2 * (a <= c) + 4 * (b == c) + 8 * (a != T(1)) + 16 * (a > T(-100)) + 32 * (b >= c))              \
    X(__builtin_popcountll(a)) X(a ? __builtin_clzll(a) : 64) X(a ? __builtin_ctzll(a) : -1)                    \
    X(__builtin_bswap32(a)) X(__builtin_bitreverse32(a)) X(__builtin_rotateright32(a, b))                       \
    X(int64_t(int(a)) * int(b) >> 32) X(uint64_t(unsigned(a)) * unsigned(b) + c) X(int64_t(int(a)) * int(b) + int(c)) \
    X((a & 0xffffff) * uint64_t(b & 0xffffff) >> 32) X(wraps(int(unsigned(a) << 8) >> 8) * int16_t(b))           \
    X(same_bits<uint32_t>(float(a))) X(same_bits<uint64_t>(double(a)) >> 20)

CHECK(expressions, bytes) { COMPARE(int8_t, int8_t, INTEGERS), COMPARE(uint8_t, uint8_t, INTEGERS); }
CHECK(expressions, shorts) { COMPARE(int16_t, int16_t, INTEGERS), COMPARE(uint16_t, uint16_t, INTEGERS); }
CHECK(expressions, ints) { COMPARE(int32_t, int32_t, INTEGERS), COMPARE(uint32_t, uint32_t, INTEGERS); }
CHECK(expressions, longs) { COMPARE(int64_t, int64_t, INTEGERS), COMPARE(uint64_t, uint64_t, INTEGERS); }

// Converts what fits, because C++ leaves the rest undefined.
template <typename I, typename T> BOTH I truncated(T a) {
    return a > T(std::numeric_limits<I>::min()) && a < T(std::numeric_limits<I>::max()) ? I(a) : 0;
}

template <typename T> BOTH T fraction_plus_exponent(T a) {
    int exponent = 0;
    T fraction = frexp(a, &exponent);
    return isfinite(a) ? fraction + exponent : a;
}

// Zero is added where the sign of a zero may be either, and where a compiler or its library loses it.
#define REALS(X)                                                                                            \
    X(a + b) X(a - b) X(a * b) X(a / b) X(1 / a) X(fma(a, b, c)) X(fma(-fabs(a), b, -c)) X(-fabs(a))          \
    X(floor(a)) X(ceil(a)) X(trunc(a)) X(rint(a)) X(round(a) + 0) X(copysign(a, b)) X(fmod(a, b)) X(nextafter(a, b) + 0) \
    X(fmin(a, b) + 0) X(fmax(fmax(a, b), c) + 0) X(fmin(fmax(a, T(0)), T(1)) + 0) X(fmin(fmax(a, T(-2)), T(4))) \
    X(ldexp(a, truncated<int8_t>(b))) X(ldexp(a, 9 * truncated<int16_t>(b))) X(fraction_plus_exponent(a))     \
    X((a < b) + 2 * (a <= c) + 4 * (b == c) + 8 * !(a > c) + 16 * !(b >= c) + 32 * (a != b) + 64 * (a < b || a > b)) \
    X(!!isnan(a) + 2 * !!isinf(a) + 4 * !!isfinite(a) + 8 * !!signbit(a) + 16 * __builtin_isnormal(a))        \
    X(a < b ? -c : fabs(c)) X(float(a)) X(truncated<int>(a)) X(truncated<unsigned>(a))                        \
    X(truncated<int64_t>(a)) X(truncated<uint64_t>(a)) X(truncated<int>(floor(a)))

CHECK(expressions, floats) { COMPARE(float, float, REALS); }
CHECK(expressions, doubles) { COMPARE(double, double, REALS); }

#define HALVES(X)                                                                                          \
    X(a + b) X(a - b) X(a * b) X(-a) X(a < b ? c : -a) X((a <= b) + 2 * (a == c) + 4 * !(b > c) + 8 * (a != a)) \
    X(floor(float(a))) X(rint(float(a))) X(fmin(float(a), float(b)) + 0) X(truncated<int16_t>(float(a)))     \
    X(float(a) * 0.375f) X(fma(float(a), float(b), float(c)) > 1) X(same_bits<int16_t>(a)) X(same_bits<uint16_t>(b))
#define NARROWED(X) X(a) X(-fabs(a)) X(ldexp(fabs(a), -17))

CHECK(expressions, halves) { COMPARE(_Float16, _Float16, HALVES), COMPARE(float, _Float16, NARROWED); }

#define BRAINS(X) X(hip_bfloat16(a)) X(hip_bfloat16(a) * hip_bfloat16(b)) X(hip_bfloat16(a) < hip_bfloat16(c))

CHECK(expressions, bfloats) { COMPARE(float, float, BRAINS); }

// Two lanes of a vector type in one integer, which the compiler gives to packed instructions.
template <typename E> using Two = E __attribute__((ext_vector_type(2)));
#define PACKED(E, expression)                                                                  \
    [](auto a, auto b, auto c) {                                                               \
        (void)b, (void)c;                                                                      \
        Two<E> result = expression;                                                            \
        return same_bits<R>(result == result ? result : Two<E>(0));                            \
    }(same_bits<Two<E>>(a), same_bits<Two<E>>(b), same_bits<Two<E>>(c))
#define PAIRS_OF_16_BITS(X)                                                                                \
    X(PACKED(uint16_t, a + b.yx)) X(PACKED(uint16_t, a.yy - b)) X(PACKED(uint16_t, a * b + c.xx))            \
    X(PACKED(uint16_t, a << (b & 15))) X(PACKED(uint16_t, a >> 3)) X(PACKED(int16_t, a >> (b & 15)))         \
    X(PACKED(int16_t, a < b ? a : b)) X(PACKED(uint16_t, a > b ? a : b)) X(PACKED(uint16_t, a - 5))          \
    X(PACKED(_Float16, a + b.yx)) X(PACKED(_Float16, a.yx * -b)) X(PACKED(_Float16, a * _Float16(0.5)))
#define PAIRS_OF_32_BITS(X) \
    X(PACKED(float, a + b.yx)) X(PACKED(float, -a.xx * b)) X(PACKED(float, a - 4.0f)) X(PACKED(uint32_t, a.yx))

CHECK(expressions, pairs) { COMPARE(uint32_t, uint32_t, PAIRS_OF_16_BITS), COMPARE(uint64_t, uint64_t, PAIRS_OF_32_BITS); }

// The GPU takes a builtin, and the host what it should do.
#ifdef __HIP_DEVICE_COMPILE__
#define BUILTIN(gpu, host) __builtin_amdgcn_##gpu
#else
#define BUILTIN(gpu, host) host
#endif

template <typename E> int64_t dot(uint32_t a, uint32_t b) {
    int64_t sum = 0;
    for (unsigned at = 0; at < 32; at += 8 * sizeof(E)) sum += int64_t(E(a >> at)) * E(b >> at);
    return sum;
}

// Two small whole numbers, whose products are exact.
BOTH Two<_Float16> halves(uint32_t a) { return {_Float16(int8_t(a)), _Float16(int8_t(a >> 8))}; }

#define BUILTINS(X)                                                                                             \
    X(BUILTIN(sdot4(a, b, c, false), dot<int8_t>(a, b) + c)) X(BUILTIN(udot4(a, b, c, false), dot<uint8_t>(a, b) + c)) \
    X(BUILTIN(udot2(same_bits<Two<uint16_t>>(a), same_bits<Two<uint16_t>>(b), c, true),                           \
              least<int64_t>(dot<uint16_t>(a, b) + c, UINT32_MAX)))                                               \
    X(int(BUILTIN(fdot2(halves(a), halves(b).yx, int8_t(c), false),                                               \
                  int8_t(a) * int8_t(b >> 8) + int8_t(a >> 8) * int8_t(b) + int8_t(c))))                          \
    X(BUILTIN(alignbyte(a, b, c), (uint64_t(a) << 32 | b) >> c % 4 * 8))                                          \
    X(BUILTIN(ubfe(a, b, c), a >> b % 32 & ((1u << c % 32) - 1)))

CHECK(expressions, builtins) { COMPARE(uint32_t, uint32_t, BUILTINS); }

template <int control, int rows = 15> __device__ int plus_neighbour(int value) {
    return value + __builtin_amdgcn_update_dpp(0, value, control, rows, 15, false);
}

CHECK(expressions, a_prefix_sum_by_dpp) {
    auto got = on_gpu<int>(128, [] __device__(unsigned i) {
        int in_row = plus_neighbour<0x118>(plus_neighbour<0x114>(plus_neighbour<0x112>(plus_neighbour<0x111>(small(i)))));
        return plus_neighbour<0x143, 12>(plus_neighbour<0x142, 10>(in_row));
    });
    EXPECT(got, table<int>(128, [sum = 0](unsigned i) mutable { return sum = (i % 64 ? sum : 0) + small(i); }));
}

// Sixteen outer products of four by four, in which each pair of blocks uses the second one's A.
CHECK(expressions, a_matrix_product_with_a_broadcast) {
    auto got = on_gpu<float>(256, [] __device__(unsigned i) {
        using Four = float __attribute__((ext_vector_type(4)));
        return __builtin_amdgcn_mfma_f32_4x4x1f32(small(i % 64), small(i % 64 + 64), Four(1), 1, 1, 0)[i / 64];
    });
    EXPECT(got, table<float>(256, [](unsigned i) { return small((i % 64 / 4 | 1) * 4 + i / 64) * small(i % 64 + 64) + 1; }));
}
