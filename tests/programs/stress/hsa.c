/* The stress program for plain HSA: shared queues and signals, queues destroyed with work in them,
 * and several lives of the runtime. */
#include "api/pools.h"
#include "frame.h"

enum { MIX, IDLE, SLOW, DOOMED, NAMES, COPY_BYTES = 2 * TAGS + 1 };
static const char *const names[] = {"mix.kd", "idle.kd", "slow.kd", "doomed.kd"};

struct module {
    hsa_executable_t executable;
    uint64_t kernels[NAMES];
};

/* A worker's use of one queue. */
struct lane {
    struct queue queue;
    uint64_t *cell, expected;
    /* Counts the lane's packets in flight that were given it. */
    hsa_signal_t counter;
};

static struct state {
    struct lane own, shared;
    hsa_signal_t copied[2];
    char *out, *back, *device[COUNT(gpus)];
    size_t bytes_in_flight;
} states[MOST_WORKERS];

static struct module modules[COUNT(gpus)];
static bool has_copied[COUNT(gpus)];
static struct queue shared_queue;
/* One for each entry of the ledger. */
static struct arguments {
    uint64_t *cell, value;
} *arguments;

static int gpu_of(struct queue queue) { return queue.gpu - gpus; }

static struct module load_module(int gpu) {
    struct module module;
    hsa_code_object_reader_t reader;
    int file = open(kernels_path, O_RDONLY | O_CLOEXEC);
    HSA(hsa_code_object_reader_create_from_file(file, &reader));
    HSA(hsa_executable_create_alt(HSA_PROFILE_FULL, HSA_DEFAULT_FLOAT_ROUNDING_MODE_DEFAULT, NULL,
                                  &module.executable));
    HSA(hsa_executable_load_agent_code_object(module.executable, gpus[gpu].agent, reader, NULL, NULL));
    HSA(hsa_executable_freeze(module.executable, NULL));
    for (int kernel = 0; kernel < NAMES; kernel++) {
        hsa_executable_symbol_t symbol;
        HSA(hsa_executable_get_symbol_by_name(module.executable, names[kernel], &gpus[gpu].agent, &symbol));
        HSA(hsa_executable_symbol_get_info(symbol, HSA_EXECUTABLE_SYMBOL_INFO_KERNEL_OBJECT,
                                           &module.kernels[kernel]));
    }
    HSA(hsa_code_object_reader_destroy(reader));
    close(file);
    return module;
}

static uint64_t reserve(struct worker *worker, hsa_queue_t *queue, unsigned count) {
    uint64_t first;
    if (below(worker, 4)) {
        first = hsa_queue_add_write_index_scacq_screl(queue, count);
    } else {
        do first = hsa_queue_load_write_index_relaxed(queue);
        while (hsa_queue_cas_write_index_scacq_screl(queue, first, first + count) != first);
    }
    while (first + count - hsa_queue_load_read_index_scacquire(queue) > queue->size) usleep(50);
    return first;
}

/* Up to four packets under one doorbell. */
static void submit(struct worker *worker, struct lane *lane, const struct module *module, int kernel) {
    struct entry *batch[4];
    unsigned count = kernel == SLOW || below(worker, 4) ? 1 : 1 + below(worker, COUNT(batch));
    for (unsigned n = 0; n < count; n++)
        batch[n] = begin_entry(names[kernel], gpu_of(lane->queue), next_tag(worker));
    uint64_t first = reserve(worker, lane->queue.hsa, count);
    for (unsigned n = 0; n < count; n++) {
        struct arguments *own = &arguments[batch[n] - entries];
        *own = (struct arguments){lane->cell, draw(&worker->random)};
        if (kernel == MIX) lane->expected = lane->expected * 31 + own->value;
        hsa_signal_t done = below(worker, 4) ? NO_SIGNAL : lane->counter;
        if (done.handle) hsa_signal_add_screlease(done, 1);
        fill(lane->queue, first + n,
             &(hsa_kernel_dispatch_packet_t){.setup = 1,
                                             .workgroup_size_x = 1,
                                             .workgroup_size_y = 1,
                                             .workgroup_size_z = 1,
                                             .grid_size_x = 1,
                                             .grid_size_y = 1,
                                             .grid_size_z = 1,
                                             .group_segment_size = batch[n]->tag,
                                             .kernel_object = module->kernels[kernel],
                                             .kernarg_address = own,
                                             .completion_signal = done});
        make_valid(lane->queue, first + n, HSA_PACKET_TYPE_KERNEL_DISPATCH,
                   kernel == MIX || below(worker, 2) ? ORDERED : UNORDERED);
    }
    /* The thread loses its turn with its packets valid and not rung for. */
    if (below(worker, 32) == 0) usleep(100);
    ring(lane->queue, first + count - 1);
    for (unsigned n = 0; n < count; n++) kernel == DOOMED ? end_entry(batch[n]) : end_awaited_entry(worker, batch[n]);
}

