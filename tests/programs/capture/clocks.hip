// Keeps two GPUs busy for so many milliseconds, in turns: launches that are each awaited, long trains,
// work that the GPUs hand back and forth, and bursts after pauses. Each GPU has one stream.
#include <hip/hip_runtime.h>
#include <unistd.h>

#include <chrono>
#include <cstdio>
#include <cstdlib>

static void check(hipError_t error) {
    if (error == hipSuccess) return;
    fprintf(stderr, "clocks: %s\n", hipGetErrorString(error));
    exit(1);
}

extern "C" __global__ void alone() {}
// Each of these waits for the one before it, on the other GPU.
extern "C" __global__ void relayed() {}

static hipStream_t streams[2];
static hipEvent_t events[2][32];

static void launch(int gpu, void (*kernel)(), int count) {
    check(hipSetDevice(gpu));
    for (int i = 0; i < count; i++) hipLaunchKernelGGL(kernel, 1, 1, 0, streams[gpu]);
    check(hipGetLastError());
}

static void await() {
    for (hipStream_t stream : streams) check(hipStreamSynchronize(stream));
}

int main(int, char **arguments) {
    for (int gpu : {0, 1}) {
        check(hipSetDevice(gpu));
        check(hipStreamCreate(&streams[gpu]));
        for (hipEvent_t &event : events[gpu]) check(hipEventCreateWithFlags(&event, hipEventDisableTiming));
    }
    auto end = std::chrono::steady_clock::now() + std::chrono::milliseconds(atol(arguments[1]));
    for (int turn = 0; turn < 4 || std::chrono::steady_clock::now() < end; turn++) {
        for (int i = 0; i < 100; i++) launch(i % 2, alone, 1), await();
        for (int gpu : {0, 1}) launch(gpu, alone, 300);
        for (int i = 0; i < 64; i++) {
            launch(i % 2, relayed, 1);
            check(hipEventRecord(events[i % 2][i / 2], streams[i % 2]));
            check(hipStreamWaitEvent(streams[1 - i % 2], events[i % 2][i / 2], 0));
        }
        await();
        usleep(1000 << turn % 10);
    }
}
