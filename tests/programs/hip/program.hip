// `PROGRAM SCENARIO CODE_OBJECT`. A launch's grid size is its tag.
#include "configured.h"
#include "tracer/events.h"

#include <dlfcn.h>
#include <hip/hip_ext.h>
#include <hip/hip_runtime.h>
#include <sys/wait.h>

#include <thread>
#include <vector>

#define HIP(call) REQUIRE((call) == hipSuccess)

extern "C" {
__global__ void tagged() {}
__global__ void never_launched() {}
__device__ int variable;
}

static const char *code_object;
static const void *const kernel = reinterpret_cast<const void *>(tagged);
// Large enough for HIP to use a copy engine.
static const size_t LARGE = 2 << 20;

static void launch(unsigned tag, hipStream_t stream = nullptr) { HIP(hipLaunchKernel(kernel, tag, 1, nullptr, 0, stream)); }

static void switch_tool(int on) {
    if (auto function = reinterpret_cast<void (*)(int)>(dlsym(RTLD_DEFAULT, "switch_tool"))) function(on);
}

static void *own_function(const char *name) {
    Dl_info hip;
    REQUIRE(dladdr(dlsym(RTLD_DEFAULT, "hipGetCmdName"), &hip));
    return dlsym(dlopen(hip.dli_fname, RTLD_LAZY | RTLD_NOLOAD), name);
}

static void calls() {
    int number;
    char *device, *other;
    std::vector<char> host(LARGE);
    hipStream_t stream;
    HIP(hipGetDevice(&number));
    HIP(hipMalloc(&device, LARGE));
    HIP(hipMalloc(&other, LARGE));
    REQUIRE(hipSetDevice(77) == hipErrorInvalidDevice && hipGetLastError() == hipErrorInvalidDevice);
    HIP(hipStreamCreate(&stream));
    HIP(hipMemcpy(device, host.data(), LARGE, hipMemcpyHostToDevice));
    tagged<<<5, 3, 64, stream>>>();
    // HIP serves this with a call of its own hipMemcpyAsync.
    HIP(hipMemcpyPeerAsync(other, 0, device, 0, 256, stream));
    HIP(hipMemcpyAsync_spt(other, device, 128, hipMemcpyDeviceToDevice, stream));
    HIP(hipMemcpyAsync(other, device, 512, hipMemcpyDeviceToDevice, stream));
    switch_tool(0);
    HIP(hipGetDevice(&number));
    switch_tool(1);
    HIP(reinterpret_cast<hipError_t (*)(hipStream_t)>(own_function("hipStreamSynchronize"))(stream));
    HIP(hipFree(device));
    note("values device=%lu host=%lu stream=%lu kernel=%lu", (size_t)device, (size_t)host.data(), (size_t)stream,
         (size_t)kernel);
}

// These headers have the older layout of the device's properties, which later releases keep serving.
static void twins() {
    struct {
        hipDeviceProp_t properties;
        char after[1024];
    } guarded;
    int device;
    memset(&guarded, 'x', sizeof guarded);
    HIP(hipGetDeviceProperties(&guarded.properties, 0));
    for (char byte : guarded.after) REQUIRE(byte == 'x');
    HIP(hipChooseDevice(&device, &guarded.properties));
    printf("%s %d %d\n", guarded.properties.gcnArchName, guarded.properties.warpSize, device);
    hipChannelFormatDesc format = hipCreateChannelDesc(1, 2, 3, 4, hipChannelFormatKindFloat);
    printf("%d %d %d %s\n", format.x, format.w, format.f, hipGetErrorName(hipErrorNotReady));

    if (auto newer = reinterpret_cast<int (*)(void *, int)>(dlsym(RTLD_DEFAULT, "hipGetDevicePropertiesR0600")))
        note("newer_twin result=%d", newer(&guarded, 0));
}

static void every_launch(unsigned base) {
    hipStream_t stream;
    hipModule_t module;
    hipFunction_t function;
    hipGraph_t graph;
    hipGraphExec_t executable;
    void *no_arguments[] = {nullptr};
    HIP(hipStreamCreateWithFlags(&stream, hipStreamNonBlocking));
    HIP(hipModuleLoad(&module, code_object));
    HIP(hipModuleGetFunction(&function, module, "plain"));
    note("launcher base=%u", base);
    launch(base + 1, stream);
    HIP(hipExtLaunchKernel(kernel, base + 2, 1, no_arguments, 0, stream, nullptr, nullptr, 0));
    HIP(hipModuleLaunchKernel(function, base + 3, 1, 1, 1, 1, 1, 0, stream, no_arguments, nullptr));
    HIP(hipExtModuleLaunchKernel(function, base + 4, 1, 1, 1, 1, 1, 0, stream, no_arguments, nullptr));
    HIP(hipLaunchCooperativeKernel(kernel, base + 5, 1, no_arguments, 0, stream));

    HIP(hipGraphCreate(&graph, 0));
    hipGraphNode_t nodes[2];
    for (unsigned at = 0; at < 2; at++) {
        hipKernelNodeParams node = {1, nullptr, const_cast<void *>(kernel), base + 6 + at, no_arguments, 0};
        HIP(hipGraphAddKernelNode(&nodes[at], graph, at ? nodes : nullptr, at, &node));
    }
    HIP(hipGraphInstantiate(&executable, graph, nullptr, nullptr, 0));
    for (int round = 0; round < 2; round++) HIP(hipGraphLaunch(executable, stream));

    char *host, *device;
    HIP(hipHostMalloc(&host, LARGE + base));
    HIP(hipMalloc(&device, LARGE + base));
    HIP(hipMemcpyAsync(device, host, LARGE + base, hipMemcpyHostToDevice, stream));
    HIP(hipStreamSynchronize(stream));
    HIP(hipStreamDestroy(stream));
}

