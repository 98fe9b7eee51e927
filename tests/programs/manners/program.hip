// `program CASE LIBRARY CODE_OBJECT`: programs that do to their process what real ones do, around their
// launches. Each case prints how many it has made. LIBRARY is library.c.
#include "tracer/recorder.h"

#include <hip/hip_runtime.h>
#include <malloc.h>
#include <rocprofiler-sdk-roctx/roctx.h>
#include <roctracer/roctracer.h>
#include <signal.h>
#include <sys/wait.h>

#include <atomic>
#include <thread>

#define HIP(call) REQUIRE((call) == hipSuccess)

extern "C" __global__ void plain() {}

static char **arguments;
static std::atomic<unsigned> launched;

static void launch(hipStream_t stream = nullptr) {
    static std::atomic<bool> started;
    if (!started.exchange(true)) steer(RECORDER_START);
    launched++;
    HIP(hipLaunchKernel(reinterpret_cast<const void *>(plain), 1, 1, nullptr, 0, stream));
}

static void work(int count = 3) {
    while (count--) launch();
    HIP(hipDeviceSynchronize());
}

static void flush_and_check() { REQUIRE(!recorder || steer(RECORDER_FLUSH) == launched); }

static void print_count() {
    printf("%u kernels\n", launched.load());
    fflush(stdout);
}

#include "children.h"
#include "endings.h"
#include "loader.h"
#include "streams.h"
#include "surroundings.h"
#include "threads.h"

int main(int argc, char **argv) {
    static const scenario scenarios[] = {CHILDREN, ENDINGS, LOADER, STREAMS, SURROUNDINGS, THREADS};
    REQUIRE(argc == 4);
    arguments = argv;
    run_scenario(scenarios, COUNT(scenarios), argv[1]);
    print_count();
    // HIP 7 sometimes aborts, traced or not, if the process exits right after a burst of work.
    usleep(50000);
}
