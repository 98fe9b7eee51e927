// A profiler inside a HIP program that has already started, as in PyTorch. It prints what it is told.
#include <dlfcn.h>
#include <hip/hip_ext.h>
#include <hip/hip_runtime.h>
#include <roctracer/roctracer_hip.h>

#include <atomic>
#include <thread>
#include <vector>

#include "../hip/configured.h"
#include "client.h"

extern "C" const char *hipGetCmdName(unsigned kind);

extern "C" __global__ void between_rounds() {}
extern "C" __global__ void in_round() {}
__global__ void mangled(int) {}

static std::atomic<int> round_number;
static roctracer_pool_t *gpu_pool;

static void print_call(uint32_t domain, uint32_t op, const void *data, void *) {
    auto call = static_cast<const hip_api_data_t *>(data);
    if (call->phase == ACTIVITY_API_PHASE_ENTER) return;
    size_t detail = 0;
    if (op == HIP_API_ID_hipLaunchKernel) detail = call->args.hipLaunchKernel.dimBlocks.x;
    if (op == HIP_API_ID_hipMemcpy) detail = call->args.hipMemcpy.sizeBytes;
    if (op == HIP_API_ID_hipMalloc) detail = call->args.hipMalloc.size;
    printf("call round=%d id=%lu name=%s detail=%zu thread=%u\n", round_number.load(), call->correlation_id,
           roctracer_op_string(domain, op, 0), detail, thread_id());
}

static void print_records(const char *begin, const char *end, void *) {
    EACH_RECORD(record, begin, end) {
        const char *name = roctracer_op_string(record->domain, record->op, record->kind);
        if (record->domain == ACTIVITY_DOMAIN_HIP_API) {
            printf("span id=%lu name=%s begin=%lu end=%lu\n", record->correlation_id, name, record->begin_ns,
                   record->end_ns);
            continue;
        }
        bool is_kernel = record->op == HIP_OP_ID_DISPATCH;
        REQUIRE(record->domain == ACTIVITY_DOMAIN_HIP_OPS && is_kernel == !strcmp(name, "KernelExecution"));
        printf("%s round=%d id=%lu name=%s bytes=%zu device=%d stream=%lu begin=%lu end=%lu\n",
               is_kernel ? "kernel" : "copy", round_number.load(), record->correlation_id,
               is_kernel ? record->kernel_name : name, is_kernel ? 0 : record->bytes, record->device_id,
               record->queue_id, record->begin_ns, record->end_ns);
    }
}

// What Kineto does before its first trace.
static void set_up(roctracer_buffer_callback_t on_records) {
    OK(roctracer_set_properties(ACTIVITY_DOMAIN_HIP_API, nullptr));
    OK(roctracer_enable_domain_callback(ACTIVITY_DOMAIN_HIP_API, print_call, nullptr));
    for (auto name : {"hipGetDevice", "hipSetDevice", "__hipPushCallConfiguration", "__hipPopCallConfiguration"}) {
        uint32_t op;
        OK(roctracer_op_code(ACTIVITY_DOMAIN_HIP_API, name, &op, nullptr));
        OK(roctracer_disable_op_callback(ACTIVITY_DOMAIN_HIP_API, op));
    }
    roctracer_properties_t unused = pool_of(0x1000, nullptr, nullptr), used = pool_of(0x4000, on_records, nullptr);
    OK(roctracer_open_pool(&unused));
    OK(roctracer_open_pool_expl(&used, &gpu_pool));
    OK(roctracer_enable_domain_activity_expl(ACTIVITY_DOMAIN_HCC_OPS, gpu_pool));
}

static void synchronise_and_flush() {
    OK(hipDeviceSynchronize());
    OK(roctracer_flush_activity_expl(gpu_pool));
}

static hipStream_t new_stream() {
    hipStream_t stream;
    OK(hipStreamCreate(&stream));
    return stream;
}

static void rounds() {
    const size_t large = 9 << 20;
    std::vector<char> host(large);
    char *first, *second;
    OK(hipSetDevice(1));
    OK(hipMalloc(&first, large));
    hipStream_t stream = new_stream();
    between_rounds<<<1, 1>>>();
    OK(hipDeviceSynchronize());
    for (round_number = 1; round_number <= 3; round_number++) {
        if (round_number == 1) set_up(print_records);
        roctracer_start();
        OK(hipMalloc(&second, large));
        OK(hipMemcpy(first, host.data(), large, hipMemcpyHostToDevice));
        OK(hipMemcpy(second, first, 4096, hipMemcpyDeviceToDevice));
        OK(hipMemsetAsync(second + 1, 7, 100001, stream));
        for (int i = 0; i < 100 * round_number; i++) in_round<<<1, round_number.load(), 0, stream>>>();
        mangled<<<1, round_number.load()>>>(0);
        OK(hipMemcpy(host.data(), first, large, hipMemcpyDeviceToHost));
        synchronise_and_flush();
        roctracer_stop();
        // Still running, perhaps, when the next round starts.
        between_rounds<<<1, 1>>>();
        OK(hipMemsetAsync(first, 0, 64, stream));
    }
    OK(hipDeviceSynchronize());
    OK(roctracer_disable_domain_callback(ACTIVITY_DOMAIN_HIP_API));
    OK(roctracer_disable_domain_activity(ACTIVITY_DOMAIN_HCC_OPS));
    OK(roctracer_close_pool_expl(gpu_pool));
}

