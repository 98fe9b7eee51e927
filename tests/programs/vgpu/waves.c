/* What waves start with, and how they fail, through raw HSA. */
#include <sys/mman.h>

#include "hsa_cases.h"

enum { BYTES = 1 << 20 };

static hsa_queue_t *queue;
static int expected_error;
static uint64_t expected_fault;

static void on_queue_error(hsa_status_t status, hsa_queue_t *source, void *unused) {
    (void)unused;
    if (source != queue || (int)status != expected_error) fprintf(stderr, "the queue's error is %#x\n", status);
    _exit(source != queue || (int)status != expected_error);
}

static hsa_status_t on_event(const hsa_amd_event_t *event, void *unused) {
    (void)unused;
    REQUIRE(event->event_type == HSA_AMD_GPU_MEMORY_FAULT_EVENT);
    REQUIRE(expected_fault && event->memory_fault.virtual_address - expected_fault < BYTES);
    _exit(0);
}

__attribute__((noinline)) static void *shared(void) { return memset(allocate(cpu, gpus[0], BYTES), 0, BYTES); }

static packet_t launch_of(const char *kernel, const void *first, const void *second) {
    const void **arguments = shared();
    arguments[0] = first, arguments[1] = second;
    packet_t packet = packet_for(load_kernel(0, kernel), new_signal(1));
    packet.kernarg_address = arguments;
    return packet;
}

static void run(packet_t packet) {
    hsa_signal_store_relaxed(packet.completion_signal, 1);
    submit(queue, DISPATCH | ORDERED, &packet);
    await(packet.completion_signal);
}

/* A handler ends the program. */
static void fails(packet_t packet, int error) {
    expected_error = error;
    run(packet);
    REQUIRE(!"the dispatch completed");
}

static void faults(packet_t packet, const void *address) {
    expected_fault = (uint64_t)address;
    fails(packet, HSA_STATUS_SUCCESS);
}

struct dump {
    uint32_t s[24], mode, packet, group[3], wave;
    uint64_t exec, unused[16];
    uint32_t ids[64];
};

static uint64_t pair(const uint32_t *words) { return words[0] | (uint64_t)words[1] << 32; }

static void every_register(void) {
    const struct dump *dumps = shared();
    const amd_queue_t *fields = (const amd_queue_t *)queue;
    const uint32_t grid[] = {9, 5, 7}, group[] = {5, 4, 4};
    /* These wrap the ring. With no debugger, their trap does nothing. */
    uint64_t earlier = load_kernel(0, "debug_trap.kd");
    for (int i = 0; i < QUEUE_SIZE + 2; i++) await(dispatch(queue, earlier, ORDERED));
    packet_t packet = launch_of("everything.kd", dumps, NULL);
    packet.setup = 3, packet.private_segment_size = 22;
    packet.grid_size_x = grid[0], packet.grid_size_y = grid[1], packet.grid_size_z = grid[2];
    packet.workgroup_size_x = group[0], packet.workgroup_size_y = group[1], packet.workgroup_size_z = group[2];
    run(packet);

    for (uint32_t place = 0; place < 16; place++) {
        const struct dump *dump = &dumps[place];
        uint32_t wave = place & 1, id[] = {place >> 1 & 1, place >> 2 & 1, place >> 3}, size[3], items = 1;
        for (int axis = 0; axis < 3; axis++) items *= size[axis] = id[axis] ? grid[axis] - group[axis] : group[axis];
        if (wave * 64 >= items) {
            REQUIRE(dump->exec == 0);
            continue;
        }
        REQUIRE(!memcmp(dump->s, fields->scratch_resource_descriptor, 16));
        REQUIRE(pair(dump->s + 4) == (uint64_t)slot(queue, 2) && pair(dump->s + 6) == (uint64_t)queue);
        REQUIRE(pair(dump->s + 8) == (uint64_t)packet.kernarg_address && pair(dump->s + 10) == QUEUE_SIZE + 2);
        REQUIRE(pair(dump->s + 12) && pair(dump->s + 12) == fields->scratch_backing_memory_location);
        REQUIRE(dump->s[14] == 24 && !memcmp(dump->s + 15, id, sizeof id) && !memcmp(dump->group, id, sizeof id));
        REQUIRE(dump->s[18] == ((uint32_t)!wave << 31 | (items + 63) / 64));
        REQUIRE(dump->s[19] % 2048 == 0 && (!wave || dump->s[19] != dump[-1].s[19]));
        REQUIRE(dump->mode == 0x80039c && dump->packet == 2 && dump->wave == wave);
        for (uint32_t lane = 0, item = wave * 64; lane < 64; lane++, item++) {
            REQUIRE((dump->exec >> lane & 1) == (item < items));
            uint32_t x = item % size[0], y = item / size[0] % size[1], z = item / size[0] / size[1];
            REQUIRE(item >= items || dump->ids[lane] == (x | y << 10 | z << 20));
        }
    }
}

