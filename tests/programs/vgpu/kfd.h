/* The few ioctls that the tests send to the driver themselves. */
#pragma once
#include <fcntl.h>
#include <stdint.h>
#include <sys/ioctl.h>

#include "cases.h"

struct clock_counters {
    uint64_t gpu, cpu, system, system_frequency;
    uint32_t gpu_id, pad;
};

struct create_queue {
    uint64_t ring, write_pointer, read_pointer, doorbell_offset;
    uint32_t ring_bytes, gpu_id, type, percentage, priority, id;
    uint64_t unused[4];
};

#define CREATE_QUEUE _IOWR('K', 0x02, struct create_queue)
#define GET_CLOCK_COUNTERS _IOWR('K', 0x05, struct clock_counters)
enum { QUEUE_TYPE_AQL = 2 };

static inline int open_kfd(void) {
    int fd = open("/dev/kfd", O_RDWR | O_CLOEXEC);
    REQUIRE(fd >= 0);
    return fd;
}

/* 0 if there is no such GPU. */
static inline uint32_t gpu_id(int gpu) {
    char path[80];
    uint32_t id = 0;
    snprintf(path, sizeof path, "/sys/class/kfd/kfd/topology/nodes/%d/gpu_id", gpu + 1);
    FILE *file = fopen(path, "r");
    if (file) REQUIRE(fscanf(file, "%u", &id) == 1 && fclose(file) == 0);
    return id;
}
