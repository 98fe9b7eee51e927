// Control flow, calls, and the scratch memory behind a thread's stack.
#include "check.h"

#define CALLED __host__ __device__ __attribute__((noinline))

CHECK(calls, divergent_loops_and_switches) {
    AGREE(unsigned, 300, [](unsigned i) {
        unsigned steps = 0;
        for (unsigned n = i + 1; n != 1; n = n % 2 ? 3 * n + 1 : n / 2) {
            if (n == 40 && i % 2) break;
            switch (n % 5) {
            case 0: steps += 1; break;
            case 1: continue;
            case 3: steps ^= n; [[fallthrough]];
            default: steps += 100;
            }
        }
        return steps;
    });
}

CHECK(calls, a_private_array_indexed_at_run_time) {
    AGREE(uint64_t, 700, [](unsigned i) {
        uint8_t bytes[61];
        int16_t shorts[61];
        uint64_t longs[61], sum = 0;
        for (unsigned k = 0; k < 61; k++) bytes[k] = shorts[k] = longs[(k * 7 + i) % 61] = noise(i + k);
        for (unsigned k = 0; k < 20; k++) sum += longs[bytes[sum % 61] % 61] + shorts[(i + k) % 61];
        return sum;
    });
}

struct Wide {
    double values[20];
    char tag;
};

CALLED Wide rotate(Wide wide, int by, short a, float b, const int *through_pointer) {
    Wide turned{{}, char(wide.tag + a)};
    for (int i = 0; i < 20; i++) turned.values[(i + by) % 20] = wide.values[i] + b + *through_pointer;
    return turned;
}

CHECK(calls, structures_passed_and_returned) {
    AGREE(double, 200, [](unsigned i) {
        Wide wide{{}, 1};
        int local = i;
        for (int k = 0; k < 20; k++) wide.values[k] = small(i + k);
        if (i % 3) wide = rotate(wide, i, 5, 0.5f, &local);
        return wide.values[i % 7] + wide.tag;
    });
}

CALLED int fibonacci(int n) { return n < 2 ? n : fibonacci(n - 1) + fibonacci(n - 2); }

CHECK(calls, recursion) { AGREE(int, 130, [](unsigned i) { return fibonacci(i % 9); }); }

CALLED int twice(int x) { return 2 * x; }
CALLED int squared(int x) { return x * x; }
CALLED int negated(int x) { return -x; }

CHECK(calls, each_lane_calls_through_its_own_pointer) {
    AGREE(int, 200, [](unsigned i) {
        int (*volatile functions[3])(int) = {twice, squared, negated};
        return functions[noise(i) % 3](i);
    });
}

struct Figure {
    __host__ __device__ virtual int area(int side) const { return side * side; }
};

struct Triangle : Figure {
    __host__ __device__ int area(int side) const override { return side * side / 2; }
};

CHECK(calls, virtual_functions) {
    AGREE(int, 200, [](unsigned i) {
        Figure square;
        Triangle triangle;
        const Figure *volatile figure = i % 3 ? &square : &triangle;
        return figure->area(i);
    });
}

__device__ __attribute__((noinline)) void add_through(int *anywhere, int amount) { *anywhere += amount; }

__global__ void point_into_every_space(int *global) {
    __shared__ int shared[96];
    int i = threadIdx.x, local = 2000;
    shared[i] = 1000;
    add_through(i % 3 == 0 ? &global[i] : i % 3 == 1 ? &shared[i] : &local, i);
    if (i % 3) global[i] = i % 3 == 1 ? shared[i] : local;
}

CHECK(calls, one_pointer_into_global_shared_and_private_memory) {
    Array<int> global(96);
    point_into_every_space<<<1, 96>>>(global.get());
    EXPECT(global.read(), table<int>(96, [](int i) { return i % 3 * 1000 + i; }));
}

template <unsigned words> __host__ __device__ unsigned use_stack(unsigned i) {
    volatile unsigned stack[words];
    for (unsigned k = 0; k < words; k += 64) stack[k] = i + k;
    return stack[i % (words / 64) * 64];
}

// HIP 6.3 gives a kernel that makes calls at most 16 KiB for each thread, whatever it needs.
CHECK(calls, scratch_grows_between_launches) {
    AGREE(unsigned, 300, [](unsigned i) { return use_stack<128>(i); });
    AGREE(unsigned, 300, [](unsigned i) { return use_stack<3200>(i); });
    AGREE(unsigned, 3000, [](unsigned i) { return use_stack<256>(i); });
}