static void submit_burst(struct worker *worker, struct lane *lane, const struct module *module) {
    for (unsigned n = 1 + below(worker, below(worker, 8) ? 8 : 60); n > 0; n--)
        submit(worker, lane, module, below(worker, 2) ? MIX : IDLE);
}

static void launch_burst(struct worker *worker) {
    struct state *state = &states[worker->number];
    struct lane *lane = below(worker, 2) ? &state->own : &state->shared;
    submit_burst(worker, lane, &modules[gpu_of(lane->queue)]);
}

static void launch_slow_kernel(struct worker *worker) {
    struct lane *lane = &states[worker->number].own;
    submit(worker, lane, &modules[gpu_of(lane->queue)], SLOW);
}

static void await_zero(struct worker *worker, hsa_signal_t signal) {
    switch (below(worker, 3)) {
    case 0: return wait_for(signal, 0);
    case 1: return peek_until(signal, 0);
    default:
        while (hsa_signal_load_scacquire(signal)) usleep(20);
    }
}

static void check_lane(struct worker *worker, struct lane *lane) {
    hsa_signal_add_screlease(lane->counter, 1);
    barrier(lane->queue, NO_SIGNAL, lane->counter);
    await_zero(worker, lane->counter);
    REQUIRE(*lane->cell == lane->expected);
    worker->digest = worker->digest * 31 + *lane->cell;
}

static void check_copies(struct worker *worker) {
    struct state *state = &states[worker->number];
    await_zero(worker, state->copied[1]);
    await_zero(worker, state->copied[0]);
    REQUIRE(!memcmp(state->out, state->back, state->bytes_in_flight));
}

static void wait_and_check(struct worker *worker) {
    check_lane(worker, &states[worker->number].own);
    check_lane(worker, &states[worker->number].shared);
    check_copies(worker);
}

/* To a GPU and back. The sizes are odd, unlike those of the runtime's own copies. */
static void copy_both_ways(struct worker *worker) {
    struct state *state = &states[worker->number];
    check_copies(worker);
    int gpu = below(worker, gpu_count);
    size_t bytes = state->bytes_in_flight = 2 * next_tag(worker) + 1;
    memset(state->out, below(worker, 256), bytes);
    char *places[] = {state->out, state->device[gpu], state->back};
    hsa_agent_t agents[] = {cpu, gpus[gpu].agent, cpu};
    /* At a GPU's first copy each way, ROCr 7 adds to a map of its own without a lock. */
    static pthread_mutex_t first_copies = PTHREAD_MUTEX_INITIALIZER;
    bool is_first = !LOAD(has_copied[gpu]);
    if (is_first) pthread_mutex_lock(&first_copies);
    for (int n = 0; n < 2; n++) {
        hsa_signal_store_screlease(state->copied[n], 1);
        struct entry *entry = begin_entry("copy", gpu, bytes);
        HSA(hsa_amd_memory_async_copy(places[n + 1], agents[n + 1], places[n], agents[n], bytes, n,
                                      n ? state->copied : NULL, state->copied[n]));
        end_awaited_entry(worker, entry);
    }
    if (is_first) STORE(has_copied[gpu], true), pthread_mutex_unlock(&first_copies);
}

static struct queue any_queue(struct worker *worker) {
    int gpu = below(worker, gpu_count);
    return new_queue(gpu, 64 << below(worker, 5));
}