static void launches() {
    HIP(hipInit(0));
    std::thread other(every_launch, 20);
    every_launch(10);
    other.join();
    HIP(hipDeviceSynchronize());
    if (auto flush = reinterpret_cast<void (*)()>(dlsym(RTLD_DEFAULT, "flush_tool"))) flush();
    // After a cooperative launch ROCr 7 uses freed memory as it shuts down, traced or not.
    _exit(0);
}

static void each_device() {
    int count, bus;
    HIP(hipGetDeviceCount(&count));
    for (int device = 0; device < count; device++) {
        HIP(hipSetDevice(device));
        HIP(hipDeviceGetAttribute(&bus, hipDeviceAttributePciBusId, device));
        note("device number=%d bus=%d", device, bus);
        launch(device + 1);
        HIP(hipDeviceSynchronize());
    }
}

static void streams() {
    char *host, *device;
    HIP(hipHostMalloc(&host, 2 * LARGE));
    HIP(hipMalloc(&device, 2 * LARGE));
    unsigned tag = 0;
    auto use = [&](hipStream_t stream) {
        note("uses stream=%lu tag=%u", (size_t)stream, ++tag);
        HIP(hipMemcpyAsync(device, host, LARGE + tag, hipMemcpyHostToDevice, stream));
        launch(tag, stream);
    };
    hipStream_t all[12];
    for (auto &stream : all) HIP(hipStreamCreateWithFlags(&stream, hipStreamNonBlocking));
    for (auto stream : all) use(stream);
    HIP(hipStreamDestroy(all[3]));
    HIP(hipStreamCreateWithPriority(&all[3], hipStreamNonBlocking, 0));
    use(all[3]);
    HIP(hipDeviceSynchronize());

    switch_tool(0);
    HIP(hipStreamDestroy(all[3]));
    HIP(hipStreamCreate(&all[3]));
    switch_tool(1);
    use(all[3]);
    REQUIRE(hipStreamCreateWithFlags(&all[3], 77) != hipSuccess && hipStreamDestroy(nullptr) != hipSuccess);
    use(nullptr);
    use(hipStreamPerThread);
    std::thread([&] { use(hipStreamPerThread), (void)hipStreamSynchronize(hipStreamPerThread); }).join();
    HIP(hipDeviceSynchronize());
}

static void configured() {
    hipModule_t module;
    hipFunction_t function;
    hipStream_t stream;
    HIP(hipModuleLoad(&module, code_object));
    HIP(hipModuleGetFunction(&function, module, "plain"));
    HIP(hipStreamCreate(&stream));
    REQUIRE(launch_configured(kernel, 1, stream) == 0 && launch_configured(function, 2, stream) == 0);
    HIP(hipDeviceSynchronize());
}

static void late_tool() {
    launch(1);
    HIP(hipDeviceSynchronize());
    if (const char *tool = getenv("LATE_TOOL"))
        reinterpret_cast<void (*)()>(dlsym(dlopen(tool, RTLD_NOW), "start_tool"))();
    hipStream_t stream;
    HIP(hipStreamCreateWithFlags(&stream, hipStreamNonBlocking));
    launch(2, stream);
    HIP(hipStreamSynchronize(stream));
    note("values kernel=%lu", (size_t)kernel);
}

static void forked_child() {
    // This call does not start HIP, but does make it offer its table.
    if (getenv("CALL_FIRST")) (void)hipGetErrorName(hipSuccess);
    if (fork() == 0) {
        launch(1);
        HIP(hipDeviceSynchronize());
        exit(0);
    }
    int status;
    REQUIRE(wait(&status) > 0 && status == 0);
}

static void racing_first_calls() {
    static pthread_barrier_t ready;
    pthread_barrier_init(&ready, nullptr, 4);
    std::vector<std::thread> threads;
    for (int number = 0; number < 4; number++)
        threads.emplace_back([] {
            int device;
            pthread_barrier_wait(&ready);
            HIP(hipGetDevice(&device));
        });
    for (auto &thread : threads) thread.join();
}

static void by_name() {
    HIP(hipInit(0));
    REQUIRE(reinterpret_cast<hipError_t (*)(int)>(own_function("hipSetDevice"))(77) == hipErrorInvalidDevice);
}

// HIP serves these with calls of its own exports: hipMemcpyAsync and hipMemGetInfo.
static void served_by_exports() {
    int value;
    void *too_much;
    HIP(hipMemcpyFromSymbolAsync(&value, HIP_SYMBOL(variable), sizeof value, 0, hipMemcpyDeviceToHost, nullptr));
    HIP(hipDeviceSynchronize());
    REQUIRE(hipMalloc(&too_much, size_t(1) << 50) != hipSuccess);
}

int main(int argc, char **argv) {
    const scenario scenarios[] = {SCENARIO(calls),   SCENARIO(twins),     SCENARIO(launches),     SCENARIO(each_device),
                                  SCENARIO(streams), SCENARIO(late_tool), SCENARIO(forked_child), SCENARIO(racing_first_calls),
                                  SCENARIO(configured), SCENARIO(by_name), SCENARIO(served_by_exports)};
    REQUIRE(argc == 3);
    code_object = argv[2];
    run_scenario(scenarios, COUNT(scenarios), argv[1]);
}
