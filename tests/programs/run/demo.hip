// An ordinary HIP program that knows nothing of tracing. Heat spreads along two rods, each on a
// stream of its own: one in single precision, the other in double. It checks them against
// the same steps on the host.
#include <hip/hip_runtime.h>

#include <cmath>
#include <cstdio>
#include <cstdlib>
#include <utility>
#include <vector>

static void check(hipError_t error) {
    if (error == hipSuccess) return;
    fprintf(stderr, "heat: %s\n", hipGetErrorString(error));
    exit(1);
}

constexpr int points = 1 << 12, block = 64, steps = 200, steps_between_sums = 25, total_heat = 1000;

namespace heat {

template <typename Real> __global__ void start(Real *rod) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    rod[i] = i == points / 2 ? total_heat : 0;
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

    // The largest error of a point's temperature, or of the total heat.
    double error_from(const std::vector<double> &exact) {
        std::vector<Real> rod(points), parts(points / block);
        check(hipStreamSynchronize(stream));
        check(hipMemcpy(rod.data(), now, rod.size() * sizeof(Real), hipMemcpyDeviceToHost));
        check(hipMemcpy(parts.data(), sums, parts.size() * sizeof(Real), hipMemcpyDeviceToHost));
        double missing = total_heat;
        for (Real part : parts) missing -= part;
        double error = std::fabs(missing);
        for (int i = 0; i < points; i++)
            if (double off = std::fabs(rod[i] - exact[i]); off > error || std::isnan(off)) error = off;
        return error;
    }

    ~Rod() {
        check(hipStreamSynchronize(stream));
        for (Real *array : {now, next, sums}) check(hipFree(array));
        check(hipStreamDestroy(stream));
    }
};

std::vector<double> on_host() {
    std::vector<double> now(points), next(points);
    now[points / 2] = total_heat;
    for (int number = 1; number <= steps; number++, now.swap(next))
        for (int i = 0; i < points; i++) next[i] = (now[(i + points - 1) % points] + 2 * now[i] + now[(i + 1) % points]) / 4;
    return now;
}

}  // namespace heat

int main() {
    heat::Rod<float> coarse;
    heat::Rod<double> fine;
    for (int number = 1; number <= steps; number++) {
        coarse.step(number);
        fine.step(number);
    }
    auto exact = heat::on_host();
    double coarse_error = coarse.error_from(exact), fine_error = fine.error_from(exact);
    bool agrees = coarse_error < 1e-2 && fine_error < 1e-10;
    printf("heat: after %d steps the GPU %s the host: float is off by %.1e, double by %.1e\n", steps,
           agrees ? "agrees with" : "DIFFERS from", coarse_error, fine_error);
    return !agrees;
}
