// What a kernel asks of the host while it runs. The test reads the output.
#include <cassert>

#include "check.h"

__global__ void greet(const char *absent) {
    if (threadIdx.x % 50 == 1)
        printf("thread %u.%u: %s %ld %.2f %p\n", +blockIdx.x, +threadIdx.x, "text", -(1L << 40), threadIdx.x / 4.0, absent);
}

CHECK(services, printing) { greet<<<2, 70>>>(nullptr); }

__global__ void insist_on_less(unsigned limit) { assert(threadIdx.x < limit); }

CHECK(services, an_assertion_that_holds) { insist_on_less<<<2, 70>>>(70); }
CHECK(alone, an_assertion_that_fails) { insist_on_less<<<1, 70>>>(69); }

__global__ void allocate_lists(int **lists) {
    unsigned i = thread_number(), length = 1 + i % 5 * 20;
    lists[i] = (int *)malloc(length * sizeof(int));
    for (unsigned k = 0; k < length; k++) lists[i][k] = i;
}

CHECK(services, allocations_outlive_their_kernel) {
    Array<int *> lists(140);
    allocate_lists<<<2, 70>>>(lists.get());
    auto sums = on_gpu<int>(140, [lists = lists.get()] __device__(unsigned i) {
        int sum = 0;
        for (unsigned k = 0; k <= i % 5 * 20; k++) sum += lists[i][k];
        free(lists[i]);
        return sum;
    });
    EXPECT(sums, table<int>(140, [](int i) { return i * (1 + i % 5 * 20); }));
}
