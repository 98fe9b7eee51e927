/* Samples each GPU's clock with no runtime. Prints "GPU before tick host after" for each sample. */
#include <errno.h>
#include <inttypes.h>
#include <time.h>

#include "kfd.h"

static uint64_t now_ns(void) {
    struct timespec time;
    clock_gettime(CLOCK_BOOTTIME, &time);
    return time.tv_sec * UINT64_C(1000000000) + time.tv_nsec;
}

int main(void) {
    int kfd = open_kfd();
    REQUIRE(ioctl(kfd, GET_CLOCK_COUNTERS, NULL) == -1 && errno == EFAULT);
    REQUIRE(ioctl(STDOUT_FILENO, GET_CLOCK_COUNTERS, NULL) == -1 && errno == ENOTTY);
    for (int gpu = 0, id; (id = gpu_id(gpu)); gpu++)
        for (int sample = 0; sample < 500; sample++) {
            struct clock_counters counters = {.gpu_id = id};
            uint64_t before = now_ns();
            REQUIRE(ioctl(kfd, GET_CLOCK_COUNTERS, &counters) == 0);
            uint64_t after = now_ns();
            printf("%d %" PRIu64 " %" PRIu64 " %" PRIu64 " %" PRIu64 "\n", gpu, before, counters.gpu,
                   counters.system, after);
        }
}
