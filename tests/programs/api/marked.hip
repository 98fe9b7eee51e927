// A range around a stream's life, and a call that fails.
#include <hip/hip_runtime.h>
#include <rocprofiler-sdk-roctx/roctx.h>

#include "tracer/events.h"

int main() {
    hipStream_t stream;
    roctxRangePushA("work");
    REQUIRE(hipStreamCreate(&stream) == hipSuccess);
    note("made stream=%lu", (uintptr_t)stream);
    REQUIRE(hipStreamSynchronize(stream) == hipSuccess && hipStreamDestroy(stream) == hipSuccess);
    REQUIRE(hipSetDevice(-2) == hipErrorInvalidDevice);
    roctxRangePop();
}
