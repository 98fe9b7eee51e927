// Runs a kernel, and prints the number of dispatches that the tool was told of.
#include <hip/hip_runtime.h>

extern "C" int dispatches_seen(void);

__global__ void tick() {}

int main() {
    tick<<<1, 1>>>();
    if (hipDeviceSynchronize() != hipSuccess) return 1;
    printf("%d\n", dispatches_seen());
}
