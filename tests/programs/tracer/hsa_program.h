/* The frame of an HSA program: `PROGRAM SCENARIO CODE_OBJECT`.
 *
 * A dispatch's grid size is its place in its queue plus 1, which ties a record to its packet. */
#pragma once
#include "recorder.h"

#include <hsa/amd_hsa_queue.h>
#include <hsa/amd_hsa_signal.h>
#include <hsa/hsa.h>
#include <hsa/hsa_ext_amd.h>
#include <pthread.h>
#include <stdatomic.h>

#define HSA(call) REQUIRE((call) == HSA_STATUS_SUCCESS)

enum kernel { PLAIN, MARKED, STUCK, TOGETHER, KERNELS };
enum ordering { UNORDERED = 0, ORDERED = 1 << HSA_PACKET_HEADER_BARRIER };

struct gpu {
    hsa_agent_t agent;
    hsa_executable_t executable;
    hsa_code_object_reader_t reader;
    uint64_t kernels[KERNELS];
};

struct queue {
    hsa_queue_t *hsa;
    struct gpu *gpu;
};

static const hsa_signal_t NO_SIGNAL;
static const char *code_object_path;
static hsa_agent_t cpu;
static struct gpu gpus[16];
static int gpu_count;

static inline void load_kernels(struct gpu *gpu) {
    static const char *const names[] = {"plain.kd", "marked.kd", "stuck.kd", "together.kd"};
    HSA(hsa_code_object_reader_create_from_file(open(code_object_path, O_RDONLY), &gpu->reader));
    HSA(hsa_executable_create_alt(HSA_PROFILE_FULL, HSA_DEFAULT_FLOAT_ROUNDING_MODE_DEFAULT, NULL,
                                  &gpu->executable));
    HSA(hsa_executable_load_agent_code_object(gpu->executable, gpu->agent, gpu->reader, NULL, NULL));
    HSA(hsa_executable_freeze(gpu->executable, NULL));
    for (int kernel = 0; kernel < KERNELS; kernel++) {
        hsa_executable_symbol_t symbol;
        HSA(hsa_executable_get_symbol_by_name(gpu->executable, names[kernel], &gpu->agent, &symbol));
        HSA(hsa_executable_symbol_get_info(symbol, HSA_EXECUTABLE_SYMBOL_INFO_KERNEL_OBJECT,
                                           &gpu->kernels[kernel]));
    }
    note("frozen gpu=%td", gpu - gpus);
}

static inline hsa_status_t add_agent(hsa_agent_t agent, void *unused) {
    (void)unused;
    hsa_device_type_t type;
    HSA(hsa_agent_get_info(agent, HSA_AGENT_INFO_DEVICE, &type));
    *(type == HSA_DEVICE_TYPE_GPU ? &gpus[gpu_count++].agent : &cpu) = agent;
    return HSA_STATUS_SUCCESS;
}

static inline void start_runtime(void) {
    gpu_count = 0;
    HSA(hsa_init());
    HSA(hsa_iterate_agents(add_agent, NULL));
    REQUIRE(gpu_count > 0);
    for (int i = 0; i < gpu_count; i++) load_kernels(&gpus[i]);
}

static inline struct queue new_queue(int gpu, uint32_t size) {
    struct queue queue = {.gpu = &gpus[gpu % gpu_count]};
    HSA(hsa_queue_create(queue.gpu->agent, size, HSA_QUEUE_TYPE_MULTI, NULL, NULL, UINT32_MAX, UINT32_MAX,
                         &queue.hsa));
    return queue;
}

static inline hsa_signal_t new_signal(hsa_signal_value_t value) {
    hsa_signal_t signal;
    HSA(hsa_signal_create(value, 0, NULL, &signal));
    return signal;
}

/* Sleeps in the driver, so a lost interrupt is a hang. */
static inline void wait_for(hsa_signal_t signal, hsa_signal_value_t value) {
    while (hsa_signal_wait_scacquire(signal, HSA_SIGNAL_CONDITION_EQ, value, UINT64_MAX,
                                     HSA_WAIT_STATE_BLOCKED) != value) {}
}

/* Polls the signal's memory, so that no call tells the tracer of the completion. */
static inline void peek_until(hsa_signal_t signal, hsa_signal_value_t value) {
    while (__atomic_load_n(&((amd_signal_t *)signal.handle)->value, __ATOMIC_ACQUIRE) != value) usleep(10);
}

