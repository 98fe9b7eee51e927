/* Copies, allocations and scratch events. Each notes what a tool should be told of it. */
#include "pools.h"

#include "calls.h"

enum { BYTES = 1 << 20 };

struct place {
    const char *owner;
    hsa_agent_t agent;
    char *memory;
};

static struct place place(const char *owner, hsa_agent_t agent) { return (struct place){owner, agent, shared_memory(agent, BYTES)}; }

static void note_copy(const char *direction, struct place from, struct place to, size_t bytes) {
    note("copied op=MEMORY_COPY_%s from=%s to=%s source=%lu destination=%lu bytes=%zu seen=%lu", direction, from.owner,
         to.owner, (uintptr_t)from.memory, (uintptr_t)to.memory, bytes, now_ns());
}

/* Every copy has a size of its own, and all share one signal, as HIP's do. */
static void copy(const char *direction, struct place from, struct place to, size_t bytes, hsa_signal_t done) {
    hsa_signal_store_relaxed(done, 1);
    HSA(hsa_amd_memory_async_copy(to.memory, to.agent, from.memory, from.agent, bytes, 0, NULL, done));
    wait_for(done, 0);
    note_copy(direction, from, to, bytes);
}

static void copies(void) {
    struct place host = place("cpu0", cpu), back = place("cpu0", cpu), other = place("cpu0", cpu);
    struct place first = place("gpu0", gpus[0].agent), second = place("gpu1", gpus[1].agent);
    hsa_signal_t done = new_signal(1);
    memset(host.memory, 'w', BYTES);
    note("begin");
    copy("HOST_TO_DEVICE", host, first, 900000, done);
    copy("DEVICE_TO_DEVICE", first, second, 800000, done);
    copy("DEVICE_TO_HOST", second, back, 700000, done);
    copy("HOST_TO_HOST", back, other, 600000, done);
    REQUIRE(!memcmp(other.memory, host.memory, 600000));

    hsa_pitched_ptr_t from = {host.memory, 4096, 4096 * 16}, to = {second.memory, 4096, 4096 * 16};
    hsa_dim3_t origin = {0, 0, 0}, range = {4096, 16, 2};
    hsa_signal_store_relaxed(done, 1);
    HSA(hsa_amd_memory_async_copy_rect(&to, &origin, &from, &origin, &range, second.agent, hsaHostToDevice, 0, NULL, done));
    wait_for(done, 0);
    note_copy("HOST_TO_DEVICE", host, second, 4096 * 16 * 2);

    /* The runtime refuses this one, so it is no copy. */
    REQUIRE(hsa_amd_memory_async_copy(NULL, first.agent, host.memory, cpu, 5, 0, NULL, done) != HSA_STATUS_SUCCESS);
}

static void timed_copies(void) {
    struct place host = place("cpu0", cpu), device = place("gpu0", gpus[0].agent);
    hsa_signal_t done = new_signal(1);
    uint64_t ticks_per_second;
    HSA(hsa_system_get_info(HSA_SYSTEM_INFO_TIMESTAMP_FREQUENCY, &ticks_per_second));
    HSA(hsa_amd_profiling_async_copy_enable(true));
    for (size_t i = 0; i < 3; i++) {
        hsa_amd_profiling_async_copy_time_t time;
        copy("HOST_TO_DEVICE", host, device, BYTES - 4096 * i, done);
        HSA(hsa_amd_profiling_get_async_copy_time(done, &time));
        REQUIRE(time.start > 0 && time.end >= time.start);
        note("timed ns=%lu", (time.end - time.start) * 1000000000 / ticks_per_second);
    }
    /* The program is done with timing, but the tool is not. */
    HSA(hsa_amd_profiling_async_copy_enable(false));
    copy("DEVICE_TO_HOST", device, host, BYTES / 2, done);
}