static void preloaded_arguments(void) {
    const struct dump *dumps = shared();
    packet_t packet = launch_of("preloaded.kd", dumps, (void *)0x2222222211111111);
    packet.setup = 2, packet.grid_size_y = 2;
    run(packet);
    const uint32_t *s = dumps[4].s;
    REQUIRE(s[2] == (uint64_t)dumps >> 32 && s[3] == 0x11111111 && s[4] == 0x22222222 && s[5] == 1);
}

static void check_scratch_kernel(packet_t packet) {
    await(packet.completion_signal);
    const uint32_t *out = *(uint32_t **)packet.kernarg_address;
    for (uint32_t item = 0; item < packet.grid_size_x; item++) REQUIRE(out[item] == 3 * item);
}

/* All are queued at once, so each request finds dispatches before it and after it. */
static void scratch(void) {
    enum { ITEMS = 64 * 40 };
    static const struct { const char *kernel; uint32_t bytes; } steps[] = {
        {"small_scratch.kd", 32},   {"more_scratch.kd", 272},   {"small_scratch.kd", 32},
        {"huge_scratch.kd", 32784}, {"huge_scratch.kd", 32784}, {"more_scratch.kd", 272},
    };
    packet_t packets[COUNT(steps)];
    for (size_t i = 0; i < COUNT(steps); i++) {
        packets[i] = launch_of(steps[i].kernel, shared(), NULL);
        packets[i].grid_size_x = ITEMS, packets[i].private_segment_size = steps[i].bytes;
    }
    for (size_t i = 0; i < COUNT(steps); i++) submit(queue, DISPATCH, &packets[i]);
    for (size_t i = 0; i < COUNT(steps); i++) check_scratch_kernel(packets[i]);
    const amd_queue_t *fields = (const amd_queue_t *)queue;
    REQUIRE((fields->compute_tmpring_size >> 12 & 0x1fff) == 272 * 64 / 1024);
}

/* This wants 7 GiB, and the runtime has 4, so it gets fewer slots than it asks for. */
static void scarce_scratch(void) {
    packet_t packet = launch_of("huge_scratch.kd", shared(), NULL);
    packet.grid_size_x = 64 * 3500, packet.private_segment_size = 32784;
    submit(queue, DISPATCH, &packet);
    check_scratch_kernel(packet);
}

/* Each dispatch wants over half of the runtime's 4 GiB, and ROCr stops a queue that asks too soon. */
static void contested_scratch(void) {
    hsa_queue_t *queues[] = {queue, new_queue(0), new_queue(0)};
    packet_t packets[2 * COUNT(queues)];
    for (size_t i = 0; i < COUNT(packets); i++) {
        packets[i] = launch_of("huge_scratch.kd", shared(), NULL);
        packets[i].grid_size_x = 64 * 1100, packets[i].private_segment_size = 32784;
    }
    for (size_t i = 0; i < COUNT(packets); i++) submit(queues[i % COUNT(queues)], DISPATCH, &packets[i]);
    for (size_t i = 0; i < COUNT(packets); i++) check_scratch_kernel(packets[i]);
}

static long resident_kib(void) {
    long pages;
    FILE *file = fopen("/proc/self/statm", "r");
    REQUIRE(file && fscanf(file, "%*d %ld", &pages) == 1);
    fclose(file);
    return pages * 4;
}

/* These workgroups all wait, so they come to fill the chip. */
static void full_chip(void) {
    enum { WAVES = 104 * 32 };
    volatile int *counts = shared();
    packet_t packet = launch_of("meet.kd", (void *)counts, NULL);
    packet.grid_size_x = 64 * WAVES;
    long before = resident_kib();
    submit(queue, DISPATCH, &packet);
    while (counts[0] < WAVES) usleep(1000);
    REQUIRE(resident_kib() - before < WAVES * 16);
    counts[1] = 1;
    await(packet.completion_signal);
}

/* A PM4 packet of the loader's is what makes the GPU forget code. */
static void changed_code(void) {
    int *out = shared();
    packet_t packet = launch_of("store_constant.kd", out, NULL);
    run(packet);
    REQUIRE(*out == 0x12345678);
    uint32_t *word = (uint32_t *)(packet.kernel_object + ((int64_t *)packet.kernel_object)[2]);
    while (*word != 0x12345678) word++;
    *word = 0x7654321;
    load_kernel(0, "poll.kd");
    run(packet);
    REQUIRE(*out == 0x7654321);
}

static packet_t start_polling(hsa_queue_t *on, const void *flag) {
    volatile int *started = shared();
    packet_t packet = launch_of("poll.kd", flag, (void *)started);
    packet.grid_size_x = 1 << 30;
    submit(on, DISPATCH, &packet);
    while (!*started) usleep(100);
    return packet;
}

static packet_t with_scratch(packet_t packet, uint32_t waves) {
    packet.grid_size_x = 64 * waves, packet.private_segment_size = 32784;
    return packet;
}

/* The runtime keeps a small block and a large one, so the second kernel has room beside the first. */
static void scratch_side_by_side(void) {
    packet_t store = launch_of("store_constant.kd", shared(), NULL);
    run(with_scratch(store, 8));
    run(with_scratch(store, 1100));
    volatile int *flag = shared(), *started = shared();
    packet_t waiter = with_scratch(launch_of("poll.kd", (void *)flag, (void *)started), 8);
    submit(new_queue(0), DISPATCH, &waiter);
    while (!*started) usleep(100);
    run(with_scratch(store, 1100));
    *flag = 1;
    await(waiter.completion_signal);
}