static inline void *slot_at(struct queue queue, uint64_t index) {
    return (hsa_kernel_dispatch_packet_t *)queue.hsa->base_address + index % queue.hsa->size;
}

static inline uint64_t claim(struct queue queue) {
    uint64_t index = hsa_queue_add_write_index_relaxed(queue.hsa, 1);
    while (index - hsa_queue_load_read_index_scacquire(queue.hsa) >= queue.hsa->size) usleep(50);
    return index;
}

/* Writes all of a packet but its header. */
static inline void fill(struct queue queue, uint64_t index, const void *packet) {
    memcpy((char *)slot_at(queue, index) + 2, (const char *)packet + 2, 62);
}

static inline void fill_dispatch(struct queue queue, uint64_t index, enum kernel kernel, hsa_signal_t done) {
    fill(queue, index,
         &(hsa_kernel_dispatch_packet_t){.setup = 1,
                                         .workgroup_size_x = 1,
                                         .workgroup_size_y = 1,
                                         .workgroup_size_z = 1,
                                         .grid_size_x = index + 1,
                                         .grid_size_y = 1,
                                         .grid_size_z = 1,
                                         .kernel_object = queue.gpu->kernels[kernel],
                                         .completion_signal = done});
}

static inline void make_valid(struct queue queue, uint64_t index, hsa_packet_type_t type,
                              enum ordering ordering) {
    uint16_t fences = HSA_FENCE_SCOPE_AGENT << HSA_PACKET_HEADER_SCACQUIRE_FENCE_SCOPE |
                      HSA_FENCE_SCOPE_SYSTEM << HSA_PACKET_HEADER_SCRELEASE_FENCE_SCOPE;
    __atomic_store_n((uint16_t *)slot_at(queue, index), type | ordering | fences, __ATOMIC_RELEASE);
}

static inline void ring(struct queue queue, uint64_t index) {
    hsa_signal_store_screlease(queue.hsa->doorbell_signal, index);
}

static inline void write_dispatch(struct queue queue, uint64_t index, enum kernel kernel, hsa_signal_t done) {
    fill_dispatch(queue, index, kernel, done);
    make_valid(queue, index, HSA_PACKET_TYPE_KERNEL_DISPATCH, ORDERED);
}

static inline uint64_t launch_as(struct queue queue, enum kernel kernel, hsa_signal_t done,
                                 enum ordering ordering) {
    uint64_t index = claim(queue);
    fill_dispatch(queue, index, kernel, done);
    make_valid(queue, index, HSA_PACKET_TYPE_KERNEL_DISPATCH, ordering);
    ring(queue, index);
    return index;
}

static inline uint64_t launch(struct queue queue, enum kernel kernel, hsa_signal_t done) {
    return launch_as(queue, kernel, done, ORDERED);
}

static inline void launch_many(struct queue queue, enum kernel kernel, int count) {
    while (count--) launch(queue, kernel, NO_SIGNAL);
}

/* Holds the queue until `gate` is 0. */
static inline void barrier(struct queue queue, hsa_signal_t gate, hsa_signal_t done) {
    uint64_t index = claim(queue);
    fill(queue, index, &(hsa_barrier_and_packet_t){.dep_signal = {gate}, .completion_signal = done});
    make_valid(queue, index, HSA_PACKET_TYPE_BARRIER_AND, ORDERED);
    ring(queue, index);
}

static inline void synchronise(struct queue queue) {
    hsa_signal_t done = new_signal(1);
    barrier(queue, NO_SIGNAL, done);
    wait_for(done, 0);
    HSA(hsa_signal_destroy(done));
}

static inline pthread_t start_thread(void *(*body)(void *), void *argument) {
    pthread_t thread;
    REQUIRE(pthread_create(&thread, NULL, body, argument) == 0);
    return thread;
}

static inline void join(pthread_t thread) { REQUIRE(pthread_join(thread, NULL) == 0); }

#define MAIN(...)                                                 \
    int main(int argc, char **argv) {                             \
        static const struct scenario scenarios[] = {__VA_ARGS__}; \
        REQUIRE(argc == 3);                                       \
        code_object_path = argv[2];                               \
        start_runtime();                                          \
        run_scenario(scenarios, COUNT(scenarios), argv[1]);       \
    }
