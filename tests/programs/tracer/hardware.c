/* What real GPUs, and the runtimes on them, do with queues. See docs/hardware.md. */
#include "api/pools.h"

#include <sys/wait.h>

static void finish(struct queue queue) {
    hsa_signal_t done = new_signal(1);
    launch(queue, MARKED, done);
    wait_for(done, 0);
}

/* As HIP launches a graph: only the batch's first header is held invalid, and the doorbell names that one.
 * The writer stalls inside its last packet, behind one that it has not rung for. */
static void stalled_batch(void) {
    struct queue queue = new_queue(0, 64);
    write_dispatch(queue, claim(queue), PLAIN, NO_SIGNAL);
    uint64_t first = hsa_queue_add_write_index_screlease(queue.hsa, 2);
    fill_dispatch(queue, first, PLAIN, NO_SIGNAL);
    write_dispatch(queue, first + 1, STUCK, NO_SIGNAL);
    /* A tracer hands the first packet over in the end; a GPU alone need not look. */
    while (recorder && hsa_queue_load_read_index_scacquire(queue.hsa) == 0) usleep(1000);
    fill_dispatch(queue, first + 1, TOGETHER, NO_SIGNAL);
    make_valid(queue, first, HSA_PACKET_TYPE_KERNEL_DISPATCH, ORDERED);
    ring(queue, first);
    finish(queue);
}

/* The vendor packet of GPUs with clusters. ROCm 7.2's headers lack it. */
struct extended_dispatch {
    uint16_t header;
    uint8_t format, dimensions;
    uint16_t workgroup[3], reserved;
    uint32_t clusters_x;
    uint16_t clusters_y, clusters_z;
    uint8_t cluster[3], hint;
    uint32_t private_bytes, group_bytes;
    uint64_t kernel_object, arguments;
    hsa_signal_t dependency, done;
};

static void extended_dispatches(void) {
    struct queue queue = new_queue(0, 64);
    hsa_signal_t gate = new_signal(1), done = new_signal(1);
    for (int n = 0; n < 2; n++) {
        uint64_t index = claim(queue);
        fill(queue, index,
             &(struct extended_dispatch){.format = 3,
                                         .dimensions = 3,
                                         .workgroup = {4, 2, 1},
                                         .clusters_x = 5 + n,
                                         .clusters_y = 7,
                                         .clusters_z = 2,
                                         .cluster = {3, 2, 1},
                                         .group_bytes = 256,
                                         .kernel_object = queue.gpu->kernels[PLAIN],
                                         .dependency = n ? gate : NO_SIGNAL,
                                         .done = n ? done : NO_SIGNAL});
        make_valid(queue, index, HSA_PACKET_TYPE_VENDOR_SPECIFIC, ORDERED);
        ring(queue, index);
    }
    usleep(10000);
    REQUIRE(hsa_signal_load_scacquire(done) == 1);
    hsa_signal_store_screlease(gate, 0);
    wait_for(done, 0);
}

/* Laps of a small ring with no wait in between, so that a GPU that read slots beyond the write index
 * would run some with a stale signal or with none. */
static void laps(void) {
    struct queue queue = new_queue(0, 64);
    for (int n = 0; n < 1000; n++) {
        uint64_t index = claim(queue);
        write_dispatch(queue, index, PLAIN, NO_SIGNAL);
        if (n % 100 == 0) usleep(200);
        ring(queue, index);
    }
    finish(queue);
}

/* A packet below the write index that nobody rings for, on a device that needs the doorbell. */
static void no_doorbell(void) {
    struct queue queue = new_queue(0, 64);
    hsa_signal_t done = new_signal(1);
    write_dispatch(queue, claim(queue), PLAIN, done);
    usleep(50000);
    REQUIRE(hsa_signal_load_scacquire(done) == 1);
    ring(queue, 0);
    wait_for(done, 0);
}

/* A copy's ticks are where the tracer looks for them: in ROCr's part of the signal, behind its mark, or
 * where a packet has them if a kernel made the copy. */
static void copy_to(hsa_agent_t gpu) {
    enum { BYTES = 1 << 16, PACKET_END = 5, MARK = 10, ENGINE_END = 12 };
    void *from = shared_memory(cpu, BYTES), *to = shared_memory(gpu, BYTES);
    hsa_signal_t done = new_signal(1);
    HSA(hsa_amd_profiling_async_copy_enable(true));
    HSA(hsa_amd_memory_async_copy(to, gpu, from, cpu, BYTES, 0, NULL, done));
    peek_until(done, 0);
    const volatile uint64_t *words = (void *)done.handle;
    REQUIRE(words[MARK] == 0x71fcca6a3d5d5276 && (words[ENGINE_END] || words[PACKET_END]));
}

/* Each GPU's kernels between two readings of the host's clock, with the runtime's own times. */
static void bracketed(void) {
    uint64_t hz, tick;
    HSA(hsa_system_get_info(HSA_SYSTEM_INFO_TIMESTAMP_FREQUENCY, &hz));
    for (int gpu = 0; gpu < gpu_count; gpu++) {
        struct queue queue = new_queue(gpu, 64);
        HSA(hsa_amd_profiling_set_profiler_enabled(queue.hsa, 1));
        for (int n = 0; n < 10; n++) {
            hsa_signal_t done = new_signal(1);
            uint64_t before = now_ns();
            launch(queue, PLAIN, done);
            peek_until(done, 0);
            /* The ticks must be there as soon as the value has changed. */
            REQUIRE(((volatile amd_signal_t *)done.handle)->end_ts != 0);
            uint64_t after = now_ns();
            hsa_amd_profiling_dispatch_time_t time;
            HSA(hsa_amd_profiling_get_dispatch_time(queue.gpu->agent, done, &time));
            HSA(hsa_system_get_info(HSA_SYSTEM_INFO_TIMESTAMP, &tick));
            /* The runtime's clock is the host's, in its own unit. */
            REQUIRE(1000000000 % hz == 0 && tick * (1000000000 / hz) + 1000 >= after);
            note("bracket before=%lu after=%lu start=%lu end=%lu", before, after,
                 time.start * (1000000000 / hz), time.end * (1000000000 / hz));
            usleep(2000);
        }
        copy_to(queue.gpu->agent);
    }
}

/* The driver refuses a process the files that its parent opened. */
static void start_again_in_a_child(void) {
    HSA(hsa_shut_down());
    fflush(stdout);
    pid_t child = fork();
    if (child == 0) {
        start_runtime();
        struct queue queue = new_queue(0, 64);
        for (int n = 0; n < 20; n++, usleep(2000)) finish(queue);
        return;
    }
    int status;
    REQUIRE(waitpid(child, &status, 0) == child && status == 0);
    _exit(0);
}

MAIN(SCENARIO(stalled_batch), SCENARIO(extended_dispatches), SCENARIO(laps), SCENARIO(no_doorbell),
     SCENARIO(bracketed), SCENARIO(start_again_in_a_child))
