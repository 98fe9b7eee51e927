// usage: habits CASE wasteful|repaired
//
// Each case wastes time in one way, or does the same work as the report's fix says. The tests give
// `tiny`, `small` and `large` their durations.
#include <hip/hip_runtime.h>
#include <unistd.h>

#include <cstdio>
#include <cstdlib>
#include <string>
#include <utility>
#include <vector>

extern "C" int roctxRangePushA(const char *);
extern "C" int roctxRangePop();

static void check(hipError_t error) {
    if (error == hipSuccess) return;
    fprintf(stderr, "habits: %s\n", hipGetErrorString(error));
    exit(1);
}

__global__ void tiny(char *) {}
__global__ void small(char *) {}
__global__ void large(char *) {}

constexpr size_t capacity = 8 << 20;
static char *device;

static void launches(bool repaired) {
    if (repaired) small<<<20000, 1>>>(device);
    for (int i = 0; i < 20000 && !repaired; i++) tiny<<<1, 1>>>(device);
}

static void waits(bool repaired) {
    for (int i = 0; i < 500; i++) {
        small<<<1, 1>>>(device);
        if (!repaired) check(hipDeviceSynchronize());
    }
}

static void uploads(char *host) {
    for (int i = 0; i < 16; i++) {
        check(hipMemcpyAsync(device, host, capacity, hipMemcpyHostToDevice, nullptr));
        small<<<1, 1>>>(device);
    }
    check(hipDeviceSynchronize());
}

static char *pinned() {
    char *host;
    check(hipHostMalloc(&host, capacity));
    return host;
}

static void pageable(bool repaired) { uploads(repaired ? pinned() : std::vector<char>(capacity).data()); }

static void pieces(bool repaired) {
    constexpr size_t piece = 256, all = 500 * piece;
    char *host = pinned();
    size_t step = repaired ? all : piece;
    for (size_t at = 0; at < all; at += step) check(hipMemcpy(device + at, host + at, step, hipMemcpyHostToDevice));
    small<<<1, 1>>>(device);
}

static void allocations(bool repaired) {
    char *scratch = nullptr;
    for (int i = 0; i < 200; i++) {
        if (!scratch) check(hipMalloc(&scratch, capacity));
        small<<<1, 1>>>(scratch);
        if (!repaired) check(hipFree(std::exchange(scratch, nullptr)));
    }
}

static void gaps(bool repaired) {
    if (repaired) large<<<1, 1>>>(device);
    for (int i = 0; i < 5; i++) {
        roctxRangePushA("load");
        usleep(20000);
        roctxRangePop();
        small<<<1, 1>>>(device);
        if (!repaired) check(hipDeviceSynchronize());
    }
}

// Not a waste: one copy of each kind that HIP makes with a kernel.
static void kernel_copies(bool) {
    check(hipMemcpy(device, device + capacity / 2, 4096, hipMemcpyDeviceToDevice));
    check(hipMemset(device, 1, 8192));
    small<<<1, 1>>>(device);
}

int main(int count, char **words) {
    if (count != 3) return 2;
    check(hipMalloc(&device, capacity));
    const struct {
        std::string name;
        void (*run)(bool);
    } cases[] = {{"launches", launches},       {"waits", waits}, {"pageable", pageable},          {"pieces", pieces},
                 {"allocations", allocations}, {"gaps", gaps},   {"kernel_copies", kernel_copies}};
    for (auto &it : cases) {
        if (it.name != words[1]) continue;
        it.run(words[2] == std::string("repaired"));
        check(hipGetLastError());
        check(hipDeviceSynchronize());
        return 0;
    }
    return 2;
}