static void launches() {
    hipModule_t module;
    hipFunction_t function;
    OK(hipModuleLoad(&module, getenv("CODE_OBJECT")));
    OK(hipModuleGetFunction(&function, module, "plain"));
    set_up(print_records);
    OK(roctracer_enable_op_activity_expl(ACTIVITY_DOMAIN_HIP_API, HIP_API_ID_hipLaunchKernel, gpu_pool));
    auto each_way = [function](hipStream_t stream, hipGraphExec_t graph) {
        void *kernel = reinterpret_cast<void *>(in_round), *none[1] = {};
        OK(hipLaunchKernel(kernel, 1, 1, none, 0, stream));
        OK(hipExtLaunchKernel(kernel, 1, 1, none, 0, stream, nullptr, nullptr, 0));
        OK(hipModuleLaunchKernel(function, 1, 1, 1, 1, 1, 1, 0, stream, none, nullptr));
        OK(hipExtModuleLaunchKernel(function, 1, 1, 1, 1, 1, 1, 0, stream, none, nullptr));
        OK(hipLaunchCooperativeKernel(kernel, 1, 1, none, 0, stream));
        OK(hipGraphLaunch(graph, stream));
        OK(hipStreamSynchronize(stream));
    };
    hipStream_t streams[2];
    hipGraphExec_t graphs[2];
    for (int i = 0; i < 2; i++) {
        hipGraph_t graph;
        OK(hipStreamBeginCapture(streams[i] = new_stream(), hipStreamCaptureModeGlobal));
        in_round<<<1, 1, 0, streams[i]>>>();
        OK(hipStreamEndCapture(streams[i], &graph));
        OK(hipGraphInstantiate(&graphs[i], graph, nullptr, nullptr, 0));
    }
    std::thread other(each_way, streams[0], graphs[0]);
    each_way(streams[1], graphs[1]);
    other.join();
    synchronise_and_flush();
    // After a cooperative launch ROCr 7.2 crashes as it shuts down, traced or not.
    reinterpret_cast<void (*)()>(dlsym(RTLD_DEFAULT, "flush_sdk_tool"))();
    fflush(stdout);
    _exit(0);
}

static void streams() {
    hipModule_t module;
    hipFunction_t function;
    OK(hipModuleLoad(&module, getenv("CODE_OBJECT")));
    OK(hipModuleGetFunction(&function, module, "plain"));
    set_up(print_records);
    for (int i = 0; i < 8; i++) {
        hipStream_t stream = new_stream();
        in_round<<<1, 1, 0, stream>>>();
        REQUIRE(launch_configured(reinterpret_cast<const void *>(in_round), 1, stream) <= 0);
        REQUIRE(launch_configured(function, 1, stream) <= 0);
        synchronise_and_flush();
        OK(hipStreamDestroy(stream));
    }
}

static void slow_consumer() {
    static std::atomic<int> delivered;
    OK(hipSetDevice(0));
    set_up([](const char *begin, const char *end, void *) {
        usleep(5000);
        EACH_RECORD(record, begin, end) delivered += record->op == HIP_OP_ID_DISPATCH;
    });
    OK(roctracer_disable_domain_callback(ACTIVITY_DOMAIN_HIP_API));
    for (int i = 0; i < 10000; i++) in_round<<<1, 1>>>();
    synchronise_and_flush();
    printf("%d kernels\n", delivered.load());
}

// Compares our names with those of the HIP that is running, and prints where a call's second argument is.
static void this_release() {
    for (uint32_t id = HIP_API_ID_FIRST; id < 1000; id++) {
        const char *name = hipApiName(id);
        uint32_t op;
        // HIP named this call for a while, and never reported it.
        if (!strcmp(name, "unknown") || !strcmp(name, "hipGetErrorString")) continue;
        REQUIRE(!strcmp(roctracer_op_string(ACTIVITY_DOMAIN_HIP_API, id, 0), name));
        OK(roctracer_op_code(ACTIVITY_DOMAIN_HIP_API, name, &op, nullptr));
        REQUIRE(op == id);
    }
    for (uint32_t kind = 0x11F0; kind <= 0x120D; kind++)
        REQUIRE(!strcmp(roctracer_op_string(ACTIVITY_DOMAIN_HIP_OPS, 0, kind), hipGetCmdName(kind)));

    auto find_it = [](uint32_t, uint32_t, const void *data, void *) {
        auto words = reinterpret_cast<const uint64_t *>(&static_cast<const hip_api_data_t *>(data)->args);
        for (int i = 0; i < 32; i++)
            if (words[i] == 0x5eed) printf("%d ", 8 * i);
    };
    OK(roctracer_enable_op_callback(ACTIVITY_DOMAIN_HIP_API, HIP_API_ID_hipMemcpyToArray, find_it, nullptr));
    REQUIRE(hipMemcpyToArray(nullptr, 0x5eed, 0, nullptr, 0, hipMemcpyHostToDevice) != hipSuccess);
}

MAIN(CASE(rounds), CASE(launches), CASE(streams), CASE(slow_consumer), CASE(this_release))
