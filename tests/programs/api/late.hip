// late cold|started|running: loads $LATE_TOOL before HIP is up, once it is up, or after kernels have run.
// Then it runs kernels on a stream from before that, and on a new one.
#include <dlfcn.h>
#include <hip/hip_runtime.h>

#include "tracer/events.h"

#define HIP(call) REQUIRE((call) == hipSuccess)

extern "C" __global__ void before() {}
extern "C" __global__ void on_old_stream() {}
extern "C" __global__ void on_new_stream() {}

int main(int argc, char **argv) {
    hipStream_t old_stream = nullptr, new_stream;
    REQUIRE(argc == 2);
    if (strcmp(argv[1], "cold")) HIP(hipStreamCreate(&old_stream));
    if (!strcmp(argv[1], "running")) {
        for (int i = 0; i < 2; i++) before<<<1, 1, 0, old_stream>>>();
        HIP(hipDeviceSynchronize());
    }
    if (const char *library = getenv("LATE_TOOL")) REQUIRE(dlopen(library, RTLD_NOW | RTLD_LOCAL));
    HIP(hipStreamCreate(&new_stream));
    for (int i = 0; i < 3; i++) on_old_stream<<<1, 1, 0, old_stream>>>();
    for (int i = 0; i < 4; i++) on_new_stream<<<1, 1, 0, new_stream>>>();
    HIP(hipDeviceSynchronize());
    puts("done");
}
