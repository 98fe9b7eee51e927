/* Raw HSA for programs that are run as `PROGRAM CASE CODE_OBJECT`. */
#pragma once
#include <fcntl.h>
#include <hsa/amd_hsa_queue.h>
#include <hsa/amd_hsa_signal.h>
#include <hsa/hsa.h>
#include <hsa/hsa_ext_amd.h>
#include <inttypes.h>

#include "cases.h"

#define HSA(call) REQUIRE((call) == HSA_STATUS_SUCCESS)

enum {
    ORDERED = 1 << HSA_PACKET_HEADER_BARRIER,
    DISPATCH = HSA_PACKET_TYPE_KERNEL_DISPATCH,
    QUEUE_SIZE = 64,
};

typedef hsa_kernel_dispatch_packet_t packet_t;

static const char *code_object;
static hsa_agent_t cpu, gpus[16];
static int gpu_count;

static inline hsa_status_t add_agent(hsa_agent_t agent, void *unused) {
    (void)unused;
    hsa_device_type_t type;
    HSA(hsa_agent_get_info(agent, HSA_AGENT_INFO_DEVICE, &type));
    *(type == HSA_DEVICE_TYPE_GPU ? &gpus[gpu_count++] : &cpu) = agent;
    return HSA_STATUS_SUCCESS;
}

static inline void start_runtime(void) {
    HSA(hsa_init());
    HSA(hsa_iterate_agents(add_agent, NULL));
    REQUIRE(gpu_count > 0);
}

static inline hsa_status_t take_pool(hsa_amd_memory_pool_t pool, void *out) {
    *(hsa_amd_memory_pool_t *)out = pool;
    return HSA_STATUS_INFO_BREAK;
}

/* Memory of `owner` that is mapped to `user`, and to no other GPU. */
static inline void *allocate(hsa_agent_t owner, hsa_agent_t user, size_t bytes) {
    hsa_amd_memory_pool_t pool;
    void *memory;
    REQUIRE(hsa_amd_agent_iterate_memory_pools(owner, take_pool, &pool) == HSA_STATUS_INFO_BREAK);
    HSA(hsa_amd_memory_pool_allocate(pool, bytes, 0, &memory));
    HSA(hsa_amd_agents_allow_access(1, &user, NULL, memory));
    return memory;
}

static inline uint64_t load_kernel(int gpu, const char *name) {
    hsa_code_object_reader_t reader;
    hsa_executable_t executable;
    hsa_executable_symbol_t symbol;
    uint64_t kernel;
    int fd = open(code_object, O_RDONLY);
    REQUIRE(fd >= 0);
    HSA(hsa_code_object_reader_create_from_file(fd, &reader));
    HSA(hsa_executable_create_alt(HSA_PROFILE_FULL, HSA_DEFAULT_FLOAT_ROUNDING_MODE_DEFAULT, NULL, &executable));
    HSA(hsa_executable_load_agent_code_object(executable, gpus[gpu], reader, NULL, NULL));
    HSA(hsa_executable_freeze(executable, NULL));
    HSA(hsa_executable_get_symbol_by_name(executable, name, &gpus[gpu], &symbol));
    HSA(hsa_executable_symbol_get_info(symbol, HSA_EXECUTABLE_SYMBOL_INFO_KERNEL_OBJECT, &kernel));
    return kernel;
}

static inline hsa_queue_t *new_queue(int gpu) {
    hsa_queue_t *queue;
    HSA(hsa_queue_create(gpus[gpu], QUEUE_SIZE, HSA_QUEUE_TYPE_MULTI, NULL, NULL, UINT32_MAX, UINT32_MAX, &queue));
    return queue;
}

static inline hsa_signal_t new_signal(hsa_signal_value_t value) {
    hsa_signal_t signal;
    HSA(hsa_signal_create(value, 0, NULL, &signal));
    return signal;
}

static inline amd_signal_t *fields_of(hsa_signal_t signal) { return (amd_signal_t *)signal.handle; }

/* Sleeps in the driver, so a lost interrupt hangs the test. */
static inline void await(hsa_signal_t signal) {
    while (hsa_signal_wait_scacquire(signal, HSA_SIGNAL_CONDITION_EQ, 0, UINT64_MAX, HSA_WAIT_STATE_BLOCKED)) {}
}

static inline packet_t packet_for(uint64_t kernel, hsa_signal_t done) {
    return (packet_t){.setup = 1,
                      .workgroup_size_x = 64, .workgroup_size_y = 1, .workgroup_size_z = 1,
                      .grid_size_x = 64, .grid_size_y = 1, .grid_size_z = 1,
                      .kernel_object = kernel,
                      .completion_signal = done};
}

static inline packet_t *slot(hsa_queue_t *queue, uint64_t index) {
    return (packet_t *)queue->base_address + index % queue->size;
}

static inline void fill_slot(hsa_queue_t *queue, uint64_t index, uint16_t header, const void *packet) {
    memcpy((char *)slot(queue, index) + 2, (const char *)packet + 2, sizeof(packet_t) - 2);
    __atomic_store_n(&slot(queue, index)->header, header, __ATOMIC_RELEASE);
}

static inline void submit(hsa_queue_t *queue, uint16_t header, const void *packet) {
    uint64_t index = hsa_queue_add_write_index_screlease(queue, 1);
    while (index - hsa_queue_load_read_index_scacquire(queue) >= queue->size) usleep(10);
    fill_slot(queue, index, header, packet);
    hsa_signal_store_screlease(queue->doorbell_signal, index);
}

/* Returns the dispatch's completion signal. `order` is ORDERED or 0. */
static inline hsa_signal_t dispatch(hsa_queue_t *queue, uint64_t kernel, uint16_t order) {
    packet_t packet = packet_for(kernel, new_signal(1));
    submit(queue, DISPATCH | order, &packet);
    return packet.completion_signal;
}

/* Returns once the device has given every queue a turn, so what has not happened was held back. */
static inline void settle(void) {
    static hsa_queue_t *queue;
    if (!queue) queue = new_queue(0);
    for (int turn = 0; turn < 4; turn++) {
        hsa_barrier_and_packet_t barrier = {.completion_signal = new_signal(1)};
        submit(queue, HSA_PACKET_TYPE_BARRIER_AND, &barrier);
        await(barrier.completion_signal);
    }
}

static inline bool is_pending(hsa_signal_t signal) {
    settle();
    return hsa_signal_load_scacquire(signal) == 1;
}
