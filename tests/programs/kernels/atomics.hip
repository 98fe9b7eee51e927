// Atomic operations of every type, on global, shared and host memory.
#include <algorithm>

#include "check.h"

constexpr unsigned atomic_threads = 3 * 100;

// What the operations work on. None of their results depends on the order of the threads.
template <typename T> struct Cells {
    T sum, least, most, all, any, parity, doubled, swapped, swapped_out;
};

template <typename T> __host__ __device__ T operand(unsigned thread) {
    return std::is_integral_v<T> ? T(noise(thread)) : T(small(thread));
}

template <int scope, typename T> __device__ void operate(Cells<T> *cells, unsigned thread) {
    T value = operand<T>(thread);
    __hip_atomic_fetch_add(&cells->sum, value, __ATOMIC_RELAXED, scope);
    if constexpr (std::is_integral_v<T>) {
        __hip_atomic_fetch_min(&cells->least, value, __ATOMIC_RELAXED, scope);
        __hip_atomic_fetch_max(&cells->most, value, __ATOMIC_ACQ_REL, scope);
        __hip_atomic_fetch_and(&cells->all, T(~(T(1) << thread % 7)), __ATOMIC_RELAXED, scope);
        __hip_atomic_fetch_or(&cells->any, T(T(1) << thread % 7 * sizeof(T)), __ATOMIC_SEQ_CST, scope);
        __hip_atomic_fetch_xor(&cells->parity, value, __ATOMIC_RELAXED, scope);
        T seen = 0;
        while (!__hip_atomic_compare_exchange_strong(&cells->doubled, &seen, T(seen + 2), __ATOMIC_RELAXED,
                                                     __ATOMIC_RELAXED, scope)) {}
        T old = __hip_atomic_exchange(&cells->swapped, value, __ATOMIC_RELAXED, scope);
        __hip_atomic_fetch_xor(&cells->swapped_out, old, __ATOMIC_RELAXED, scope);
    }
}

template <int scope, typename T> __global__ void operate_in_place(Cells<T> *cells) {
    operate<scope>(cells, thread_number());
}

template <typename T> __global__ void operate_in_shared(Cells<T> *cells) {
    __shared__ Cells<T> shared;
    if (threadIdx.x == 0) shared = *cells;
    __syncthreads();
    operate<__HIP_MEMORY_SCOPE_WORKGROUP>(&shared, threadIdx.x);
    __syncthreads();
    if (threadIdx.x == 0) *cells = shared;
}

template <typename T> void check_cells(Cells<T> got) {
    Cells<T> want{0, 100, 100, T(-1), 0, 0, T(2 * atomic_threads), 0, 0};
    for (unsigned thread = 0; thread < atomic_threads; thread++) {
        T value = operand<T>(thread);
        if constexpr (std::is_integral_v<T>) {
            want.sum = T(uint64_t(want.sum) + value), want.parity ^= value;
            want.least = std::min(want.least, value), want.most = std::max(want.most, value);
            want.any |= T(1) << thread % 7 * sizeof(T);
        } else {
            want.sum += value;
        }
    }
    EXPECT(got.sum, want.sum);
    if constexpr (std::is_integral_v<T>) {
        EXPECT(got.least, want.least), EXPECT(got.most, want.most), EXPECT(got.all, ~127), EXPECT(got.any, want.any);
        EXPECT(got.parity, want.parity), EXPECT(got.doubled, want.doubled);
        EXPECT(T(got.swapped ^ got.swapped_out), want.parity);
    }
}

template <typename T> void check_every_place() {
    const Cells<T> start{0, 100, 100, T(-1), 0, 0, 0, 0, 0};
    Array<Cells<T>> global(1, start), shared(1, start);
    Cells<T> *host;
    HIP(hipHostMalloc((void **)&host, sizeof start, hipHostMallocCoherent));
    *host = start;
    operate_in_place<__HIP_MEMORY_SCOPE_AGENT><<<3, 100>>>(global.get());
    operate_in_place<__HIP_MEMORY_SCOPE_SYSTEM><<<3, 100>>>(host);
    operate_in_shared<<<1, atomic_threads>>>(shared.get());
    check_cells(global.read()[0]), check_cells(shared.read()[0]), check_cells(*host);
    HIP(hipHostFree(host));
}

