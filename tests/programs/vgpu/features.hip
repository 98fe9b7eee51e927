// HIP's everyday features. Run as `features CASE`.
#include <hip/hip_runtime.h>
#include <sys/wait.h>

#include <algorithm>
#include <thread>
#include <vector>

#include "cases.h"

#define HIP(call) REQUIRE((call) == hipSuccess)

extern "C" __global__ void first(int *out) { if (out) *out = 1; }
extern "C" __global__ void second(int *out) { if (out) *out = 2; }

using Bytes = std::vector<unsigned char>;

static Bytes pattern(size_t size) {
    Bytes bytes(size);
    for (size_t i = 0; i < size; i++) bytes[i] = (i + size) % 251;
    return bytes;
}

static unsigned char *on_device(const Bytes &bytes) {
    unsigned char *memory;
    HIP(hipMalloc(&memory, bytes.size()));
    HIP(hipMemcpy(memory, bytes.data(), bytes.size(), hipMemcpyHostToDevice));
    return memory;
}

static Bytes on_host(const void *memory, size_t size) {
    Bytes bytes(size);
    HIP(hipMemcpy(bytes.data(), memory, size, hipMemcpyDeviceToHost));
    return bytes;
}

static hipStream_t new_stream() {
    hipStream_t stream;
    HIP(hipStreamCreate(&stream));
    return stream;
}

// The runtimes pick among kernels, staging buffers, pinning and the copy engine by size.
static void copies() {
    for (size_t size : {1, 61, 4096, 100003, 5 << 20}) {
        Bytes bytes = pattern(size);
        HIP(hipSetDevice(1));
        unsigned char *peer = on_device(Bytes(size));
        HIP(hipSetDevice(0));
        unsigned char *source = on_device(bytes), *target = on_device(Bytes(size)), *pinned;
        REQUIRE(on_host(source, size) == bytes);
        HIP(hipMemcpy(target, source, size, hipMemcpyDeviceToDevice));
        REQUIRE(on_host(target, size) == bytes);
        HIP(hipMemcpyPeer(peer, 1, source, 0, size));
        HIP(hipDeviceSynchronize());
        REQUIRE(on_host(peer, size) == bytes);
        HIP(hipHostMalloc(&pinned, size));
        HIP(hipMemcpyAsync(pinned, source, size, hipMemcpyDeviceToHost, nullptr));
        HIP(hipDeviceSynchronize());
        REQUIRE(Bytes(pinned, pinned + size) == bytes);
        HIP(hipHostFree(pinned));
        for (void *memory : {source, target, peer}) HIP(hipFree(memory));
    }
}

static void fills() {
    for (size_t size : {64, 100000, 3 << 20}) {
        Bytes bytes = pattern(size + 128);
        unsigned char *memory = on_device(bytes);
        HIP(hipMemset(memory + 64, 0xa5, size));
        HIP(hipMemsetD32(memory, 0x04030201, 8));
        std::fill_n(bytes.begin() + 64, size, 0xa5);
        for (int i = 0; i < 32; i++) bytes[i] = 1 + i % 4;
        REQUIRE(on_host(memory, bytes.size()) == bytes);
        HIP(hipFree(memory));
    }
}

// Ten kernels on one stream, then ten on another that waits for an event. Prints the nanoseconds
// between an event before them and one after.
static void streams() {
    hipStream_t a = new_stream(), b = new_stream();
    hipEvent_t start, middle, stop;
    for (hipEvent_t *event : {&start, &middle, &stop}) HIP(hipEventCreate(event));
    HIP(hipEventRecord(start, a));
    for (int i = 0; i < 10; i++) first<<<1, 64, 0, a>>>(nullptr);
    HIP(hipEventRecord(middle, a));
    HIP(hipStreamWaitEvent(b, middle, 0));
    for (int i = 0; i < 10; i++) second<<<1, 64, 0, b>>>(nullptr);
    HIP(hipEventRecord(stop, b));
    HIP(hipEventSynchronize(stop));
    float milliseconds;
    HIP(hipEventElapsedTime(&milliseconds, start, stop));
    printf("%.0f\n", milliseconds * 1e6);
}

// Replays `first`, then `second`, five times.
static void graph() {
    hipStream_t stream = new_stream();
    hipGraph_t captured;
    hipGraphExec_t executable;
    HIP(hipStreamBeginCapture(stream, hipStreamCaptureModeGlobal));
    first<<<1, 64, 0, stream>>>(nullptr);
    second<<<1, 64, 0, stream>>>(nullptr);
    HIP(hipStreamEndCapture(stream, &captured));
    HIP(hipGraphInstantiate(&executable, captured, nullptr, nullptr, 0));
    for (int i = 0; i < 5; i++) HIP(hipGraphLaunch(executable, stream));
    HIP(hipStreamSynchronize(stream));
}

// 10,000 launches from each of four threads, on two GPUs.
static void threads() {
    std::vector<std::thread> all;
    for (int gpu : {0, 1, 0, 1}) {
        HIP(hipSetDevice(gpu));
        all.emplace_back([gpu, stream = new_stream()] {
            HIP(hipSetDevice(gpu));
            for (int i = 0; i < 10000; i++) first<<<1, 64, 0, stream>>>(nullptr);
            HIP(hipStreamSynchronize(stream));
        });
    }
    for (std::thread &thread : all) thread.join();
}

// The child launches `second`, and the parent `first`.
static void fork_before_init() {
    pid_t child = fork();
    if (child)
        first<<<1, 64>>>(nullptr);
    else
        second<<<1, 64>>>(nullptr);
    HIP(hipDeviceSynchronize());
    int status = 0;
    REQUIRE(!child || (waitpid(child, &status, 0) == child && status == 0));
}

int main(int argc, char **argv) {
    static const test_case cases[] = {CASE(copies), CASE(fills),   CASE(streams),
                                      CASE(graph),  CASE(threads), CASE(fork_before_init)};
    REQUIRE(argc == 2);
    run_case(cases, COUNT(cases), argv[1]);
    HIP(hipGetLastError());
    _exit(0);  // HIP 7 sometimes aborts in its own destructors right after a burst
}
