/* What the virtual GPU does with AQL packets. */
#include <time.h>

#include "hsa_cases.h"

static hsa_queue_t *queue;
static uint64_t quick;

static uint64_t now_ns(void) {
    struct timespec time;
    clock_gettime(CLOCK_BOOTTIME, &time);
    return time.tv_sec * UINT64_C(1000000000) + time.tv_nsec;
}

static bool truth_mentions(hsa_signal_t signal) {
    char line[512], field[32];
    bool found = false;
    FILE *truth = fopen(getenv("WAVETAP_VGPU_TRUTH"), "r");
    REQUIRE(truth);
    snprintf(field, sizeof field, ",%" PRIu64 ",", signal.handle);
    while (fgets(line, sizeof line, truth)) found |= strstr(line, field) != NULL;
    fclose(truth);
    return found;
}

/* Prints "GPU signal before after start_tick end_tick" for each dispatch. */
static void timed(void) {
    for (int gpu = 0; gpu < gpu_count; gpu++) {
        hsa_queue_t *own = new_queue(gpu);
        uint64_t kernel = load_kernel(gpu, "quick.kd");
        HSA(hsa_amd_profiling_set_profiler_enabled(own, 1));
        for (int round = 0; round < 20; round++) {
            uint64_t before = now_ns();
            hsa_signal_t done = dispatch(own, kernel, ORDERED);
            await(done);
            uint64_t after = now_ns();
            REQUIRE(truth_mentions(done));
            printf("%d %" PRIu64 " %" PRIu64 " %" PRIu64 " %" PRIu64 " %" PRIu64 "\n", gpu, done.handle, before,
                   after, fields_of(done)->start_ts, fields_of(done)->end_ts);
        }
    }
}

static void barriers(void) {
    hsa_signal_t first = new_signal(1), second = new_signal(1), third = new_signal(1);
    submit(queue, HSA_PACKET_TYPE_BARRIER_AND, &(hsa_barrier_and_packet_t){.dep_signal = {first, second}});
    hsa_signal_t after_both = dispatch(queue, quick, 0);
    submit(queue, HSA_PACKET_TYPE_BARRIER_OR, &(hsa_barrier_or_packet_t){.dep_signal = {new_signal(1), third}});
    hsa_signal_t after_either = dispatch(queue, quick, 0);
    hsa_signal_store_screlease(first, 0);
    REQUIRE(is_pending(after_both));
    hsa_signal_store_screlease(second, 0);
    await(after_both);
    REQUIRE(is_pending(after_either));
    hsa_signal_store_screlease(third, 0);
    await(after_either);
}

static bool forward(hsa_signal_value_t value, void *handled) {
    hsa_signal_store_screlease(*(hsa_signal_t *)handled, value);
    return false;
}

static void handler(void) {
    hsa_signal_t handled = new_signal(1);
    packet_t packet = packet_for(quick, new_signal(10 * QUEUE_SIZE));
    HSA(hsa_amd_signal_async_handler(packet.completion_signal, HSA_SIGNAL_CONDITION_EQ, 0, forward, &handled));
    for (int i = 0; i < 10 * QUEUE_SIZE; i++) submit(queue, DISPATCH, &packet);
    await(handled);
}

static void copies(void) {
    enum { BYTES = 1 << 20 };
    hsa_agent_t gpu = gpus[0];
    char *in = allocate(cpu, gpu, BYTES), *out = allocate(cpu, gpu, BYTES), *device = allocate(gpu, gpu, BYTES);
    for (int i = 0; i < BYTES; i++) in[i] = i % 251;
    hsa_signal_t go = new_signal(1), up = new_signal(1), down = new_signal(1);
    HSA(hsa_amd_memory_async_copy(device, gpu, in, cpu, BYTES, 1, &go, up));
    HSA(hsa_amd_memory_async_copy(out, cpu, device, gpu, BYTES, 1, &up, down));
    REQUIRE(is_pending(up));
    hsa_signal_store_screlease(go, 0);
    await(down);
    REQUIRE(!memcmp(in, out, BYTES));

    HSA(hsa_amd_memory_fill(device, 0x07070707, BYTES / 8));
    HSA(hsa_memory_copy(out, device, BYTES));
    memset(in, 7, BYTES / 2);
    REQUIRE(!memcmp(in, out, BYTES));
}

static void no_doorbell(void) {
    packet_t first = packet_for(quick, new_signal(1)), second = packet_for(quick, new_signal(1));
    packet_t third = packet_for(quick, new_signal(1));
    fill_slot(queue, 1, DISPATCH, &second);
    fill_slot(queue, 2, DISPATCH, &third);
    hsa_queue_store_write_index_screlease(queue, 2);
    REQUIRE(is_pending(second.completion_signal)); /* behind a slot that isn't filled */
    fill_slot(queue, 0, DISPATCH, &first);
    await(first.completion_signal);
    await(second.completion_signal);
    REQUIRE(is_pending(third.completion_signal)); /* not below the write index */
}

/* Shows the device 32 dispatches at one instant. */
static void burst(uint16_t order) {
    enum { DISPATCHES = 32 };
    packet_t packet = packet_for(quick, new_signal(DISPATCHES));
    for (int index = 0; index < DISPATCHES; index++) fill_slot(queue, index, DISPATCH | order, &packet);
    hsa_queue_store_write_index_screlease(queue, DISPATCHES);
    hsa_signal_store_screlease(queue->doorbell_signal, DISPATCHES - 1);
    await(packet.completion_signal);
}

