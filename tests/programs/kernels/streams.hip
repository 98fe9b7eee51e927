// Work that must happen in order, or at the same time.
#include <hip/hip_runtime.h>
// It must come second.
#include <hip/hip_cooperative_groups.h>

#include "check.h"

// Steps do not commute, so the result shows their order.
__global__ void take_step(unsigned *values, unsigned number) { values[thread_number()] = values[thread_number()] * 3 + number; }

static std::vector<unsigned> after_steps(unsigned rounds, unsigned steps, unsigned value = 0) {
    for (unsigned step = 0; step < rounds * steps; step++) value = value * 3 + step % steps;
    return std::vector<unsigned>(512, value);
}

// Each step is on the other stream than the last, and waits for it by an event.
static void alternate(unsigned *values, unsigned steps, hipStream_t even, hipStream_t odd) {
    for (unsigned step = 0; step < steps; step++) {
        hipEvent_t done;
        HIP(hipEventCreateWithFlags(&done, hipEventDisableTiming));
        take_step<<<4, 128, 0, step % 2 ? odd : even>>>(values, step);
        HIP(hipEventRecord(done, step % 2 ? odd : even));
        HIP(hipStreamWaitEvent(step % 2 ? even : odd, done, 0));
    }
}

CHECK(streams, events_order_two_streams) {
    Array<unsigned> values(512);
    Stream even, odd;
    FINISH();
    alternate(values.get(), 20, even, odd);
    EXPECT(values.read(), after_steps(1, 20));
}

CHECK(streams, a_captured_graph) {
    Array<unsigned> values(512);
    Stream even, odd;
    hipGraph_t graph;
    hipGraphExec_t ready;
    FINISH();
    HIP(hipStreamBeginCapture(even, hipStreamCaptureModeGlobal));
    alternate(values.get(), 6, even, odd);
    HIP(hipStreamEndCapture(even, &graph));
    HIP(hipGraphInstantiate(&ready, graph, nullptr, nullptr, 0));
    for (int round = 0; round < 3; round++) HIP(hipGraphLaunch(ready, even));
    EXPECT(values.read(), after_steps(3, 6));
    HIP(hipGraphExecDestroy(ready));
    HIP(hipGraphDestroy(graph));
}

CHECK(streams, a_graph_of_a_fill_a_kernel_and_a_copy) {
    Array<unsigned> values(512), copied(512);
    Stream stream;
    hipGraph_t graph;
    hipGraphExec_t ready;
    hipGraphNode_t fill, kernel, copy;
    unsigned *first = values.get(), number = 0;
    void *arguments[] = {&first, &number};
    hipMemsetParams filling{};
    filling.dst = first, filling.elementSize = 4, filling.width = 512, filling.height = 1, filling.value = 11;
    hipKernelNodeParams launch{};
    launch.func = (void *)take_step, launch.gridDim = 4, launch.blockDim = 128, launch.kernelParams = arguments;
    HIP(hipGraphCreate(&graph, 0));
    HIP(hipGraphAddMemsetNode(&fill, graph, nullptr, 0, &filling));
    HIP(hipGraphAddKernelNode(&kernel, graph, &fill, 1, &launch));
    HIP(hipGraphAddMemcpyNode1D(&copy, graph, &kernel, 1, copied.get(), first, 512 * 4, hipMemcpyDeviceToDevice));
    HIP(hipGraphInstantiate(&ready, graph, nullptr, nullptr, 0));
    FINISH();
    HIP(hipGraphLaunch(ready, stream));
    EXPECT(copied.read(), after_steps(1, 1, 11));
    HIP(hipGraphExecDestroy(ready));
    HIP(hipGraphDestroy(graph));
}

__global__ void meet(volatile int *mine, volatile int *other) {
    *mine = 1;
    __threadfence();
    while (!*other) {}
    *mine = 2;
}

CHECK(streams, kernels_of_two_streams_wait_for_each_other) {
    Array<int> flags(2);
    // HIP may put two streams of one priority on one queue.
    Stream left, right(-1);
    FINISH();
    meet<<<1, 1, 0, left>>>(flags.get(), flags.get() + 1);
    meet<<<1, 1, 0, right>>>(flags.get() + 1, flags.get());
    EXPECT(flags.read(), std::vector<int>(2, 2));
}

// In each round every thread takes the value of one in another workgroup.
__global__ void pass_around(unsigned *values, unsigned rounds) {
    auto grid = cooperative_groups::this_grid();
    for (unsigned round = 0; round < rounds; round++) {
        unsigned taken = values[(grid.thread_rank() + 200) % grid.size()];
        grid.sync();
        values[grid.thread_rank()] = taken;
        grid.sync();
    }
}

CHECK(streams, a_cooperative_launch_has_a_barrier_for_the_whole_grid) {
    // ROCr 6.3 frees the cooperative queue's scratch memory twice as it shuts down.
    if (runtime_major() == 6) atexit([] { _exit(0); });
    const unsigned blocks = 104, count = blocks * 128;
    Array<unsigned> values(table<unsigned>(count, [](unsigned i) { return i; }));
    unsigned *first = values.get(), rounds = 3;
    void *arguments[] = {&first, &rounds};
    HIP(hipLaunchCooperativeKernel((void *)pass_around, blocks, 128, arguments, 0, nullptr));
    EXPECT(values.read(), table<unsigned>(count, [=](unsigned i) { return (i + 600) % count; }));
}