static void note_allocation(const char *action, const char *owner, void *memory, size_t bytes) {
    note("allocated op=MEMORY_ALLOCATION_%s owner=%s address=%lu bytes=%zu", action, owner, (uintptr_t)memory, bytes);
}

static hsa_status_t pick_region(hsa_region_t region, void *picked) {
    bool allocates;
    HSA(hsa_region_get_info(region, HSA_REGION_INFO_RUNTIME_ALLOC_ALLOWED, &allocates));
    *(hsa_region_t *)picked = region;
    return allocates ? HSA_STATUS_INFO_BREAK : HSA_STATUS_SUCCESS;
}

/* The headers of ROCm 5.2 lack these functions. */
static void virtual_memory(hsa_amd_memory_pool_t pool) {
    enum { PINNED = 1 };
    hsa_status_t (*create)(hsa_amd_memory_pool_t, size_t, int, uint64_t, void **) = dlsym(RTLD_DEFAULT, "hsa_amd_vmem_handle_create");
    hsa_status_t (*release)(void *) = dlsym(RTLD_DEFAULT, "hsa_amd_vmem_handle_release");
    void *handle = NULL;
    if (!create) return;
    /* Not every driver can do this. Where it fails, the allocation and the release have the address 0. */
    CALL(create, pool, 2 * BYTES, PINNED, 0, &handle);
    note_allocation("VMEM_ALLOCATE", "gpu0", handle, 2 * BYTES);
    CALL(release, handle);
    note_allocation("VMEM_FREE", "", handle, 0);
}

static void allocations(void) {
    hsa_amd_memory_pool_t host = pool_of(cpu), first = pool_of(gpus[0].agent), second = pool_of(gpus[1].agent);
    hsa_region_t region;
    void *memory[3];
    REQUIRE(hsa_agent_iterate_regions(cpu, pick_region, &region) == HSA_STATUS_INFO_BREAK);
    note("begin");
    HSA(hsa_amd_memory_pool_allocate(host, 5000, 0, &memory[0]));
    note_allocation("ALLOCATE", "cpu0", memory[0], 5000);
    HSA(hsa_amd_memory_pool_allocate(second, BYTES, 0, &memory[1]));
    note_allocation("ALLOCATE", "gpu1", memory[1], BYTES);
    HSA(hsa_memory_allocate(region, 7000, &memory[2]));
    note_allocation("ALLOCATE", "cpu0", memory[2], 7000);
    for (int i = 0; i < 3; i++) {
        HSA(i < 2 ? hsa_amd_memory_pool_free(memory[i]) : hsa_memory_free(memory[i]));
        note_allocation("FREE", "", memory[i], 0);
    }
    virtual_memory(first);
    note("end");
}

/* Makes the calls into the runtime's own tools table that the runtime makes as it gives a queue scratch
 * memory and takes it back. ROCr 5.2 has no such table. */
static void scratch(void) {
    enum { EVENTS = 6, USE_ONCE = 1 };
    struct event { uint32_t kind; const hsa_queue_t *queue; uint32_t flags; uint64_t dispatch, bytes, slots; };
    struct tools { uint32_t version[4]; hsa_status_t (*notify[EVENTS])(const struct event *); };
    struct table { uint32_t major, size, more[2]; void *others[4]; struct tools *tools; } *table = ask_logger("logger_hsa_table", 0);
    struct queue queue = new_queue(1, 64);
    launch(queue, PLAIN, NO_SIGNAL);
    synchronise(queue);
    if (!table || table->size < sizeof *table) return;
    for (uint32_t i = 0; i < EVENTS; i++) {
        REQUIRE(table->tools->notify[i]);
        HSA(table->tools->notify[i](&(struct event){i + 1, queue.hsa, i < 2 ? USE_ONCE : 0, 9, 65536, 32}));
    }
}

MAIN(SCENARIO(copies), SCENARIO(timed_copies), SCENARIO(allocations), SCENARIO(scratch))