static void ordered_burst(void) { burst(ORDERED); }
static void free_burst(void) { burst(0); }

static bool is_invalid(uint64_t index) {
    return __atomic_load_n(&slot(queue, index)->header, __ATOMIC_ACQUIRE) == HSA_PACKET_TYPE_INVALID;
}

/* Needs a rendezvous of two for `meet`. */
static void read_index(void) {
    uint64_t meet = load_kernel(0, "meet.kd");
    hsa_signal_t held = dispatch(queue, meet, 0);
    await(dispatch(queue, quick, 0));
    hsa_signal_t ordered = dispatch(queue, quick, ORDERED);
    REQUIRE(is_pending(held) && is_pending(ordered));
    REQUIRE(hsa_queue_load_read_index_scacquire(queue) == 0 && !is_invalid(0));
    dispatch(new_queue(0), meet, 0);
    await(ordered);

    packet_t packet = packet_for(quick, held);
    for (uint64_t index = 3; index < 500; index++) {
        hsa_signal_store_relaxed(held, 1);
        submit(queue, DISPATCH, &packet);
        while (hsa_queue_load_read_index_scacquire(queue) <= index) {}
        REQUIRE(is_invalid(index) && hsa_signal_load_scacquire(held) == 0);
    }
}

static bool gets_ticks(void) {
    hsa_signal_t done = dispatch(queue, quick, ORDERED);
    await(done);
    return fields_of(done)->start_ts || fields_of(done)->end_ts;
}

/* Sets the bit itself: the newest runtime's own call also remaps the queue. */
static void set_profiling_bit(bool on) {
    AMD_HSA_BITS_SET(((amd_queue_t *)queue)->queue_properties, AMD_QUEUE_PROPERTIES_ENABLE_PROFILING, on);
}

static void profiling_latch(void) {
    REQUIRE(!gets_ticks());
    set_profiling_bit(true);
    REQUIRE(!gets_ticks());
    HSA(hsa_amd_queue_set_priority(queue, HSA_AMD_QUEUE_PRIORITY_HIGH));
    REQUIRE(gets_ticks());
    set_profiling_bit(false);
    REQUIRE(gets_ticks());
}

/* Needs a rendezvous for `meet` of as many as there are GPUs. */
static void rendezvous(void) {
    hsa_signal_t done[COUNT(gpus)];
    for (int group = 0; group < 2; group++) {
        for (int gpu = 0; gpu < gpu_count; gpu++) {
            REQUIRE(gpu == 0 || is_pending(done[0]));
            done[gpu] = dispatch(new_queue(gpu), load_kernel(gpu, "meet.kd"), ORDERED);
        }
        for (int gpu = 0; gpu < gpu_count; gpu++) await(done[gpu]);
    }
}

/* Needs a very long duration for `stuck`. Exits with one such kernel still running. */
static void stuck(void) {
    uint64_t kernel = load_kernel(0, "stuck.kd");
    hsa_queue_t *doomed = new_queue(0);
    hsa_signal_t destroyed = dispatch(doomed, kernel, ORDERED), left = dispatch(new_queue(0), kernel, ORDERED);
    await(dispatch(queue, quick, ORDERED));
    REQUIRE(is_pending(destroyed));
    HSA(hsa_queue_destroy(doomed));
    REQUIRE(is_pending(destroyed) && is_pending(left));
}

/* Needs the third launch of `quick` to stick. */
static void stuck_queue(void) {
    await(dispatch(queue, quick, 0));
    await(dispatch(queue, quick, 0));
    hsa_signal_t third = dispatch(queue, quick, 0), behind = dispatch(queue, quick, 0);
    REQUIRE(is_pending(third));
    await(dispatch(new_queue(0), quick, 0));
    REQUIRE(is_pending(third) && is_pending(behind) && hsa_queue_load_read_index_scacquire(queue) == 2);
}

static void on_queue_error(hsa_status_t status, hsa_queue_t *source, void *told) {
    (void)source;
    REQUIRE(status == HSA_STATUS_ERROR_INVALID_PACKET_FORMAT);
    hsa_signal_store_screlease(*(hsa_signal_t *)told, 0);
}

static void bad_packet(void) {
    static hsa_signal_t told;
    hsa_queue_t *own;
    told = new_signal(1);
    HSA(hsa_queue_create(gpus[0], QUEUE_SIZE, HSA_QUEUE_TYPE_MULTI, on_queue_error, &told, UINT32_MAX, UINT32_MAX, &own));
    submit(own, 0x7f, &(packet_t){0});
    await(told);
    await(dispatch(queue, quick, ORDERED));
}

int main(int argc, char **argv) {
    static const struct test_case cases[] = {
        CASE(timed),      CASE(barriers),   CASE(handler),         CASE(copies),     CASE(no_doorbell), CASE(ordered_burst),
        CASE(free_burst), CASE(read_index), CASE(profiling_latch), CASE(rendezvous), CASE(stuck),       CASE(bad_packet),
        CASE(stuck_queue),
    };
    REQUIRE(argc == 3);
    code_object = argv[2];
    start_runtime();
    quick = load_kernel(0, "quick.kd");
    queue = new_queue(0);
    run_case(cases, COUNT(cases), argv[1]);
}
