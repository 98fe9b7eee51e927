// Finds the target's waves, brings them to a known place, and reaches their registers.
#pragma once

#include <stddef.h>

#include "lifecycle.h"

#define NO_LANE AMD_DBGAPI_LANE_NONE
#define SHARED(member) (shared + offsetof(struct shared, member))
typedef amd_dbgapi_wave_id_t wave_t;

// The addresses of the target's `struct shared`, of the kernel that runs, and of the stretch in `probe`.
static uint64_t shared, entry, stretch;
// In the order of their workgroups, and of their places there.
static wave_t waves[PROBE_WAVES];

static void read_global(uint64_t address, size_t size, void *value) {
    MUST(read_memory, process, AMD_DBGAPI_WAVE_NONE, NO_LANE, AMD_DBGAPI_ADDRESS_SPACE_GLOBAL, address, &size,
         value);
}

static uint32_t swap_word(uint64_t address, uint32_t value) {
    uint32_t old;
    read_global(address, sizeof old, &old);
    MUST(write_memory, process, AMD_DBGAPI_WAVE_NONE, NO_LANE, AMD_DBGAPI_ADDRESS_SPACE_GLOBAL, address,
         &(uint64_t){sizeof value}, &value);
    return old;
}

static uint32_t plant_breakpoint(uint64_t address) {
    return swap_word(address,
                     *ASK(uint32_t *, architecture, architecture, ARCHITECTURE_INFO_BREAKPOINT_INSTRUCTION));
}

static uint64_t find_word(uint64_t from, uint32_t wanted) {
    for (uint32_t found;; from += sizeof found) {
        read_global(from, sizeof found, &found);
        if (found == wanted) return from;
    }
}

static uint64_t get(wave_t wave, const char *name) {
    uint64_t value = 0, size = ASK(uint64_t, register, register_named(name), REGISTER_INFO_SIZE);
    MUST(read_register, wave, register_named(name), 0, size, &value);
    return value;
}

static uint32_t get_lane(wave_t wave, const char *name, int lane) {
    uint32_t value;
    MUST(read_register, wave, register_named(name), sizeof value * lane, sizeof value, &value);
    return value;
}

static void put(wave_t wave, const char *name, uint64_t value) {
    MUST(write_register, wave, register_named(name), 0,
         ASK(uint64_t, register, register_named(name), REGISTER_INFO_SIZE), &value);
}

static void resume(wave_t wave) {
    MUST(wave_resume, wave, AMD_DBGAPI_RESUME_MODE_NORMAL, AMD_DBGAPI_EXCEPTION_NONE);
}

static void await_stops(int count) {
    WAIT_UNTIL(stops >= count);
    if (stops > count) fail("%d stops instead of %d", stops, count);
    stops = 0;
}

static void step(wave_t wave) {
    MUST(wave_resume, wave, AMD_DBGAPI_RESUME_MODE_SINGLE_STEP, AMD_DBGAPI_EXCEPTION_NONE);
    await_stops(1);
}

static void show_stop(const char *label, wave_t wave) {
    printf("%s: reasons %#x at %+" PRId64 "\n", label, ASK(int, wave, wave, WAVE_INFO_STOP_REASON),
           ASK(uint64_t, wave, wave, WAVE_INFO_PC) - (stretch ? stretch : entry));
}

static void begin(void) {
    shows_events = 0;
    start();
    attach();
    shared = command(START_HIP);
}

static void find_waves(size_t count) {
    struct list all;
    WAIT_UNTIL((all = list_of("process_wave", process.handle)).count == count);
    for (size_t i = 0; i < count; i++) {
        wave_t wave = {all.ids[i]};
        uint32_t group[3];
        MUST(wave_get_info, wave, AMD_DBGAPI_WAVE_INFO_WORKGROUP_COORD, sizeof group, group);
        waves[group[0] * (PROBE_WAVES / PROBE_GROUPS) +
              ASK(uint32_t, wave, wave, WAVE_INFO_WAVE_NUMBER_IN_WORKGROUP)] = wave;
    }
    entry = ASK(uint64_t, dispatch, ASK(amd_dbgapi_dispatch_id_t, wave, waves[0], WAVE_INFO_DISPATCH),
                DISPATCH_INFO_KERNEL_CODE_ENTRY_ADDRESS);
}

// Brings all of `probe`'s waves to a breakpoint at the start of its stretch, and returns what that replaced.
static uint32_t break_in_probe(void) {
    begin();
    command(LAUNCH_PROBE);
    find_waves(PROBE_WAVES);
    stretch = find_word(entry, 0xbf80000d) + 4;
    uint32_t replaced = plant_breakpoint(stretch);
    // Suspending the queue makes its waves see the new code.
    list_of("process_wave", process.handle);
    command(OPEN_GATE);
    await_stops(PROBE_WAVES);
    for (int i = 0; i < PROBE_WAVES; i++) {
        show_stop("breakpoint", waves[i]);
        put(waves[i], "pc", stretch);
    }
    return replaced;
}

static void break_in_probe_once(void) {
    uint32_t replaced = break_in_probe();
    swap_word(stretch, replaced);
}

static void show_sum(void) { printf("sum %" PRIu64 "\n", command(FINISH)); }

static void resume_from(int first) {
    for (int i = first; i < PROBE_WAVES; i++) resume(waves[i]);
    show_sum();
}
