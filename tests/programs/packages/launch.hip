// A library through which Python launches a kernel. The grid's size tells the launches apart.
#include <hip/hip_runtime.h>

namespace model {
__global__ void layer() {}
}  // namespace model

extern "C" int launch(int grid) {
    model::layer<<<grid, 1>>>();
    return hipDeviceSynchronize();
}
