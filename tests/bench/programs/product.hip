// Multiplies two matrices on the GPU with each kernel, and on the host. Prints the host's nanoseconds.
#include <chrono>

#include "kernels/check.h"
#include "kernels/products.h"

constexpr unsigned side = 256;

// One multiplication and one addition at a time, as in each lane of the kernels.
__attribute__((noinline)) static void multiply_on_host(const float *a, const float *b, float *c) {
    for (unsigned i = 0; i < side * side; i++) {
        float sum = 0;
#pragma clang loop vectorize(disable)
        for (unsigned k = 0; k < side; k++) sum += a[i / side * side + k] * b[k * side + i % side];
        c[i] = sum;
    }
}

CHECK(bench, product) {
    auto left = table<float>(side * side, small), right = table<float>(side * side, [](int i) { return small(~i); });
    std::vector<float> expected(side * side);
    Array<float> a(left), b(right);
    for (int round = 0; round < 5; round++) {
        auto start = std::chrono::steady_clock::now();
        multiply_on_host(left.data(), right.data(), expected.data());
        printf("host %ld\n", long(std::chrono::nanoseconds(std::chrono::steady_clock::now() - start).count()));
        for (auto kernel : {multiply_naively<float>, multiply_in_tiles<float>}) {
            Array<float> c(side * side);
            kernel<<<dim3(side / tile, side / tile), dim3(tile, tile)>>>(a.get(), b.get(), c.get(), {side, side, side});
            EXPECT(c.read(), expected);
        }
    }
}
