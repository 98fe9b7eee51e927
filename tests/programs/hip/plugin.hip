// A shared library with a kernel, which under $FREE_AT_EXIT frees its device memory as the process ends.
#include "tracer/events.h"

#include <hip/hip_runtime.h>

extern "C" __global__ void tagged() {}

static void *memory;
static bool constructed;

__attribute__((constructor(101))) static void construct() {
    // This call does not start HIP, but does make it offer its table, which starts the tools.
    (void)hipGetErrorName(hipSuccess);
    constructed = true;
}

__attribute__((destructor)) static void destroy() {
    if (memory && getenv("FREE_AT_EXIT")) note("freed result=%d", hipFree(memory));
}

extern "C" int plugin_is_constructed() { return constructed; }

extern "C" void plugin_work() {
    REQUIRE(hipMalloc(&memory, 4096) == hipSuccess);
    tagged<<<7, 1>>>();
    REQUIRE(hipDeviceSynchronize() == hipSuccess);
}
