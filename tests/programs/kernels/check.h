// The harness of the self-checking programs. A file of cases is a whole program; all.hip joins them.
//
// With no argument a program runs every case. Otherwise it runs those whose name, `topic.case`,
// starts with an argument. It prints a line for each, and ends at the first wrong answer.
#pragma once
#include <hip/hip_runtime.h>

#include <cstdint>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <type_traits>
#include <vector>

#include "vgpu/cases.h"

#define HIP(call) require_success(call, #call, __FILE__, __LINE__)
#define EXPECT(actual, expected) expect_same(actual, expected, #actual, __FILE__, __LINE__)

#define CHECK(topic, name)                                                        \
    static void topic##_##name();                                                 \
    static Registration topic##_##name##_entry({#topic "." #name, topic##_##name}); \
    static void topic##_##name()

inline std::vector<test_case> registered_cases;

struct Registration {
    explicit Registration(test_case entry) { registered_cases.push_back(entry); }
};

inline void require_success(hipError_t error, const char *call, const char *file, int line) {
    if (error == hipSuccess) return;
    fprintf(stderr, "%s:%d: %s: %s\n", file, line, call, hipGetErrorName(error));
    _exit(1);
}

template <typename T> void print_bits(const char *label, const T &value) {
    fprintf(stderr, "  %s 0x", label);
    for (size_t byte = sizeof value; byte--;) fprintf(stderr, "%02x", ((const unsigned char *)&value)[byte]);
    if constexpr (std::is_arithmetic_v<T>) fprintf(stderr, " (%.20Lg)", (long double)value);
    fputc('\n', stderr);
}

// Compares bits, so every expected value must be exact.
template <typename T>
void expect_same(const std::vector<T> &actual, const std::vector<T> &expected, const char *what, const char *file, int line) {
    REQUIRE(actual.size() == expected.size() && !actual.empty());
    for (size_t i = 0; i < actual.size(); i++) {
        if (!memcmp(&actual[i], &expected[i], sizeof(T))) continue;
        fprintf(stderr, "%s:%d: %s is wrong at element %zu of %zu\n", file, line, what, i, actual.size());
        print_bits("     got", actual[i]);
        print_bits("expected", expected[i]);
        _exit(1);
    }
}

template <typename T, typename U> void expect_same(T actual, U expected, const char *what, const char *file, int line) {
    expect_same(std::vector<T>{actual}, std::vector<T>{T(expected)}, what, file, line);
}

// Waits for the GPU, and fails if a launch did.
#define FINISH()                     \
    do {                             \
        HIP(hipGetLastError());      \
        HIP(hipDeviceSynchronize()); \
    } while (0)

// Bits that look random, the same on the host and the GPU.
__host__ __device__ inline uint64_t noise(uint64_t number) {
    number = (number + 1) * 0x9e3779b97f4a7c15;
    number = (number ^ number >> 31) * 0xd6e8feb86659fd93;
    return number ^ number >> 29;
}

// From -8 to 7: sums and products of these are exact in any type, in any order.
__host__ __device__ inline int small(uint64_t number) { return int(noise(number) >> 60) - 8; }

template <typename T, typename Make> std::vector<T> table(size_t count, Make make) {
    std::vector<T> values(count);
    for (size_t i = 0; i < count; i++) values[i] = T(make(i));
    return values;
}

template <typename T> std::vector<T> fetch(const T *from, size_t count) {
    std::vector<T> values(count);
    HIP(hipMemcpy(values.data(), from, count * sizeof(T), hipMemcpyDeviceToHost));
    return values;
}

// An array in the current GPU's memory.
template <typename T> class Array {
    T *first;
    size_t count;

  public:
    explicit Array(const std::vector<T> &values) : count(values.size()) {
        HIP(hipMalloc((void **)&first, count * sizeof(T)));
        HIP(hipMemcpy(first, values.data(), count * sizeof(T), hipMemcpyHostToDevice));
    }
    explicit Array(size_t count, T value = T()) : Array(std::vector<T>(count, value)) {}
    Array(const Array &) = delete;
    ~Array() { HIP(hipFree(first)); }

    T *get() const { return first; }

    std::vector<T> read() const {
        FINISH();
        return fetch(first, count);
    }
};

__device__ inline unsigned thread_number() { return blockIdx.x * blockDim.x + threadIdx.x; }

template <typename T, typename Compute> __global__ void tabulate(T *out, unsigned count, Compute compute) {
    if (thread_number() < count) out[thread_number()] = compute(thread_number());
}

// `compute(i)` for each i below `count`, with one GPU thread for each.
template <typename T, typename Compute> std::vector<T> on_gpu(unsigned count, Compute compute) {
    Array<T> out(count);
    tabulate<<<(count + 127) / 128, 128>>>(out.get(), count, compute);
    return out.read();
}

// The last argument is a function of an index, which must give the same on both sides.
#define AGREE(T, count, ...)                                                                              \
    do {                                                                                                  \
        auto compute = __VA_ARGS__;                                                                       \
        expect_same(on_gpu<T>(count, compute), table<T>(count, compute), __PRETTY_FUNCTION__, __FILE__, __LINE__); \
    } while (0)

__global__ void add_to_each(int *values, unsigned count, int amount) {
    if (thread_number() < count) values[thread_number()] += amount;
}

inline void add_to(int *values, unsigned count, int amount, hipStream_t stream = nullptr) {
    add_to_each<<<(count + 255) / 256, 256, 0, stream>>>(values, count, amount);
}

class Stream {
    hipStream_t stream;

  public:
    Stream() { HIP(hipStreamCreateWithFlags(&stream, hipStreamNonBlocking)); }
    explicit Stream(int priority) { HIP(hipStreamCreateWithPriority(&stream, hipStreamNonBlocking, priority)); }
    Stream(const Stream &) = delete;
    ~Stream() { HIP(hipStreamDestroy(stream)); }
    operator hipStream_t() const { return stream; }
};

inline int runtime_major() {
    int version;
    HIP(hipRuntimeGetVersion(&version));
    return version / 10000000;
}

int main(int count, char **words) {
    setvbuf(stdout, nullptr, _IOLBF, 0);
    int ran = 0;
    for (const test_case &entry : registered_cases) {
        // A case of the topic `alone` needs a process to itself, so it runs only by name.
        bool wanted = count == 1 && strncmp(entry.name, "alone.", 6);
        for (int i = 1; i < count; i++) wanted |= !strncmp(entry.name, words[i], strlen(words[i]));
        if (!wanted) continue;
        entry.run();
        FINISH();
        printf("ok %s\n", entry.name);
        ran++;
    }
    REQUIRE(ran > 0);
}
