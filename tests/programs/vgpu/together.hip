// Kernels that need each other, or the host. Run as `together CASE`.
#include <hip/hip_runtime.h>

#include <hip/hip_cooperative_groups.h>

#include <cassert>
#include <vector>

#include "cases.h"

#define HIP(call) REQUIRE((call) == hipSuccess)

// Host memory that every GPU reaches.
static int *zeros(size_t count) {
    int *memory;
    HIP(hipHostMalloc(&memory, count * sizeof(int), hipHostMallocPortable | hipHostMallocCoherent));
    return static_cast<int *>(memset(memory, 0, count * sizeof(int)));
}

extern "C" __global__ void greet() {
    if (threadIdx.x % 64 == 1) printf("%s %u.%u: %.2f\n", "wave", unsigned(blockIdx.x), threadIdx.x / 64, 1.25 * threadIdx.x);
}

static void prints() {
    greet<<<2, 128>>>();
    HIP(hipDeviceSynchronize());
}

extern "C" __global__ void insist(unsigned lane) { assert(threadIdx.x != lane); }

static void asserts() {
    insist<<<1, 64>>>(64);
    HIP(hipDeviceSynchronize());
    puts("held");
    insist<<<1, 64>>>(9);
    REQUIRE(hipDeviceSynchronize() != hipSuccess);
    abort();
}

extern "C" __global__ void use_heap(int *sums) {
    volatile int *own = static_cast<int *>(malloc(40 * sizeof(int)));
    for (int i = 0; i < 40; i++) own[i] = threadIdx.x;
    __syncthreads();
    for (int i = 0; i < 40; i++) sums[threadIdx.x] += own[i];
    free(const_cast<int *>(own));
}

static void allocates() {
    int *sums = zeros(100);
    use_heap<<<1, 100>>>(sums);
    HIP(hipDeviceSynchronize());
    for (int i = 0; i < 100; i++) REQUIRE(sums[i] == 40 * i);
}

// Each workgroup passes its value on to the one before it, three times.
extern "C" __global__ void rotate(int *values) {
    auto grid = cooperative_groups::this_grid();
    for (int round = 0; round < 3; round++) {
        int next = values[(blockIdx.x + 1) % gridDim.x];
        grid.sync();
        if (threadIdx.x == blockDim.x - 1) values[blockIdx.x] = next;
        grid.sync();
    }
}

static void cooperates() {
    for (int groups : {208, 5}) {
        int *values = zeros(groups);
        for (int i = 0; i < groups; i++) values[i] = i;
        void *arguments[] = {&values};
        HIP(hipLaunchCooperativeKernel(reinterpret_cast<void *>(rotate), groups, 128, arguments, 0, nullptr));
        HIP(hipDeviceSynchronize());
        for (int i = 0; i < groups; i++) REQUIRE(values[i] == (i + 3) % groups);
    }
}

extern "C" __global__ void wait_for_all(int *arrived) {
    atomicAdd(arrived, 1);
    while (*static_cast<volatile int *>(arrived) != int(gridDim.x)) {}
}

static void groups_meet() {
    wait_for_all<<<300, 1>>>(zeros(1));
    HIP(hipDeviceSynchronize());
}

enum { PLAYERS = 4, LAPS = 20 };

extern "C" __global__ void relay(volatile int *baton, int player) {
    for (int lap = 0; lap < LAPS; lap++) {
        while (*baton != lap * PLAYERS + player) {}
        *baton = *baton + 1;
    }
}

// Two streams of one GPU, another GPU and the host take turns.
static void take_turns() {
    volatile int *baton = zeros(1);
    hipStream_t streams[PLAYERS - 1];
    for (int player = 0; player < PLAYERS - 1; player++) {
        HIP(hipSetDevice(player / 2));
        HIP(hipStreamCreate(&streams[player]));
        relay<<<1, 1, 0, streams[player]>>>(baton, player);
    }
    for (int lap = 1; lap <= LAPS; lap++) {
        while (*baton != lap * PLAYERS - 1) usleep(100);
        *baton = lap * PLAYERS;
    }
    for (hipStream_t stream : streams) HIP(hipStreamSynchronize(stream));
}

// The first wave ends at once, and the second while the others wait for it.
extern "C" __global__ void leave_early(int *out) {
    __shared__ int seen[256];
    if (threadIdx.x < 64) return;
    for (int i = 0; threadIdx.x < 128 && i < 100; i++) __builtin_amdgcn_s_sleep(1);
    seen[threadIdx.x] = threadIdx.x;
    if (threadIdx.x < 128) return;
    __syncthreads();
    out[threadIdx.x] = seen[threadIdx.x - 64];
}

static void barrier_after_an_end() {
    int *out = zeros(256);
    leave_early<<<1, 256>>>(out);
    HIP(hipDeviceSynchronize());
    for (int i = 128; i < 256; i++) REQUIRE(out[i] == i - 64);
}

extern "C" __global__ void note_ticks(unsigned long *ticks, int naps) {
    ticks[0] = __builtin_amdgcn_s_memrealtime();
    while (naps--) __builtin_amdgcn_s_sleep(1);
    ticks[1] = __builtin_amdgcn_s_memrealtime();
}

// Prints the GPU's counter as each of three kernels began and ended.
static void reads_its_clock() {
    auto *ticks = reinterpret_cast<unsigned long *>(zeros(12));
    for (int i = 0; i < 3; i++) note_ticks<<<1, 1>>>(ticks + 2 * i, i * 20000);
    HIP(hipDeviceSynchronize());
    for (int i = 0; i < 3; i++) printf("%lu %lu\n", ticks[2 * i], ticks[2 * i + 1]);
}

static void fills_a_rectangle() {
    const size_t pitch = 256, rows = 20;
    unsigned char *memory;
    std::vector<unsigned char> bytes(pitch * rows);
    HIP(hipMalloc(&memory, bytes.size()));
    HIP(hipMemset(memory, 1, bytes.size()));
    HIP(hipMemset2D(memory, pitch, 7, 100, rows - 1));
    HIP(hipMemcpy(bytes.data(), memory, bytes.size(), hipMemcpyDeviceToHost));
    for (size_t i = 0; i < bytes.size(); i++) REQUIRE(bytes[i] == (i % pitch < 100 && i / pitch < rows - 1 ? 7 : 1));
}

int main(int argc, char **argv) {
    static const test_case cases[] = {
        CASE(prints),     CASE(asserts),         CASE(allocates),            CASE(cooperates),        CASE(groups_meet),
        CASE(take_turns), CASE(reads_its_clock), CASE(barrier_after_an_end), CASE(fills_a_rectangle),
    };
    REQUIRE(argc == 2);
    run_case(cases, COUNT(cases), argv[1]);
}
