// Launches `outside` twice and, between them, `inside` once in a range and a selected region.
#include <hip/hip_runtime.h>
#include <rocprofiler-sdk-roctx/roctx.h>

extern "C" __global__ void outside() {}
extern "C" __global__ void inside() {}

int main() {
    outside<<<1, 1>>>();
    roctxProfilerResume(0);
    roctxRangePushA("step");
    inside<<<1, 1>>>();
    roctxRangePop();
    roctxProfilerPause(0);
    outside<<<1, 1>>>();
    roctxProfilerResume(0);
    return hipDeviceSynchronize();
}
