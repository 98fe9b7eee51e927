// The stress program for HIP: streams, events, graphs, modules and copies. HIP has only one life.
#include "frame.h"

#include <hip/hip_runtime.h>

#include <mutex>
#include <shared_mutex>

#define HIP(call) REQUIRE((call) == hipSuccess)

extern "C" {
__global__ void mix(uint64_t *cell, uint64_t value) { *cell = *cell * 31 + value; }
__global__ void idle() {}
__global__ void slow() {}
}

enum { LARGE = 1 << 16, COPY_BYTES = LARGE + 2 * TAGS + 1 };

struct Lane {
    int gpu;
    hipStream_t stream;
    uint64_t *cell, expected;
};

static struct State {
    Lane own, shared;
    char *out, *back, *device[2];
    size_t bytes_in_flight;
} states[MOST_WORKERS];

static int gpu_count, shared_gpu;
static hipStream_t shared_stream;
static bool is_hip_5;

// HIP 5 ends a wait early if another thread uses the stream meanwhile.
static std::unique_lock<std::mutex> take_turn(const Lane &lane) {
    static std::mutex turn;
    return is_hip_5 && lane.stream == shared_stream ? std::unique_lock(turn) : std::unique_lock<std::mutex>();
}

// HIP 5 gives a graph's kernel the arguments of another thread's launch, if the two overlap.
static std::shared_mutex launching;

// A step may be on a new thread, whose device is the first.
static Lane &use(Lane &lane) {
    HIP(hipSetDevice(lane.gpu));
    return lane;
}

static Lane &own_lane(worker *worker) { return use(states[worker->number].own); }

// One launch of `mix`, which may be repeated.
struct Mixing {
    uint64_t *cell, value;
    uint32_t tag;
    void *arguments[2] = {&cell, &value};

    void prepare(worker *worker, Lane &lane) { cell = lane.cell, value = draw(&worker->random), tag = next_tag(worker); }

    entry *begin(Lane &lane) {
        lane.expected = lane.expected * 31 + value;
        return begin_entry("mix.kd", lane.gpu, tag);
    }
};

template <typename Kernel> static void launch(worker *worker, Lane &lane, Kernel kernel, entry *entry, void **arguments) {
    auto turn = take_turn(lane);
    std::shared_lock beside_no_graph(launching);
    INCREASE(launch_calls);
    HIP(hipLaunchKernel(reinterpret_cast<const void *>(kernel), 1, 1, arguments, entry->tag, lane.stream));
    end_awaited_entry(worker, entry);
}

static void launch_burst(worker *worker) {
    State &state = states[worker->number];
    Lane &lane = use(below(worker, 3) ? state.own : state.shared);
    for (unsigned n = 1 + below(worker, below(worker, 8) ? 8 : 60); n > 0; n--) {
        Mixing mixing;
        mixing.prepare(worker, lane);
        if (below(worker, 2))
            launch(worker, lane, mix, mixing.begin(lane), mixing.arguments);
        else
            launch(worker, lane, idle, begin_entry("idle.kd", lane.gpu, mixing.tag), nullptr);
    }
}

static void launch_slow_kernel(worker *worker) {
    Lane &lane = own_lane(worker);
    launch(worker, lane, slow, begin_entry("slow.kd", lane.gpu, next_tag(worker)), nullptr);
}

static void check_lane(worker *worker, Lane &lane) {
    auto turn = take_turn(lane);
    if (unsigned way = below(worker, 4); way < 2) {
        hipEvent_t event;
        HIP(hipEventCreateWithFlags(&event, hipEventBlockingSync));
        HIP(hipEventRecord(event, lane.stream));
        while (way == 0 && hipEventQuery(event) == hipErrorNotReady) usleep(50);
        HIP(hipEventSynchronize(event));
        HIP(hipEventDestroy(event));
    } else {
        HIP(hipStreamSynchronize(lane.stream));
    }
    REQUIRE(*lane.cell == lane.expected);
    worker->digest = worker->digest * 31 + *lane.cell;
}

static void check_own_lane(worker *worker) {
    State &state = states[worker->number];
    check_lane(worker, own_lane(worker));
    REQUIRE(!memcmp(state.out, state.back, state.bytes_in_flight));
}

static void wait_and_check(worker *worker) {
    check_own_lane(worker);
    check_lane(worker, use(states[worker->number].shared));
}

// HIP chooses between a kernel and a copy engine, so these are not in the ledger. The sizes are odd,
// unlike those of the runtime's own copies.
static void copy_both_ways(worker *worker) {
    State &state = states[worker->number];
    check_own_lane(worker);
    size_t bytes = LARGE * below(worker, 2);
    state.bytes_in_flight = bytes += 2 * next_tag(worker) + 1;
    char *device = state.device[state.own.gpu];
    memset(state.out, below(worker, 256), bytes);
    if (below(worker, 2)) HIP(hipMemsetAsync(device, 0, 4096, state.own.stream));
    HIP(hipMemcpyAsync(device, state.out, bytes, hipMemcpyHostToDevice, state.own.stream));
    HIP(hipMemcpyAsync(state.back, device, bytes, hipMemcpyDeviceToHost, state.own.stream));
}

static void open_stream(worker *worker, Lane &lane) {
    lane.gpu = below(worker, gpu_count);
    HIP(hipStreamCreateWithPriority(&use(lane).stream, hipStreamNonBlocking, int(below(worker, 3)) - 1));
}

