// A wheel's main library. As PyTorch's does, it links the SDK, roctracer and roctx, and has a
// profiler of its own that starts the SDK unless somebody has.
#include "tracer/events.h"

#include <hip/hip_runtime.h>

extern "C" {
int roctxRangePushA(const char *);
int roctxRangePop();
uint32_t roctracer_version_major();
int rocprofiler_is_initialized(int *);
int rocprofiler_force_configure(void *(*)(uint32_t, const char *, uint32_t, void *));

void *rocprofiler_configure(uint32_t, const char *, uint32_t, void *) { return nullptr; }

__global__ void layer() {}

void forward() {
    int initialized;
    REQUIRE(rocprofiler_is_initialized(&initialized) == 0 && roctracer_version_major() == 4);
    if (!initialized) rocprofiler_force_configure(rocprofiler_configure);
    roctxRangePushA("forward");
    for (int grid = 1; grid <= 3; grid++) layer<<<grid, 1>>>();
    REQUIRE(hipDeviceSynchronize() == hipSuccess);
    roctxRangePop();
}
}
