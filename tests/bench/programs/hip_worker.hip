// The benchmarks' HIP work.
#include <hip/hip_runtime.h>

#include "worker.h"

#define HIP(call) REQUIRE((call) == hipSuccess)

__global__ void empty() {}

static hipStream_t stream;

// HIP shows its queues to nobody, so they are noted as it makes them.
extern "C" hsa_status_t hsa_queue_create(hsa_agent_t agent, uint32_t size, hsa_queue_type32_t type,
                                         void (*on_error)(hsa_status_t, hsa_queue_t *, void *), void *data,
                                         uint32_t private_bytes, uint32_t group_bytes, hsa_queue_t **queue) {
    auto create = reinterpret_cast<decltype(&hsa_queue_create)>(dlsym(RTLD_NEXT, "hsa_queue_create"));
    hsa_status_t status = create(agent, size, type, on_error, data, private_bytes, group_bytes, queue);
    if (status == HSA_STATUS_SUCCESS) watch_queue(*queue);
    return status;
}

static void launch(int calls) {
    for (int i = 0; i < calls; i++) empty<<<1, 64, 0, stream>>>();
}

static void launch_and_wait(int calls) {
    for (int i = 0; i < calls; i++) {
        empty<<<1, 64, 0, stream>>>();
        HIP(hipStreamSynchronize(stream));
    }
}

// A process uses one size of graph, a chain, which its first untimed burst builds.
static void graph(int kernels) {
    static hipGraphExec_t executable;
    if (!executable) {
        hipGraph_t chain;
        HIP(hipStreamBeginCapture(stream, hipStreamCaptureModeGlobal));
        launch(kernels);
        HIP(hipStreamEndCapture(stream, &chain));
        HIP(hipGraphInstantiate(&executable, chain, nullptr, nullptr, 0));
    }
    HIP(hipGraphLaunch(executable, stream));
}

static void sleep_ms(int milliseconds) { usleep(milliseconds * 1000); }

static void call(int calls) {
    for (int i = 0, device; i < calls; i++) HIP(hipGetDevice(&device));
}

static void drain() {
    HIP(hipGetLastError());
    while (hipStreamQuery(stream) == hipErrorNotReady) let_the_device_work();
    (void)hipGetLastError();
    HIP(hipStreamSynchronize(stream));
}

// A simulated device polls. Launches in step with it would each wait for the same poll, and a delay
// shorter than its period would not show.
static void fall_out_of_step() {
    HIP(hipGetLastError());
    for (uint64_t end = read_clock(CLOCK_MONOTONIC) + rand() % 20000; read_clock(CLOCK_MONOTONIC) < end;) {}
}

int main() {
    static const work works[] = {
        {"launch", launch, drain},
        {"launch-and-wait", launch_and_wait, fall_out_of_step},
        {"graph", graph, drain},
        {"sleep", sleep_ms, NULL},
        {"call", call, NULL},
        {},
    };
    HIP(hipStreamCreate(&stream));
    launch_and_wait(1);
    if (getenv("BENCH_START_UP")) {
        deliver();
        puts("started");
        fflush(stdout);
        _exit(0);
    }
    serve(works);
}
