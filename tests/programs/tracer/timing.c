/* Work whose times are checked. */
#include "hsa_program.h"

static hsa_status_t first_pool(hsa_amd_memory_pool_t pool, void *found) {
    *(hsa_amd_memory_pool_t *)found = pool;
    return HSA_STATUS_INFO_BREAK;
}

static void *allocate(hsa_agent_t owner, size_t bytes) {
    hsa_amd_memory_pool_t pool;
    void *memory;
    REQUIRE(hsa_amd_agent_iterate_memory_pools(owner, first_pool, &pool) == HSA_STATUS_INFO_BREAK);
    HSA(hsa_amd_memory_pool_allocate(pool, bytes, 0, &memory));
    HSA(hsa_amd_agents_allow_access(1, &gpus[0].agent, NULL, memory));
    return memory;
}

static void times_itself(void) {
    enum { BYTES = 1 << 20 };
    struct queue queue = new_queue(0, 64);
    HSA(hsa_amd_profiling_set_profiler_enabled(queue.hsa, 1));
    HSA(hsa_amd_profiling_async_copy_enable(true));
    hsa_signal_t done = new_signal(0);
    for (int n = 0; n < 20; n++) {
        hsa_amd_profiling_dispatch_time_t time;
        hsa_signal_store_relaxed(done, 1);
        launch(queue, PLAIN, NO_SIGNAL);
        uint64_t index = launch(queue, MARKED, done);
        wait_for(done, 0);
        if (n % 2) steer(RECORDER_FLUSH);
        HSA(hsa_amd_profiling_get_dispatch_time(gpus[0].agent, done, &time));
        note("timed tag=%lu start=%lu end=%lu", index + 1, time.start, time.end);
        usleep(2000);
    }

    hsa_amd_profiling_async_copy_time_t time;
    void *host = allocate(cpu, BYTES), *device = allocate(gpus[0].agent, BYTES);
    hsa_signal_store_relaxed(done, 1);
    uint64_t before = now_ns();
    HSA(hsa_amd_memory_async_copy(device, gpus[0].agent, host, cpu, BYTES, 0, NULL, done));
    wait_for(done, 0);
    uint64_t after = now_ns();
    HSA(hsa_amd_profiling_get_async_copy_time(done, &time));
    note("copied bytes=%d start=%lu end=%lu before=%lu after=%lu", BYTES, time.start, time.end, before,
         after);
}

static void turns_profiling_off(void) {
    struct queue queue = new_queue(0, 64);
    HSA(hsa_amd_profiling_set_profiler_enabled(queue.hsa, 0));
    launch_many(queue, PLAIN, 10);
    synchronise(queue);
}

/* Bursts on every GPU with growing gaps between them, each kernel between two readings of the clock. */
static void bursts(void) {
    struct queue queues[COUNT(gpus)];
    for (int i = 0; i < gpu_count; i++) queues[i] = new_queue(i, 64);
    for (int gap_ms = 0; gap_ms < 700; gap_ms = 3 * gap_ms + 7) {
        usleep(gap_ms * 1000);
        for (int i = 0; i < gpu_count; i++) {
            uint64_t before[20], index[COUNT(before)];
            for (size_t n = 0; n < COUNT(before); n++) {
                before[n] = now_ns();
                index[n] = launch(queues[i], PLAIN, NO_SIGNAL);
            }
            synchronise(queues[i]);
            uint64_t after = now_ns();
            for (size_t n = 0; n < COUNT(before); n++)
                note("bracket queue=%d tag=%lu before=%lu after=%lu", i + 1, index[n] + 1, before[n], after);
        }
    }
}

static void ordered_stream(void) {
    struct queue queue = new_queue(0, 4096);
    launch_many(queue, PLAIN, 100000);
    synchronise(queue);
}

/* Four kernels that can all run at once: two in each of two queues. */
static void overlapping(void) {
    struct queue queues[] = {new_queue(0, 64), new_queue(0, 64)};
    for (int n = 0; n < 4; n++) launch_as(queues[n % 2], TOGETHER, NO_SIGNAL, UNORDERED);
    for (int i = 0; i < 2; i++) synchronise(queues[i]);
}

MAIN(SCENARIO(times_itself), SCENARIO(turns_profiling_off), SCENARIO(bursts), SCENARIO(ordered_stream),
     SCENARIO(overlapping))
