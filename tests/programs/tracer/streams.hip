// HIP programs: `PROGRAM SCENARIO`. Where a test needs it, a launch's grid size is its serial number.
#include "recorder.h"

#include <hip/hip_ext.h>
#include <hip/hip_runtime.h>

#include <atomic>
#include <thread>
#include <vector>

#define HIP(call) REQUIRE((call) == hipSuccess)

extern "C" {
__global__ void plain() {}
__global__ void marked() {}
__global__ void stuck() {}
__global__ void together() {}
}

__global__ void scale(float *values, float factor) { values[threadIdx.x] *= factor; }

static void (*const kernels[])() = {plain, marked, stuck, together};

static void launch(void (*kernel)(), hipStream_t stream, unsigned tag) {
    HIP(hipLaunchKernel(reinterpret_cast<const void *>(kernel), tag, 1, nullptr, 0, stream));
}

static hipStream_t new_stream(int gpu) {
    int count;
    hipStream_t stream;
    HIP(hipGetDeviceCount(&count));
    HIP(hipSetDevice(gpu % count));
    HIP(hipStreamCreateWithFlags(&stream, hipStreamNonBlocking));
    return stream;
}

template <typename Body> static std::vector<std::thread> four_threads(Body body) {
    std::vector<std::thread> threads;
    for (int number = 0; number < 4; number++) threads.emplace_back(body, number);
    return threads;
}

static void join(std::vector<std::thread> threads) {
    for (auto &thread : threads) thread.join();
}

// Ten launches on each of four streams over two GPUs, each stream with a kernel of its own.
static void four_streams() {
    for (int number = 0; number < 4; number++) {
        hipStream_t stream = new_stream(number / 2);
        for (int n = 1; n <= 10; n++) launch(kernels[number], stream, 10 * number + n);
        HIP(hipStreamSynchronize(stream));
    }
}

static void shaped_launch() {
    std::vector<float> in(1 << 18, 1.5f), out(in.size());
    size_t bytes = in.size() * sizeof(float);
    float *values;
    HIP(hipMalloc(&values, bytes));
    HIP(hipMemcpy(values, in.data(), bytes, hipMemcpyHostToDevice));
    scale<<<3, 64, 512>>>(values, 1.0f);
    HIP(hipMemcpy(out.data(), values, bytes, hipMemcpyDeviceToHost));
    REQUIRE(in == out);
    HIP(hipFree(values));
}

// Thread t's launch n runs kernel (t + n) % 4 under the external id t << 32 | n, on GPU t % 2.
static void million() {
    hipStream_t streams[4];
    for (int number = 0; number < 4; number++) streams[number] = new_stream(number);
    static pthread_barrier_t measured;
    pthread_barrier_init(&measured, nullptr, 4);
    join(four_threads([&](uint64_t number) {
        int gpus;
        HIP(hipGetDeviceCount(&gpus));
        HIP(hipSetDevice(number % gpus));
        note("launcher number=%lu gpu=%lu", number, number % gpus);
        for (uint64_t n = 1; n <= 250000; n++) {
            steer_with(RECORDER_PUSH, number << 32 | n);
            launch(kernels[(number + n) % 4], streams[number], n % 100 + 1);
            steer(RECORDER_POP);
            if (n % 500 == 0) HIP(hipStreamSynchronize(streams[number]));
            if (n != 25000 && n != 250000) continue;
            if (pthread_barrier_wait(&measured) == PTHREAD_BARRIER_SERIAL_THREAD) {
                steer(RECORDER_FLUSH);
                note_memory();
            }
            pthread_barrier_wait(&measured);
        }
    }));
}

static void ten_thousand() {
    hipStream_t stream = new_stream(0);
    for (int n = 1; n <= 10000; n++) launch(plain, stream, n);
    HIP(hipStreamSynchronize(stream));
    flush_and_note_count();
}

// Each thread launches 400 marked kernels once it has seen the start return, and plain ones before.
static void start_on_busy_streams() {
    std::atomic<int> busy{0};
    std::atomic<bool> started{false};
    auto threads = four_threads([&](int number) {
        hipStream_t streams[4];
        for (auto &stream : streams) stream = new_stream(number);
        for (int n = 0, marks = 0; marks < 400; n++) {
            if (started)
                launch(marked, streams[n % 4], 400 * number + ++marks);
            else
                launch(plain, streams[n % 4], 1);
            if (n % 101 == 100) HIP(hipStreamSynchronize(streams[n % 4]));
            if (n == 50) busy++;
        }
        for (auto stream : streams) HIP(hipStreamSynchronize(stream));
    });
    while (busy < 4) usleep(100);
    steer(RECORDER_START);
    started = true;
    join(std::move(threads));
}

static void events() {
    hipStream_t stream = new_stream(0);
    hipEvent_t start, stop;
    HIP(hipEventCreate(&start));
    HIP(hipEventCreate(&stop));
    launch(plain, stream, 1);
    HIP(hipStreamSynchronize(stream));
    for (unsigned first = 10; first < 110; first += 10) {
        bool on_the_kernel = first % 20 == 0;
        uint64_t before = now_ns();
        if (on_the_kernel) {
            HIP(hipExtLaunchKernel(reinterpret_cast<const void *>(marked), first, 1, nullptr, 0, stream,
                                   start, stop, 0));
        } else {
            HIP(hipEventRecord(start, stream));
            for (int n = 0; n < 5; n++) launch(plain, stream, first + n);
            HIP(hipEventRecord(stop, stream));
        }
        HIP(hipEventSynchronize(stop));
        float ms;
        HIP(hipEventElapsedTime(&ms, start, stop));
        note("elapsed first=%u last=%u ns=%.0f host_ns=%lu", first, first + (on_the_kernel ? 0 : 4), ms * 1e6,
             now_ns() - before);
    }
}

static void synchronises_last_device_only() {
    for (int number = 0; number < 4; number++) launch(kernels[number], new_stream(number / 2), 1);
    HIP(hipDeviceSynchronize());
}

int main(int argc, char **argv) {
    static const scenario scenarios[] = {SCENARIO(four_streams),
                                         SCENARIO(shaped_launch),
                                         SCENARIO(million),
                                         SCENARIO(ten_thousand),
                                         SCENARIO(start_on_busy_streams),
                                         SCENARIO(events),
                                         SCENARIO(synchronises_last_device_only)};
    REQUIRE(argc >= 2);
    run_scenario(scenarios, COUNT(scenarios), argv[1]);
    // HIP 7 sometimes aborts, traced or not, if the process exits right after a burst of work.
    usleep(100000);
}
