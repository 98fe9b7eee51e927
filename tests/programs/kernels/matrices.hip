// Matrix products: plain, tiled in shared memory, and on the matrix cores.
#include "check.h"
#include "products.h"

__host__ __device__ inline int left_element(unsigned row, unsigned k) { return small(row << 16 | k); }
__host__ __device__ inline int right_element(unsigned k, unsigned column) { return small(~(k << 16 | column)); }

template <typename T> std::vector<T> exact_product(Shape shape) {
    return table<T>(shape.rows * shape.columns, [=](unsigned i) {
        int sum = 0;
        for (unsigned k = 0; k < shape.inner; k++)
            sum += left_element(i / shape.columns, k) * right_element(k, i % shape.columns);
        return sum;
    });
}

template <typename T> void check_product(void (*kernel)(const T *, const T *, T *, Shape)) {
    const Shape shape{37, 29, 45};
    Array<T> a(table<T>(37 * 29, [](unsigned i) { return left_element(i / 29, i % 29); }));
    Array<T> b(table<T>(29 * 45, [](unsigned i) { return right_element(i / 45, i % 45); }));
    Array<T> c(37 * 45);
    kernel<<<dim3(3, 3), dim3(tile, tile)>>>(a.get(), b.get(), c.get(), shape);
    EXPECT(c.read(), exact_product<T>(shape));
}

CHECK(matrices, naive) {
    check_product(multiply_naively<float>), check_product(multiply_naively<double>);
    check_product(multiply_naively<int>);
}

CHECK(matrices, tiled) {
    check_product(multiply_in_tiles<float>), check_product(multiply_in_tiles<double>);
    check_product(multiply_in_tiles<short>), check_product(multiply_in_tiles<_Float16>);
}

template <typename T, int count> using Vector = T __attribute__((ext_vector_type(count)));

// A square of `side` on one wave. A lane holds `depth` successive elements of each factor.
// `multiply` gets them as integers, and the sums so far.
template <typename T, int side, int depth, typename Multiply> __global__ void multiply_on_cores(T *c, Multiply multiply) {
    constexpr int groups = 64 / side, held = side / groups;
    int line = threadIdx.x % side, group = threadIdx.x / side;
    Vector<T, held> sums = 0;
    for (int first = group * depth; first < 32; first += groups * depth) {
        Vector<int, 4> a = 0, b = 0;
        for (int k = 0; k < depth; k++) a[k] = left_element(line, first + k), b[k] = right_element(first + k, line);
        sums = multiply(a, b, sums);
    }
    for (int i = 0; i < held; i++) {
        int row = sizeof(T) == 8 ? i * groups + group : (i / 4 * groups + group) * 4 + i % 4;
        c[row * side + line] = sums[i];
    }
}

#define CHECK_CORES(T, side, depth, instruction, pack)                                           \
    CHECK(matrices, mfma_##instruction) {                                                        \
        Array<T> c(side * side);                                                                 \
        multiply_on_cores<T, side, depth><<<1, 64>>>(c.get(), [] __device__(auto a, auto b, auto sums) { \
            return __builtin_amdgcn_mfma_##instruction(pack(a), pack(b), sums, 0, 0, 0);         \
        });                                                                                      \
        EXPECT(c.read(), exact_product<T>({side, 32, side}));                                    \
    }

__device__ inline int first_only(Vector<int, 4> values) { return values[0]; }
__device__ inline auto as_halves(Vector<int, 4> values) { return __builtin_convertvector(values, Vector<_Float16, 4>); }
__device__ inline int as_bytes(Vector<int, 4> values) { return __builtin_bit_cast(int, __builtin_convertvector(values, Vector<int8_t, 4>)); }
__device__ inline auto as_bfloats(Vector<int, 4> values) {
    auto bits = (Vector<int, 4>)__builtin_convertvector(values, Vector<float, 4>);
    return __builtin_convertvector(bits >> 16, Vector<short, 4>);
}

CHECK_CORES(float, 16, 1, f32_16x16x4f32, first_only)
CHECK_CORES(float, 32, 1, f32_32x32x2f32, first_only)
CHECK_CORES(float, 16, 4, f32_16x16x16f16, as_halves)
CHECK_CORES(float, 32, 4, f32_32x32x8f16, as_halves)
CHECK_CORES(float, 16, 4, f32_16x16x16bf16_1k, as_bfloats)
CHECK_CORES(int, 32, 4, i32_32x32x8i8, as_bytes)
CHECK_CORES(double, 16, 1, f64_16x16x4f64, first_only)
