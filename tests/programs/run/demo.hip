// An ordinary HIP program that knows nothing of tracing. Heat spreads along two rods, each on a
// stream of its own: one in single precision, the other in double.
#include <hip/hip_runtime.h>

#include <cstdio>
#include <cstdlib>
#include <utility>

static void check(hipError_t error) {
    if (error == hipSuccess) return;
    fprintf(stderr, "heat: %s\n", hipGetErrorString(error));
    exit(1);
}

constexpr int points = 1 << 16, block = 256, steps = 200, steps_between_sums = 25;

namespace heat {

template <typename Real> __global__ void start(Real *rod) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    rod[i] = i == points / 2 ? 1000 : 0;
}

template <typename Real> __global__ void diffuse(const Real *now, Real *next) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    next[i] = (now[(i + points - 1) % points] + 2 * now[i] + now[(i + 1) % points]) / 4;
}

template <typename Real> __global__ void sum_blocks(const Real *rod, Real *sums) {
    int i = threadIdx.x;
    Real sum = 0;
    for (int j = 0; j < block; j++) sum += rod[i * block + j];
    sums[i] = sum;
}

template <typename Real> class Rod {
    hipStream_t stream;
    Real *now, *next, *sums;

  public:
    Rod() {
        check(hipStreamCreate(&stream));
        for (Real **array : {&now, &next, &sums}) check(hipMalloc(array, points * sizeof(Real)));
        start<<<points / block, block, 0, stream>>>(now);
    }

    void step(int number) {
        diffuse<<<points / block, block, 0, stream>>>(now, next);
        std::swap(now, next);
        if (number % steps_between_sums == 0) sum_blocks<<<1, points / block, 0, stream>>>(now, sums);
        check(hipGetLastError());
    }

    ~Rod() {
        check(hipStreamSynchronize(stream));
        for (Real *array : {now, next, sums}) check(hipFree(array));
        check(hipStreamDestroy(stream));
    }
};

}  // namespace heat

int main() {
    heat::Rod<float> coarse;
    heat::Rod<double> fine;
    for (int number = 1; number <= steps; number++) {
        coarse.step(number);
        fine.step(number);
    }
    printf("heat: launched %d steps on each of 2 streams\n", steps);
}
