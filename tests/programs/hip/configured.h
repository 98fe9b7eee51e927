// The launches that take their stream in a struct. They came with HIP 7, so our headers may lack them.
#pragma once
#include <dlfcn.h>
#include <hip/hip_runtime.h>

// Each returns -1 if the running HIP has no such call.
static inline int launch_configured(const void *kernel, unsigned grid, hipStream_t stream) {
    struct {
        dim3 grid, block;
        size_t shared_bytes;
        hipStream_t stream;
        void *attributes;
        unsigned attribute_count;
    } config = {grid, 1, 0, stream, nullptr, 0};
    void *none[1] = {};
    auto launch = reinterpret_cast<int (*)(void *, const void *, void **)>(dlsym(RTLD_DEFAULT, "hipLaunchKernelExC"));
    return launch ? launch(&config, kernel, none) : -1;
}

static inline int launch_configured(hipFunction_t function, unsigned grid, hipStream_t stream) {
    struct {
        unsigned grid[3], block[3], shared_bytes;
        hipStream_t stream;
        void *attributes;
        unsigned attribute_count;
    } config = {{grid, 1, 1}, {1, 1, 1}, 0, stream, nullptr, 0};
    void *none[1] = {};
    auto launch = reinterpret_cast<int (*)(void *, hipFunction_t, void **, void **)>(
        dlsym(RTLD_DEFAULT, "hipDrvLaunchKernelEx"));
    return launch ? launch(&config, function, none, nullptr) : -1;
}
