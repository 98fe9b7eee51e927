/* The ways in which a program may use its queues. */
#include "hsa_program.h"

#include <signal.h>

/* Two queues on each GPU take 20 kernels each: ordered or not, with a signal or not, among barriers. */
static void mixed(void) {
    for (int i = 0; i < 2 * gpu_count; i++) {
        struct queue queue = new_queue(i / 2, 64);
        for (int n = 0; n < 20; n++) {
            hsa_signal_t done = n % 5 == 4 ? new_signal(1) : NO_SIGNAL;
            launch_as(queue, i % 2 ? MARKED : PLAIN, done, n % 3 ? ORDERED : UNORDERED);
            if (done.handle) wait_for(done, 0);
            if (n % 7 == 0) barrier(queue, NO_SIGNAL, NO_SIGNAL);
        }
        synchronise(queue);
        printf("queue %d took %lu packets\n", i, hsa_queue_load_write_index_relaxed(queue.hsa));
    }
    note("threads count=%ld", status_field("/proc/self/status", "Threads:"));
}

static void *produce(void *shared) {
    struct queue queue = *(struct queue *)shared;
    unsigned seed = gettid();
    for (int n = 0; n < 400; n++) {
        uint64_t index = claim(queue);
        if (rand_r(&seed) % 100 == 0) {
            /* If the device ran the slot now, it would run the wrong kernel. */
            fill_dispatch(queue, index, STUCK, NO_SIGNAL);
            usleep(3000);
            REQUIRE(hsa_queue_load_read_index_scacquire(queue.hsa) <= index);
        }
        write_dispatch(queue, index, PLAIN, NO_SIGNAL);
        if (rand_r(&seed) % 20 == 0) usleep(100);
        ring(queue, index);
        note("launched tag=%lu", index + 1);
    }
    return NULL;
}

static void stalled_producers(void) {
    struct queue queue = new_queue(0, 64);
    pthread_t threads[8];
    for (size_t i = 0; i < COUNT(threads); i++) threads[i] = start_thread(produce, &queue);
    for (size_t i = 0; i < COUNT(threads); i++) join(threads[i]);
    synchronise(queue);
}

static void valid_after_doorbell(void) {
    struct queue queue = new_queue(0, 64);
    for (int n = 0; n < 5; n++) {
        hsa_signal_t done = new_signal(1);
        uint64_t index = claim(queue);
        ring(queue, index);
        usleep(n * 10000);
        write_dispatch(queue, index, PLAIN, done);
        wait_for(done, 0);
    }
}

static pthread_barrier_t writer_and_ringer;

/* An external id is read at the doorbell, so the writer keeps its own pushed until then. */
static void *write_without_ringing(void *shared) {
    struct queue queue = *(struct queue *)shared;
    steer_with(RECORDER_PUSH, 77);
    for (int n = 0; n < 10; n++) {
        uint64_t index = claim(queue);
        write_dispatch(queue, index, PLAIN, NO_SIGNAL);
        note("launched tag=%lu", index + 1);
    }
    pthread_barrier_wait(&writer_and_ringer);
    pthread_barrier_wait(&writer_and_ringer);
    return NULL;
}

static void ring_for_another_thread(void) {
    struct queue queue = new_queue(0, 64);
    REQUIRE(pthread_barrier_init(&writer_and_ringer, NULL, 2) == 0);
    pthread_t writer = start_thread(write_without_ringing, &queue);
    pthread_barrier_wait(&writer_and_ringer);
    ring(queue, 9);
    pthread_barrier_wait(&writer_and_ringer);
    join(writer);
    synchronise(queue);
}

