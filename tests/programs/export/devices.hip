// Two devices have two streams each, and each stream runs a kernel of its own name.
#include <hip/hip_runtime.h>

#include <cstdio>
#include <cstdlib>

static void check(hipError_t error) {
    if (error == hipSuccess) return;
    fprintf(stderr, "devices: %s\n", hipGetErrorString(error));
    exit(1);
}

extern "C" __global__ void device_0_a() {}
extern "C" __global__ void device_0_b() {}
extern "C" __global__ void device_1_a() {}
extern "C" __global__ void device_1_b() {}

int main() {
    hipStream_t streams[4];
    for (int i = 0; i < 4; i++) {
        check(hipSetDevice(i / 2));
        check(hipStreamCreate(&streams[i]));
    }
    check(hipSetDevice(0));
    device_0_a<<<1, 1, 0, streams[0]>>>();
    device_0_b<<<1, 1, 0, streams[1]>>>();
    check(hipSetDevice(1));
    device_1_a<<<1, 1, 0, streams[2]>>>();
    device_1_b<<<1, 1, 0, streams[3]>>>();
    check(hipGetLastError());
    for (hipStream_t stream : streams) check(hipStreamSynchronize(stream));
}
