// kernels COUNT [ENDING]: runs `often` COUNT times and `once` once, and ends in the named way.
#include <hip/hip_runtime.h>
#include <signal.h>

#include <cstdio>
#include <cstdlib>
#include <string>

static void check(hipError_t error) {
    if (error == hipSuccess) return;
    fprintf(stderr, "kernels: %s\n", hipGetErrorString(error));
    exit(1);
}

namespace physics {
template <int N> __global__ void often(float *) {}
}  // namespace physics
extern "C" __global__ void once() {}
extern "C" __global__ void endless() {}

int main(int argc, char **argv) {
    int count = atoi(argv[1]);
    std::string ending = argc > 2 ? argv[2] : "";
    if (ending == "no-environment") unsetenv("WAVETAP_CAPTURE_FOLDER");
    // HIP 6.3 and later wait for the device as they unload. This runs before that, and after the
    // handlers that are registered as the runtime starts.
    if (ending == "unfinished") atexit([] { _Exit(0); });
    for (int i = 0; i < count; i++) physics::often<3><<<dim3(2, 3), 64>>>(nullptr);
    once<<<1, 1>>>();
    check(hipGetLastError());
    check(hipDeviceSynchronize());
    puts("done");
    fflush(stdout);

    if (ending == "kill") raise(SIGKILL);
    if (ending == "unfinished") endless<<<1, 1>>>();
    if (ending == "fail") return 3;
}