static void replace_stream(worker *worker) {
    check_own_lane(worker);
    HIP(hipStreamDestroy(own_lane(worker).stream));
    open_stream(worker, own_lane(worker));
}

static void wait_for_the_shared_stream(worker *worker) {
    hipEvent_t event;
    Lane &shared = use(states[worker->number].shared);
    HIP(hipEventCreateWithFlags(&event, hipEventDisableTiming));
    HIP((take_turn(shared), hipEventRecord(event, shared.stream)));
    HIP(hipStreamWaitEvent(own_lane(worker).stream, event, 0));
    launch_burst(worker);
    check_own_lane(worker);
    HIP(hipEventDestroy(event));
}

static void replay_a_graph(worker *worker) {
    Lane &lane = own_lane(worker);
    Mixing mixings[6];
    unsigned count = 1 + below(worker, COUNT(mixings));
    hipGraph_t graph;
    hipGraphExec_t executable;
    hipGraphNode_t last = nullptr;
    auto alone = is_hip_5 ? std::unique_lock(launching) : std::unique_lock<std::shared_mutex>();
    HIP(hipGraphCreate(&graph, 0));
    for (unsigned n = 0; n < count; n++) {
        mixings[n].prepare(worker, lane);
        hipKernelNodeParams node{};
        node.func = reinterpret_cast<void *>(mix), node.gridDim = node.blockDim = 1;
        node.kernelParams = mixings[n].arguments, node.sharedMemBytes = mixings[n].tag;
        hipGraphNode_t before = last;
        HIP(hipGraphAddKernelNode(&last, graph, n ? &before : nullptr, n ? 1 : 0, &node));
    }
    HIP(hipGraphInstantiate(&executable, graph, nullptr, nullptr, 0));
    for (unsigned replays = 1 + below(worker, 4); replays > 0; replays--) {
        entry *launched[COUNT(mixings)];
        for (unsigned n = 0; n < count; n++) launched[n] = mixings[n].begin(lane);
        HIP(hipGraphLaunch(executable, lane.stream));
        for (unsigned n = 0; n < count; n++) end_awaited_entry(worker, launched[n]);
    }
    if (alone) alone.unlock();
    check_own_lane(worker);
    HIP(hipGraphExecDestroy(executable));
    HIP(hipGraphDestroy(graph));
}

static void use_a_module(worker *worker) {
    Lane &lane = own_lane(worker);
    hipModule_t module;
    hipFunction_t function;
    HIP(hipModuleLoad(&module, kernels_path));
    HIP(hipModuleGetFunction(&function, module, "mix"));
    for (unsigned n = 1 + below(worker, 8); n > 0; n--) {
        Mixing mixing;
        mixing.prepare(worker, lane);
        entry *entry = mixing.begin(lane);
        HIP(hipModuleLaunchKernel(function, 1, 1, 1, 1, 1, 1, mixing.tag, lane.stream, mixing.arguments, nullptr));
        end_awaited_entry(worker, entry);
    }
    check_own_lane(worker);
    HIP(hipModuleUnload(module));
}

static void take_own_step(worker *worker) {
    static const step steps[] = {{launch_burst, 30},  {copy_both_ways, 8}, {replace_stream, 3},
                                 {replay_a_graph, 5}, {use_a_module, 2},   {wait_for_the_shared_stream, 3}};
    take_one_of(worker, steps, COUNT(steps));
}

template <typename T> static void pin(T *&place, size_t bytes) {
    HIP(hipHostMalloc(reinterpret_cast<void **>(&place), bytes, hipHostMallocPortable | hipHostMallocCoherent));
    memset(place, 0, bytes);
}

static void open_worker(worker *worker) {
    State &state = states[worker->number];
    pin(state.own.cell, 8), pin(state.shared.cell, 8), pin(state.out, COPY_BYTES), pin(state.back, COPY_BYTES);
    for (int gpu = 0; gpu < gpu_count; gpu++) {
        HIP(hipSetDevice(gpu));
        HIP(hipMalloc(&state.device[gpu], COPY_BYTES));
    }
    state.shared.gpu = shared_gpu, state.shared.stream = shared_stream;
    open_stream(worker, state.own);
}

static void close_worker(worker *worker) { HIP(hipStreamDestroy(own_lane(worker).stream)); }

// HIP 6's own exit handlers crash on any but the main thread.
static bool can_exit_from_any_thread() { return false; }

static unsigned most_lives() { return 1; }

static void begin_life(uint64_t *random) {
    is_hip_5 = dlopen("libamdhip64.so.5", RTLD_LAZY | RTLD_NOLOAD);
    HIP(hipGetDeviceCount(&gpu_count));
    REQUIRE(gpu_count <= int(COUNT(states->device)));
    // Waits that spin leave little of a small machine to the device.
    unsigned waiting = draw(random) % 8 ? hipDeviceScheduleBlockingSync : hipDeviceScheduleSpin;
    for (int gpu = 0; gpu < gpu_count; gpu++) {
        HIP(hipSetDevice(gpu));
        HIP(hipSetDeviceFlags(waiting));
    }
    HIP(hipSetDevice(shared_gpu = draw(random) % gpu_count));
    HIP(hipStreamCreateWithFlags(&shared_stream, hipStreamNonBlocking));
}

static void end_life(uint64_t *, bool) { HIP(hipStreamDestroy(shared_stream)); }
