/* Offloads three regions to each GPU through OpenMP, which uses HSA with no HIP. On each GPU,
 * `fill` runs 50 times, `scale` 20 times from each of two threads, and `shift` 10 times unawaited. */
#include <omp.h>
#include <stdio.h>

enum { COUNT = 1 << 16 };

static float values[COUNT];

static void fill(int gpu, float *array) {
#pragma omp target teams distribute parallel for device(gpu) map(array[:COUNT])
    for (int i = 0; i < COUNT; i++)
        array[i] = i;
}

static void scale(int gpu, float *array) {
#pragma omp target teams distribute parallel for device(gpu) map(array[:COUNT])
    for (int i = 0; i < COUNT; i++)
        array[i] *= 2;
}

static void shift(int gpu, float *array) {
#pragma omp target teams distribute parallel for device(gpu) map(array[:COUNT]) nowait
    for (int i = 0; i < COUNT; i++)
        array[i] += 1;
}

int main(void) {
    int gpus = omp_get_num_devices();
    for (int gpu = 0; gpu < gpus; gpu++) {
#pragma omp target data device(gpu) map(values)
        {
            for (int i = 0; i < 50; i++)
                fill(gpu, values);
#pragma omp parallel for num_threads(2)
            for (int i = 0; i < 40; i++)
                scale(gpu, values);
            for (int i = 0; i < 10; i++)
                shift(gpu, values);
#pragma omp taskwait
        }
    }
    printf("%d GPUs\n", gpus);
}