static void endless(void) {
    hsa_queue_t *doomed = new_queue(0);
    packet_t destroyed = start_polling(doomed, shared()), left = start_polling(new_queue(0), shared());
    run(launch_of("store_constant.kd", shared(), NULL));
    REQUIRE(hsa_queue_load_read_index_scacquire(doomed) == 0);
    HSA(hsa_queue_destroy(doomed));
    REQUIRE(is_pending(destroyed.completion_signal) && is_pending(left.completion_signal));
}

static void freed_while_running(void) {
    void *flag = allocate(gpus[0], gpus[0], 4 << 20);
    start_polling(queue, flag);
    expected_fault = (uint64_t)flag;
    HSA(hsa_amd_memory_pool_free(flag));
    for (;;) pause();
}

static void *host_memory(void) {
    void *memory = mmap(NULL, BYTES, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    REQUIRE(memory != MAP_FAILED);
    return memory;
}

static void withdrawn_while_running(void) {
    void *memory = host_memory(), *pinned;
    HSA(hsa_amd_memory_lock(memory, BYTES, gpus, 1, &pinned));
    start_polling(queue, pinned);
    expected_fault = (uint64_t)pinned;
    REQUIRE(mprotect(memory, BYTES, PROT_NONE) == 0);
    for (;;) pause();
}

static void faults_at_its_argument(const char *kernel, void *address) { faults(launch_of(kernel, address, NULL), address); }
static void wild_store(void) { faults_at_its_argument("stores.kd", host_memory()); }
static void wild_jump(void) { faults_at_its_argument("jumps.kd", host_memory()); }
static void other_gpus_memory(void) { faults_at_its_argument("stores.kd", allocate(gpus[1], gpus[1], 4 << 20)); }

static void beyond_the_address_space(void) {
    fails(launch_of("stores.kd", (void *)(7ul << 60), NULL), HSA_STATUS_ERROR_MEMORY_APERTURE_VIOLATION);
}

static packet_t plain(const char *kernel) { return launch_of(kernel, NULL, NULL); }
static void illegal(void) { fails(plain("illegal.kd"), HSA_STATUS_ERROR_ILLEGAL_INSTRUCTION); }
static void unbuilt(void) { fails(plain("unbuilt.kd"), HSA_STATUS_ERROR_ILLEGAL_INSTRUCTION); }
static void aborts(void) { fails(plain("aborts.kd"), HSA_STATUS_ERROR_EXCEPTION); }
static void breakpoint(void) { fails(plain("breakpoint.kd"), HSA_STATUS_ERROR_EXCEPTION); }

#define REFUSED(name, kernel, change, error) \
    static void name(void) {                 \
        packet_t packet = plain(kernel);     \
        packet.change;                       \
        fails(packet, error);                \
    }
REFUSED(no_dimensions, "illegal.kd", setup = 0, HSA_STATUS_ERROR_INCOMPATIBLE_ARGUMENTS)
REFUSED(no_code, "illegal.kd", kernel_object = 0, HSA_STATUS_ERROR_INVALID_CODE_OBJECT)
REFUSED(large_workgroup, "illegal.kd", workgroup_size_x = 1025, HSA_STATUS_ERROR_INVALID_ARGUMENT)
REFUSED(much_lds, "illegal.kd", group_segment_size = 65537, HSA_STATUS_ERROR_INVALID_ALLOCATION)
REFUSED(many_registers, "many_registers.kd", workgroup_size_x = 320, HSA_STATUS_ERROR_INVALID_ISA)
REFUSED(much_scratch, "illegal.kd", private_segment_size = 1 << 20, HSA_STATUS_ERROR_OUT_OF_RESOURCES)

int main(int argc, char **argv) {
    static const struct test_case cases[] = {
        CASE(every_register), CASE(preloaded_arguments), CASE(scratch),    CASE(changed_code),
        CASE(endless),        CASE(freed_while_running), CASE(wild_store), CASE(withdrawn_while_running),
        CASE(wild_jump),      CASE(other_gpus_memory),   CASE(illegal),    CASE(beyond_the_address_space),
        CASE(unbuilt),        CASE(aborts),              CASE(breakpoint), CASE(no_dimensions),
        CASE(no_code),        CASE(large_workgroup),     CASE(much_lds),   CASE(many_registers),
        CASE(much_scratch),   CASE(scarce_scratch),      CASE(full_chip),  CASE(contested_scratch),
        CASE(scratch_side_by_side),
    };
    REQUIRE(argc == 3);
    code_object = argv[2];
    start_runtime();
    HSA(hsa_amd_register_system_event_handler(on_event, NULL));
    HSA(hsa_queue_create(gpus[0], QUEUE_SIZE, HSA_QUEUE_TYPE_MULTI, on_queue_error, NULL, UINT32_MAX, UINT32_MAX, &queue));
    run_case(cases, COUNT(cases), argv[1]);
}
