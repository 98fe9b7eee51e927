/* The ways in which a program may use completion signals. */
#include "hsa_program.h"

static void shared(void) {
    struct queue queues[] = {new_queue(0, 256), new_queue(1, 256)};
    hsa_signal_t gate = new_signal(1), done = new_signal(200);
    for (int i = 0; i < 2; i++) barrier(queues[i], gate, NO_SIGNAL);
    for (int n = 0; n < 200; n++) launch(queues[n % 2], PLAIN, done);
    printf("before the gate opens: %ld\n", hsa_signal_load_scacquire(done));
    hsa_signal_store_screlease(gate, 0);
    wait_for(done, 0);
    flush_and_note_count();
    printf("at the end: %ld\n", hsa_signal_load_scacquire(done));
}

static void recycled(void) {
    struct queue queue = new_queue(0, 64);
    hsa_signal_t done = new_signal(0);
    for (int n = 0; n < 200; n++) {
        switch (n % 4) {
        case 0: hsa_signal_store_relaxed(done, 1); break;
        case 1: hsa_signal_store_screlease(done, 1); break;
        case 2: hsa_signal_silent_store_relaxed(done, 1); break;
        case 3: hsa_signal_add_relaxed(done, 1); break;
        }
        launch(queue, PLAIN, done);
        (n % 3 ? peek_until : wait_for)(done, 0);
    }
}

static void destroyed_at_once(void) {
    struct queue queue = new_queue(0, 64);
    for (int n = 0; n < 200; n++) {
        hsa_signal_t done = new_signal(1);
        launch(queue, PLAIN, done);
        (n % 2 ? peek_until : wait_for)(done, 0);
        HSA(hsa_signal_destroy(done));
    }
}

/* As HIP does for a command with a host callback: the device takes one off, the host the other. */
static void starts_at_two(void) {
    struct queue queue = new_queue(0, 64);
    hsa_signal_t done = new_signal(0);
    for (int n = 0; n < 100; n++) {
        hsa_signal_store_relaxed(done, 2);
        launch(queue, PLAIN, done);
        wait_for(done, 1);
        flush_and_note_count();
        hsa_signal_subtract_relaxed(done, 1);
    }
    /* The host's change comes first, and must not be taken for the kernel's end. */
    for (int n = 0; n < 100; n++) {
        hsa_signal_t gate = new_signal(1);
        hsa_signal_store_relaxed(done, 2);
        barrier(queue, gate, NO_SIGNAL);
        launch(queue, PLAIN, done);
        hsa_signal_subtract_relaxed(done, 1);
        steer(RECORDER_FLUSH);
        hsa_signal_store_screlease(gate, 0);
        wait_for(done, 0);
        flush_and_note_count();
    }
}

static bool on_completion(hsa_signal_value_t value, void *handled) {
    hsa_signal_store_screlease(*(hsa_signal_t *)handled, value);
    return false;
}

static void async_handler(void) {
    struct queue queue = new_queue(0, 64);
    for (int n = 0; n < 20; n++) {
        hsa_signal_t done = new_signal(1), handled = new_signal(1);
        HSA(hsa_amd_signal_async_handler(done, HSA_SIGNAL_CONDITION_EQ, 0, on_completion, &handled));
        usleep(1000);
        launch(queue, PLAIN, done);
        wait_for(handled, 0);
        flush_and_note_count();
    }
}

/* Nothing on eight queues can finish before the last launch. `gate` holds them, or else the device does. */
static void wait_for_each_other(hsa_signal_t gate) {
    struct queue queues[8], beside = new_queue(0, 64);
    for (int i = 0; i < 8; i++) {
        if (i == 7) {
            launch(beside, MARKED, NO_SIGNAL);
            synchronise(beside);
            flush_and_note_count();
        }
        queues[i] = new_queue(i, 2048);
        if (gate.handle) barrier(queues[i], gate, NO_SIGNAL);
        launch(queues[i], TOGETHER, NO_SIGNAL);
        launch_many(queues[i], PLAIN, 1500);
    }
    if (gate.handle) hsa_signal_store_screlease(gate, 0);
    for (int i = 0; i < 8; i++) synchronise(queues[i]);
}

static void rendezvous(void) { wait_for_each_other(NO_SIGNAL); }

static void gated(void) { wait_for_each_other(new_signal(1)); }

MAIN(SCENARIO(shared), SCENARIO(recycled), SCENARIO(destroyed_at_once), SCENARIO(starts_at_two),
     SCENARIO(async_handler), SCENARIO(rendezvous), SCENARIO(gated))