CHECK(atomics, integers) { check_every_place<int32_t>(), check_every_place<uint32_t>(); }
CHECK(atomics, long_integers) { check_every_place<int64_t>(), check_every_place<uint64_t>(); }
CHECK(atomics, floats) { check_every_place<float>(), check_every_place<double>(); }

__global__ void count_around(unsigned *cells) {
    __shared__ unsigned shared[2];
    if (threadIdx.x < 2) shared[threadIdx.x] = 0;
    __syncthreads();
    atomicInc(&cells[0], 6), atomicDec(&cells[1], 6), atomicInc(&shared[0], 6), atomicDec(&shared[1], 6);
    atomicSub(&cells[4], 3);
    __syncthreads();
    if (threadIdx.x < 2) cells[2 + threadIdx.x] = shared[threadIdx.x];
}

CHECK(atomics, counters_that_wrap) {
    Array<unsigned> cells(5);
    count_around<<<1, 100>>>(cells.get());
    EXPECT(cells.read(), (std::vector<unsigned>{2, 5, 2, 5, -300u}));
}

__global__ void add_in_hardware(float *single, double *wide) {
    unsafeAtomicAdd(single + threadIdx.x % 2, 0.5f);
    unsafeAtomicAdd(wide + threadIdx.x % 2, 0.25);
}

CHECK(atomics, hardware_float_addition) {
    Array<float> single(2, 1);
    Array<double> wide(2, 1);
    add_in_hardware<<<5, 100>>>(single.get(), wide.get());
    EXPECT(single.read(), std::vector<float>(2, 126)), EXPECT(wide.read(), std::vector<double>(2, 63.5));
}

__global__ void take_tickets(unsigned *next, unsigned *tickets) { tickets[thread_number()] = atomicAdd(next, 1); }

CHECK(atomics, each_thread_gets_a_ticket_of_its_own) {
    Array<unsigned> next(1), tickets(200 * 256);
    take_tickets<<<200, 256>>>(next.get(), tickets.get());
    auto taken = tickets.read();
    std::sort(taken.begin(), taken.end());
    EXPECT(taken, table<unsigned>(200 * 256, [](unsigned i) { return i; }));
}

__global__ void add_under_lock(int *lock, volatile int *total) {
    if (threadIdx.x % warpSize) return;
    while (atomicCAS(lock, 0, 1)) {}
    __threadfence();
    *total = *total + 1;
    __threadfence();
    atomicExch(lock, 0);
}

CHECK(atomics, a_spin_lock_between_waves) {
    Array<int> lock(1), total(1);
    add_under_lock<<<20, 256>>>(lock.get(), total.get());
    EXPECT(total.read()[0], 80);
}

__global__ void take_odd_turns(unsigned *turn, unsigned turns) {
    for (unsigned mine = 1; mine < turns; mine += 2) {
        while (__hip_atomic_load(turn, __ATOMIC_ACQUIRE, __HIP_MEMORY_SCOPE_SYSTEM) != mine) {}
        atomicAdd_system(turn, 1);
    }
}

CHECK(atomics, the_host_and_a_running_kernel_take_turns) {
    unsigned *turn;
    HIP(hipHostMalloc((void **)&turn, sizeof *turn, hipHostMallocCoherent));
    *turn = 0;
    take_odd_turns<<<1, 1>>>(turn, 10);
    for (unsigned mine = 0; mine < 10; mine += 2) {
        while (__atomic_load_n(turn, __ATOMIC_ACQUIRE) != mine) usleep(100);
        __atomic_fetch_add(turn, 1, __ATOMIC_RELEASE);
    }
    FINISH();
    EXPECT(*turn, 10);
    HIP(hipHostFree(turn));
}