/* Every call that moves the write index, and a doorbell by each kind of store. */
static void every_index_call(void) {
    __typeof__(hsa_queue_add_write_index_relaxed) *adds[] = {
        hsa_queue_add_write_index_relaxed, hsa_queue_add_write_index_scacquire,
        hsa_queue_add_write_index_screlease, hsa_queue_add_write_index_scacq_screl};
    __typeof__(hsa_queue_cas_write_index_relaxed) *swaps[] = {
        hsa_queue_cas_write_index_relaxed, hsa_queue_cas_write_index_scacquire,
        hsa_queue_cas_write_index_screlease, hsa_queue_cas_write_index_scacq_screl};
    struct queue queue = new_queue(0, 64);
    for (uint64_t index = 0; index < 10; index++) {
        if (index < 4) {
            REQUIRE(adds[index](queue.hsa, 1) == index);
        } else if (index < 8) {
            REQUIRE(swaps[index - 4](queue.hsa, index + 7, 99) == index);
            REQUIRE(swaps[index - 4](queue.hsa, index, index + 1) == index);
        } else {
            (index == 8 ? hsa_queue_store_write_index_relaxed
                        : hsa_queue_store_write_index_screlease)(queue.hsa, index + 1);
        }
        REQUIRE(hsa_queue_load_write_index_relaxed(queue.hsa) == index + 1);
        REQUIRE(hsa_queue_load_write_index_scacquire(queue.hsa) == index + 1);
        write_dispatch(queue, index, PLAIN, NO_SIGNAL);
        (index % 2 ? hsa_signal_store_relaxed : hsa_signal_store_screlease)(queue.hsa->doorbell_signal,
                                                                            index);
    }
    synchronise(queue);
}

/* As a kernel that enqueues does. The second queue is used in the ordinary way. */
static void direct_write_index(void) {
    struct queue queue = new_queue(0, 64), ordinary = new_queue(0, 64);
    launch_many(queue, PLAIN, 3);
    for (int n = 0; n < 5; n++) {
        hsa_signal_t done = new_signal(1);
        uint64_t index =
            __atomic_fetch_add(&((amd_queue_t *)queue.hsa)->write_dispatch_id, 1, __ATOMIC_SEQ_CST);
        write_dispatch(queue, index, STUCK, done);
        ring(queue, index);
        wait_for(done, 0);
    }
    synchronise(queue);
    printf("the queue took %lu packets\n", hsa_queue_load_write_index_relaxed(queue.hsa));
    launch_many(ordinary, MARKED, 4);
    synchronise(ordinary);
}

/* Ten kernels finish without the runtime telling the program, and three never start. */
static struct queue queue_with_work_outstanding(int gpu) {
    struct queue queue = new_queue(gpu, 64);
    launch_many(queue, PLAIN, 10);
    hsa_signal_t reached = new_signal(1);
    barrier(queue, NO_SIGNAL, reached);
    barrier(queue, new_signal(1), NO_SIGNAL);
    launch_many(queue, STUCK, 3);
    peek_until(reached, 0);
    return queue;
}

static void exit_with_work_outstanding(void) {
    queue_with_work_outstanding(0);
    queue_with_work_outstanding(0);
    for (int i = 0; i < 2; i++) {
        struct queue last = new_queue(1, 64);
        launch_many(last, MARKED, 5);
        synchronise(last);
    }
    exit(7);
}

static void destroy_with_work_outstanding(void) {
    HSA(hsa_queue_destroy(queue_with_work_outstanding(0).hsa));
    struct queue next = new_queue(0, 64);
    launch_many(next, MARKED, 5);
    synchronise(next);
}

static void exit_while_a_kernel_runs(void) {
    struct queue queue = new_queue(0, 64);
    hsa_signal_t done = new_signal(1);
    launch_as(queue, STUCK, NO_SIGNAL, UNORDERED);
    launch_as(queue, PLAIN, done, UNORDERED);
    wait_for(done, 0);
}

static void second_init(void) {
    for (int round = 0; round < 2; round++) {
        if (round) start_runtime();
        struct queue queue = new_queue(0, 64);
        launch_many(queue, round ? MARKED : PLAIN, 10);
        synchronise(queue);
        HSA(hsa_queue_destroy(queue.hsa));
        HSA(hsa_shut_down());
    }
}

/* A library may bracket its own use of the runtime, which must not end the tracing. */
static void nested_init(void) {
    struct queue queue = new_queue(0, 64);
    HSA(hsa_init());
    launch_many(queue, PLAIN, 10);
    HSA(hsa_shut_down());
    launch_many(queue, MARKED, 10);
    synchronise(queue);
}

static void direct_write_index_then_die(void) {
    direct_write_index();
    raise(SIGKILL);
}

MAIN(SCENARIO(mixed), SCENARIO(stalled_producers), SCENARIO(valid_after_doorbell),
     SCENARIO(ring_for_another_thread), SCENARIO(every_index_call), SCENARIO(direct_write_index),
     SCENARIO(exit_with_work_outstanding), SCENARIO(destroy_with_work_outstanding),
     SCENARIO(exit_while_a_kernel_runs), SCENARIO(second_init), SCENARIO(nested_init),
     SCENARIO(direct_write_index_then_die))
