// Sums, scans and sorts: shared memory and barriers.
#include <algorithm>
#include <numeric>

#include "check.h"

template <typename T> __global__ void sum_by_halving(const T *values, unsigned count, T *sums) {
    __shared__ T partial[1024];
    T sum = 0;
    for (unsigned i = thread_number(); i < count; i += gridDim.x * blockDim.x) sum += values[i];
    partial[threadIdx.x] = sum;
    for (unsigned half = blockDim.x / 2; half; half /= 2) {
        __syncthreads();
        if (threadIdx.x < half) partial[threadIdx.x] += partial[threadIdx.x + half];
    }
    if (threadIdx.x == 0) sums[blockIdx.x] = partial[0];
}

template <typename T> void check_sum(unsigned block) {
    auto values = table<T>(10007, small);
    Array<T> in(values), sums(5), total(1);
    sum_by_halving<<<5, block>>>(in.get(), values.size(), sums.get());
    sum_by_halving<<<1, 8>>>(sums.get(), 5, total.get());
    EXPECT(total.read()[0], std::accumulate(values.begin(), values.end(), T(0)));
}

CHECK(reductions, sums_by_halving) {
    check_sum<int>(1024), check_sum<short>(32), check_sum<long>(128), check_sum<float>(256), check_sum<double>(512);
}

// The last workgroup to arrive sees what all the others wrote.
__global__ void maximum_in_one_launch(const int *values, volatile int *maxima, unsigned *arrived) {
    __shared__ int most;
    if (threadIdx.x == 0) most = INT32_MIN;
    __syncthreads();
    atomicMax(&most, values[thread_number()]);
    __syncthreads();
    if (threadIdx.x) return;
    maxima[blockIdx.x] = most;
    __threadfence();
    if (atomicAdd(arrived, 1) != gridDim.x - 1) return;
    __threadfence();
    for (unsigned block = 1; block < gridDim.x; block++) maxima[0] = max(maxima[0], maxima[block]);
}

CHECK(reductions, the_last_workgroup_finishes) {
    auto values = table<int>(50 * 96, noise);
    Array<int> in(values), maxima(50);
    Array<unsigned> arrived(1);
    maximum_in_one_launch<<<50, 96>>>(in.get(), maxima.get(), arrived.get());
    EXPECT(maxima.read()[0], *std::max_element(values.begin(), values.end()));
}

__global__ void scan_block(int *values) {
    __shared__ int sums[2][300];
    int i = threadIdx.x, side = 0;
    sums[0][i] = values[i];
    for (int distance = 1; distance < 300; distance *= 2, side ^= 1) {
        __syncthreads();
        sums[!side][i] = sums[side][i] + (i >= distance ? sums[side][i - distance] : 0);
    }
    values[i] = sums[side][i];
}

CHECK(reductions, prefix_sum) {
    auto values = table<int>(300, small);
    Array<int> scanned(values);
    scan_block<<<1, 300>>>(scanned.get());
    std::partial_sum(values.begin(), values.end(), values.begin());
    EXPECT(scanned.read(), values);
}

template <typename T> __global__ void bitonic_sort(T *values) {
    __shared__ T keys[256];
    unsigned i = threadIdx.x;
    keys[i] = values[i];
    for (unsigned run = 2; run <= 256; run *= 2)
        for (unsigned distance = run / 2; distance; distance /= 2) {
            __syncthreads();
            T mine = keys[i], other = keys[i ^ distance];
            __syncthreads();
            bool keeps_less = !(i & distance) == !(i & run);
            keys[i] = keeps_less == (mine < other) ? mine : other;
        }
    values[i] = keys[i];
}

template <typename T> void check_sort() {
    auto values = table<T>(256, [](int i) { return int64_t(noise(i)); });
    Array<T> sorted(values);
    bitonic_sort<<<1, 256>>>(sorted.get());
    std::sort(values.begin(), values.end());
    EXPECT(sorted.read(), values);
}

CHECK(reductions, sorts) { check_sort<int8_t>(), check_sort<uint16_t>(), check_sort<int64_t>(), check_sort<double>(); }

// Clang 15 cannot compile these functions without optimising.
#if defined(__OPTIMIZE__) || __clang_major__ > 15
__global__ void vote_in_block(int *out) {
    int count = __syncthreads_count(threadIdx.x % 3 == 0);
    int all = __syncthreads_and(threadIdx.x != 150), any = __syncthreads_or(threadIdx.x == 150);
    out[threadIdx.x] = count * 4 + !!all * 2 + !!any;
}

CHECK(reductions, barriers_that_vote) {
    Array<int> out(200);
    vote_in_block<<<1, 200>>>(out.get());
    EXPECT(out.read(), std::vector<int>(200, 67 * 4 + 1));
}
#endif

// A barrier does not wait for waves that have ended.
__global__ void leave_early(int *out) {
    __shared__ int values[128];
    if (threadIdx.x >= 128) return;
    values[threadIdx.x] = threadIdx.x;
    __syncthreads();
    out[threadIdx.x] = values[127 - threadIdx.x];
}

CHECK(reductions, a_barrier_after_some_waves_have_ended) {
    Array<int> out(128);
    leave_early<<<1, 320>>>(out.get());
    EXPECT(out.read(), table<int>(128, [](int i) { return 127 - i; }));
}
