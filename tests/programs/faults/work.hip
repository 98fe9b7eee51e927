// Launches and marks before, during and after a fault, and prints what it did. It exits with 3.
// `injector.c` brings the fault, and `client.c` may be listening.
#include <dlfcn.h>
#include <hip/hip_runtime.h>
#include <rocprofiler-sdk-roctx/roctx.h>

#include <cerrno>
#include <cstdio>
#include <cstdlib>

extern "C" __global__ void add_one(int *sum) { ++*sum; }

static int *sum;
static long calls, launches, marks;

static bool succeeds(hipError_t result) { return calls++, result == hipSuccess; }

static void work(long count, bool on_gpu) {
    void *arguments[] = {&sum};
    for (long i = 1; i <= count; i++) {
        errno = EDOM;
        roctxMarkA("a mark that takes some room"), marks++;
        if (errno != EDOM) printf("a mark changed errno to %d\n", errno);
        if (!on_gpu) continue;
        launches += succeeds(hipLaunchKernel((const void *)add_one, 1, 1, arguments, 0, nullptr));
        if (i % 100 == 0) succeeds(hipDeviceSynchronize());
    }
}

static void call(const char *name) {
    if (auto function = (void (*)())dlsym(RTLD_DEFAULT, name)) function();
}

int main() {
    call("client_begin");
    // HIP itself can't do without memory or its descriptors.
    bool has_gpu = succeeds(hipHostMalloc((void **)&sum, sizeof *sum, 0)), spares_gpu = getenv("ONLY_MARKS");
    if (has_gpu) *sum = 0;
    auto end_fault = (void (*)())dlsym(RTLD_DEFAULT, "fault_end");
    work(100, has_gpu);
    call("fault_begin");
    work(1000, has_gpu && !spares_gpu);
    work(3000, false);
    end_fault();
    work(100, has_gpu);
    printf("calls %ld launches %ld marks %ld sum %d\n", calls, launches, marks, has_gpu ? *sum : 0);
    call("client_end");
    return 3;
}
