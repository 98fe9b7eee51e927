// What a kernel is given as it starts: ids, sizes, arguments, shared memory and symbols.
#include <hip/hip_ext.h>

#include "check.h"

__global__ void scale_and_add(float scale, const float *x, float *y, unsigned count) {
    if (thread_number() < count) y[thread_number()] += scale * x[thread_number()];
}

CHECK(launch, vector_sum) {
    const unsigned count = 1000;
    Array<float> x(table<float>(1024, small)), y(1024, 1);
    scale_and_add<<<4, 256>>>(3, x.get(), y.get(), count);
    EXPECT(y.read(), table<float>(1024, [](unsigned i) { return i < count ? 1 + 3 * small(i) : 1; }));
}

struct Place {
    uint16_t thread[3], block[3], block_size[3], blocks[3];
};

__global__ void note_place(Place *places) {
    unsigned x = blockIdx.x * blockDim.x + threadIdx.x, y = blockIdx.y * blockDim.y + threadIdx.y;
    unsigned z = blockIdx.z * blockDim.z + threadIdx.z;
    Place &place = places[(z * gridDim.y * blockDim.y + y) * gridDim.x * blockDim.x + x];
    place.thread[0] = threadIdx.x, place.thread[1] = threadIdx.y, place.thread[2] = threadIdx.z;
    place.block[0] = blockIdx.x, place.block[1] = blockIdx.y, place.block[2] = blockIdx.z;
    place.block_size[0] = blockDim.x, place.block_size[1] = blockDim.y, place.block_size[2] = blockDim.z;
    place.blocks[0] = gridDim.x, place.blocks[1] = gridDim.y, place.blocks[2] = gridDim.z;
}

CHECK(launch, ids_in_three_dimensions) {
    const uint16_t blocks[3] = {3, 2, 2}, shapes[][3] = {{5, 7, 3}, {1, 1, 1}, {1, 1, 65}, {16, 8, 8}, {1, 130, 1}};
    for (auto size : shapes) {
        auto expected = table<Place>(12 * size[0] * size[1] * size[2], [&](unsigned i) {
            Place place;
            for (int axis = 0; axis < 3; i /= size[axis] * blocks[axis], axis++) {
                place.thread[axis] = i % size[axis], place.block[axis] = i / size[axis] % blocks[axis];
                place.block_size[axis] = size[axis], place.blocks[axis] = blocks[axis];
            }
            return place;
        });
        Array<Place> places(expected.size());
        note_place<<<dim3(3, 2, 2), dim3(size[0], size[1], size[2])>>>(places.get());
        EXPECT(places.read(), expected);
    }
}

// Has no bounds check: threads beyond the grid must not exist. Each adds its group's head count.
__global__ void count_visits(unsigned *visits) {
    __shared__ unsigned present;
    if (threadIdx.x + threadIdx.y + threadIdx.z == 0) present = 0;
    __syncthreads();
    atomicAdd(&present, 1);
    __syncthreads();
    unsigned x = blockIdx.x * 8 + threadIdx.x, y = blockIdx.y * 4 + threadIdx.y, z = blockIdx.z * 4 + threadIdx.z;
    atomicAdd(&visits[(z * 8 + y) * 24 + x], present);
}

extern "C" hipError_t hipGetFuncBySymbol(hipFunction_t *, const void *) __attribute__((weak));

CHECK(launch, partial_workgroups_in_three_dimensions) {
    // Only a module launch takes a grid in threads, and HIP 5 has no way from a symbol to one.
    if (runtime_major() < 6) return;
    Array<unsigned> visits(24 * 8 * 8);
    unsigned *first = visits.get();
    void *arguments[] = {&first};
    hipFunction_t kernel;
    HIP(hipGetFuncBySymbol(&kernel, (void *)count_visits));
    HIP(hipExtModuleLaunchKernel(kernel, 19, 7, 5, 8, 4, 4, 0, nullptr, arguments, nullptr));
    EXPECT(visits.read(), table<unsigned>(24 * 8 * 8, [](unsigned i) {
               unsigned x = i % 24, y = i / 24 % 8, z = i / 24 / 8;
               return x < 19 && y < 7 && z < 5 ? (x < 16 ? 8 : 3) * (y < 4 ? 4 : 3) * (z < 4 ? 4 : 1) : 0;
           }));
}

struct Bulky {
    char tag;
    double weights[100];
    short last;
};

__global__ void use_arguments(char a, double *out, short b, Bulky bulky, bool c, long d, float e) {
    out[threadIdx.x] = a + b + bulky.tag + bulky.weights[threadIdx.x] + bulky.last + c + d + double(e);
}

CHECK(launch, arguments_of_every_size) {
    Bulky bulky{-3, {}, -300};
    for (int i = 0; i < 100; i++) bulky.weights[i] = i * 0.25;
    Array<double> out(100);
    use_arguments<<<1, 100>>>(-7, out.get(), -20000, bulky, true, 1L << 40, 0.5f);
    EXPECT(out.read(), table<double>(100, [](int i) { return (1L << 40) - 20308.5 + i * 0.25; }));
}

__global__ void reverse_through_shared(int *values, unsigned count) {
    __shared__ int fixed[100];
    extern __shared__ int dynamic[];
    values += blockIdx.x * count;
    if (threadIdx.x < 100) fixed[threadIdx.x] = threadIdx.x;
    for (unsigned i = threadIdx.x; i < count; i += blockDim.x) dynamic[i] = values[i];
    __syncthreads();
    for (unsigned i = threadIdx.x; i < count; i += blockDim.x) values[i] = dynamic[count - 1 - i] + fixed[i % 100];
}

CHECK(launch, dynamic_shared_memory) {
    for (unsigned count : {1u, 777u, 16384u - 100}) {
        Array<int> values(table<int>(3 * count, [](int i) { return i * 1000; }));
        reverse_through_shared<<<3, 192, count * sizeof(int)>>>(values.get(), count);
        EXPECT(values.read(), table<int>(3 * count, [=](unsigned i) {
                   return (i / count * count + count - 1 - i % count) * 1000 + i % count % 100;
               }));
    }
}

__constant__ float coefficients[16];
__constant__ int primes[4] = {2, 3, 5, 7};
__device__ int start_value = 40;
__device__ float results[64];
__device__ int *pointer_to_start = &start_value;

__global__ void use_symbols() {
    results[threadIdx.x] += coefficients[threadIdx.x % 16] * primes[threadIdx.x / 16] + *pointer_to_start;
}

CHECK(launch, constant_and_device_symbols) {
    auto sent = table<float>(16, small), got = std::vector<float>(64);
    HIP(hipMemcpyToSymbol(HIP_SYMBOL(coefficients), sent.data(), sizeof coefficients));
    use_symbols<<<1, 64>>>();
    HIP(hipMemcpyFromSymbol(got.data(), HIP_SYMBOL(results), sizeof results));
    EXPECT(got, table<float>(64, [](int i) { return small(i % 16) * "\2\3\5\7"[i / 16] + 40; }));
}

__global__ void wait_for_ticks(long long *waited) {
    long long start = __builtin_amdgcn_s_memrealtime(), cycles = clock64();
    while (__builtin_amdgcn_s_memrealtime() < start + 1000) __builtin_amdgcn_s_sleep(10);
    *waited = clock64() - cycles;
}

CHECK(launch, clocks_advance) {
    Array<long long> waited(1);
    wait_for_ticks<<<1, 1>>>(waited.get());
    REQUIRE(waited.read()[0] > 0);
}
