/* Offloads three regions to each GPU through OpenMP, which uses HSA with no HIP. On each GPU,
 * `fill` runs 50 times, `scale` 20 times from each of two threads, and `shift` 10 times unawaited.
 * Fails if a result is wrong. */
#include <omp.h>
#include <stdio.h>

enum { COUNT = 1 << 12 };

static unsigned values[COUNT];

static void fill(int gpu, unsigned *array) {
#pragma omp target teams distribute parallel for device(gpu) map(array[:COUNT])
    for (int i = 0; i < COUNT; i++)
        array[i] = i;
}

static void scale(int gpu, unsigned *array) {
#pragma omp target teams distribute parallel for device(gpu) map(array[:COUNT])
    for (int i = 0; i < COUNT; i++)
#pragma omp atomic
        array[i] *= 3;
}

static void shift(int gpu, unsigned *array) {
#pragma omp target teams distribute parallel for device(gpu) map(array[:COUNT]) nowait
    for (int i = 0; i < COUNT; i++)
#pragma omp atomic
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
        for (int i = 0; i < COUNT; i++) {
            unsigned wanted = i;
            for (int times = 0; times < 40; times++)
                wanted *= 3;
            wanted += 10;
            if (values[i] != wanted) {
                printf("GPU %d: value %d is %u, not %u\n", gpu, i, values[i], wanted);
                return 1;
            }
            values[i] = 0;
        }
    }
    printf("%d GPUs\n", gpus);
}