static void replace_queue(struct worker *worker) {
    struct lane *lane = &states[worker->number].own;
    check_lane(worker, lane);
    HSA(hsa_queue_destroy(lane->queue.hsa));
    HSA(hsa_signal_destroy(lane->counter));
    lane->queue = any_queue(worker), lane->counter = new_signal(0);
}

/* A new queue with work in it, some of which may be behind a gate that never opens. */
static struct lane doomed_lane(struct worker *worker, hsa_signal_t gate) {
    struct lane lane = {.queue = any_queue(worker), .counter = new_signal(0)};
    for (unsigned n = 1 + below(worker, 8); n > 0; n--) {
        if (below(worker, 8) == 0) barrier(lane.queue, gate, NO_SIGNAL);
        submit(worker, &lane, &modules[gpu_of(lane.queue)], DOOMED);
    }
    return lane;
}

static void destroy_a_busy_queue(struct worker *worker) {
    hsa_signal_t gate = new_signal(1);
    struct lane lane = doomed_lane(worker, gate);
    usleep(below(worker, 400));
    HSA(hsa_queue_destroy(lane.queue.hsa));
    HSA(hsa_signal_destroy(lane.counter));
    HSA(hsa_signal_destroy(gate));
}

static void use_a_module(struct worker *worker) {
    struct lane *lane = &states[worker->number].own;
    struct module module = load_module(gpu_of(lane->queue));
    submit_burst(worker, lane, &module);
    check_lane(worker, lane);
    HSA(hsa_executable_destroy(module.executable));
}

static void initialise_once_more(struct worker *worker) {
    HSA(hsa_init());
    launch_burst(worker);
    HSA(hsa_shut_down());
}

static void take_own_step(struct worker *worker) {
    static const struct step steps[] = {{launch_burst, 30},        {copy_both_ways, 8}, {replace_queue, 3},
                                        {destroy_a_busy_queue, 3}, {use_a_module, 3},   {initialise_once_more, 1}};
    take_one_of(worker, steps, COUNT(steps));
}

static void open_worker(struct worker *worker) {
    struct state *state = &states[worker->number];
    uint64_t *cells = shared_memory(cpu, 4096);
    cells[0] = cells[1] = 0;
    *state = (struct state){.own = {any_queue(worker), &cells[0], 0, new_signal(0)},
                            .shared = {shared_queue, &cells[1], 0, new_signal(0)},
                            .copied = {new_signal(0), new_signal(0)},
                            .out = shared_memory(cpu, COPY_BYTES),
                            .back = shared_memory(cpu, COPY_BYTES)};
    for (int gpu = 0; gpu < gpu_count; gpu++) state->device[gpu] = shared_memory(gpus[gpu].agent, COPY_BYTES);
}

static void close_worker(struct worker *worker) {
    struct state *state = &states[worker->number];
    HSA(hsa_queue_destroy(state->own.queue.hsa));
    hsa_signal_t signals[] = {state->own.counter, state->shared.counter, state->copied[0], state->copied[1]};
    for (size_t n = 0; n < COUNT(signals); n++) HSA(hsa_signal_destroy(signals[n]));
    void *blocks[] = {state->own.cell, state->out, state->back};
    for (size_t n = 0; n < COUNT(blocks); n++) HSA(hsa_amd_memory_pool_free(blocks[n]));
    for (int gpu = 0; gpu < gpu_count; gpu++) HSA(hsa_amd_memory_pool_free(state->device[gpu]));
}

static bool can_exit_from_any_thread(void) { return true; }

static unsigned most_lives(void) { return 3; }

static void begin_life(uint64_t *random) {
    gpu_count = 0;
    memset(has_copied, 0, sizeof has_copied);
    HSA(hsa_init());
    HSA(hsa_iterate_agents(add_agent, NULL));
    for (int gpu = 0; gpu < gpu_count; gpu++) modules[gpu] = load_module(gpu);
    arguments = shared_memory(cpu, (MOST_ENTRIES + 64) * sizeof *arguments);
    shared_queue = new_queue(draw(random) % gpu_count, 64);
}

static void end_life(uint64_t *random, bool is_last) {
    HSA(hsa_queue_destroy(shared_queue.hsa));
    if (!is_last || draw(random) % 2) HSA(hsa_shut_down());
}
