/* Makes GPU 1 touch memory that it cannot reach. Exits with 0 once the runtime has told of it. */
#include <sys/mman.h>

#include "hsa_cases.h"
#include "kfd.h"

enum { GPU = 1, BYTES = 4 << 20 };

static hsa_queue_t *queue;
static packet_t packet;
static uint64_t forbidden;

static hsa_status_t on_event(const hsa_amd_event_t *event, void *unused) {
    (void)unused;
    REQUIRE(event->event_type == HSA_AMD_GPU_MEMORY_FAULT_EVENT);
    REQUIRE(event->memory_fault.agent.handle == gpus[GPU].handle);
    REQUIRE(event->memory_fault.virtual_address - forbidden < BYTES);
    REQUIRE(event->memory_fault.fault_reason_mask & HSA_AMD_MEMORY_FAULT_PAGE_NOT_PRESENT);
    _exit(0);
}

static void *expect_fault_in(void *memory) {
    forbidden = (uint64_t)memory;
    HSA(hsa_amd_register_system_event_handler(on_event, NULL));
    return memory;
}

/* Valid for the CPU, so a device that followed the pointer would not notice. */
static void *host_memory(void) {
    void *memory = mmap(NULL, BYTES, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    REQUIRE(memory != MAP_FAILED);
    return memory;
}

static void completion_signal(void) {
    packet.completion_signal.handle = (uint64_t)expect_fault_in(host_memory());
    submit(queue, DISPATCH, &packet);
}

static void barrier_signal(void) {
    hsa_signal_t dependency = {(uint64_t)expect_fault_in(host_memory())};
    submit(queue, HSA_PACKET_TYPE_BARRIER_AND, &(hsa_barrier_and_packet_t){.dep_signal = {dependency}});
}

static void kernarg(void) {
    packet.kernarg_address = expect_fault_in(host_memory());
    submit(queue, DISPATCH, &packet);
}

static void other_gpus_kernarg(void) {
    packet.kernarg_address = expect_fault_in(allocate(gpus[0], gpus[0], BYTES));
    submit(queue, DISPATCH, &packet);
}

static void code(void) {
    packet.kernel_object = (uint64_t)expect_fault_in(host_memory());
    submit(queue, DISPATCH, &packet);
}

static void copy_from(void *source) {
    void *target = allocate(gpus[GPU], gpus[GPU], BYTES);
    HSA(hsa_amd_memory_async_copy(target, gpus[GPU], expect_fault_in(source), cpu, BYTES, 0, NULL, new_signal(1)));
}

static void copy(void) { copy_from(host_memory()); }

static void withdrawn_host_memory(void) {
    void *memory = host_memory(), *pinned;
    HSA(hsa_amd_memory_lock(memory, BYTES, &gpus[GPU], 1, &pinned));
    REQUIRE(mprotect(memory, BYTES, PROT_NONE) == 0);
    copy_from(pinned);
}

/* The runtime always maps its rings, so this queue is made behind its back. */
static void ring(void) {
    uint64_t *indices = allocate(cpu, gpus[GPU], 4096);
    indices[0] = 1;
    struct create_queue request = {.ring = (uint64_t)expect_fault_in(host_memory()),
                                   .write_pointer = (uint64_t)&indices[0],
                                   .read_pointer = (uint64_t)&indices[8],
                                   .ring_bytes = 4096,
                                   .gpu_id = gpu_id(GPU),
                                   .type = QUEUE_TYPE_AQL,
                                   .percentage = 100};
    REQUIRE(ioctl(open_kfd(), CREATE_QUEUE, &request) == 0);
}

static void unhandled(void) {
    packet.kernarg_address = host_memory();
    submit(queue, DISPATCH, &packet);
}

int main(int argc, char **argv) {
    static const struct test_case cases[] = {
        CASE(completion_signal),     CASE(barrier_signal), CASE(kernarg),   CASE(other_gpus_kernarg), CASE(code), CASE(copy),
        CASE(withdrawn_host_memory), CASE(ring),           CASE(unhandled),
    };
    REQUIRE(argc == 3);
    code_object = argv[2];
    start_runtime();
    queue = new_queue(GPU);
    packet = packet_for(load_kernel(GPU, "quick.kd"), new_signal(1));
    run_case(cases, COUNT(cases), argv[1]);
    for (;;) pause();
}
