// Scenarios about waves: stopping, stepping, registers, memory, watchpoints and faults.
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

static void read_global(uint64_t address, size_t size, void *value) { MUST(read_memory, process, AMD_DBGAPI_WAVE_NONE, NO_LANE, AMD_DBGAPI_ADDRESS_SPACE_GLOBAL, address, &size, value); }

static uint32_t swap_word(uint64_t address, uint32_t value) {
    uint32_t old;
    read_global(address, sizeof old, &old);
    MUST(write_memory, process, AMD_DBGAPI_WAVE_NONE, NO_LANE, AMD_DBGAPI_ADDRESS_SPACE_GLOBAL, address, &(uint64_t){sizeof value}, &value);
    return old;
}

static uint32_t plant_breakpoint(uint64_t address) { return swap_word(address, *ASK(uint32_t *, architecture, architecture, ARCHITECTURE_INFO_BREAKPOINT_INSTRUCTION)); }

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

static void put(wave_t wave, const char *name, uint64_t value) { MUST(write_register, wave, register_named(name), 0, ASK(uint64_t, register, register_named(name), REGISTER_INFO_SIZE), &value); }

static void resume(wave_t wave) { MUST(wave_resume, wave, AMD_DBGAPI_RESUME_MODE_NORMAL, AMD_DBGAPI_EXCEPTION_NONE); }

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
    printf("%s: reasons %#x at %+" PRId64 "\n", label, ASK(int, wave, wave, WAVE_INFO_STOP_REASON), ASK(uint64_t, wave, wave, WAVE_INFO_PC) - (stretch ? stretch : entry));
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
        waves[group[0] * (PROBE_WAVES / PROBE_GROUPS) + ASK(uint32_t, wave, wave, WAVE_INFO_WAVE_NUMBER_IN_WORKGROUP)] = wave;
    }
    entry = ASK(uint64_t, dispatch, ASK(amd_dbgapi_dispatch_id_t, wave, waves[0], WAVE_INFO_DISPATCH), DISPATCH_INFO_KERNEL_CODE_ENTRY_ADDRESS);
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

static void stop_and_resume(void) {
    begin();
    command(LAUNCH_PROBE);
    find_waves(PROBE_WAVES);
    show_changes("running");
    wave_t wave = waves[3];
    uint64_t value, read_id, write_id;
    size_t size;
    uint16_t *packets;
    describe("wave", wave.handle, "44-nnnnPAn8w48", 1);
    describe("workgroup", ASK(uint64_t, wave, wave, WAVE_INFO_WORKGROUP), "nnnPAw", 1);
    describe("dispatch", ASK(uint64_t, wave, wave, WAVE_INFO_DISPATCH), "nnPA84444hw88nnnn", 1);
    MUST(queue_packet_list, ASK(amd_dbgapi_queue_id_t, wave, wave, WAVE_INFO_QUEUE), &read_id, &write_id, &size, (void **)&packets);
    printf("packets %" PRIu64 " to %" PRIu64 ", %zu bytes, the first with %u work-items in a group\n", read_id, write_id, size, packets[2]);
    SHOW("running", wave_resume, wave, 0, 0);
    SHOW("running", read_register, wave, register_named("pc"), 0, 8, &value);
    SHOW("running", read_memory, process, wave, 0, space(LOCAL), 0, &(uint64_t){4}, &value);
    SHOW("running", displaced_stepping_start, wave, &value, (void *)&value);
    SHOW("once", wave_stop, wave);
    SHOW("twice", wave_stop, wave);
    describe("wave", wave.handle, "44", 0);
    amd_dbgapi_event_id_t event;
    printf("event %d", next_event(&event));
    printf(" is of %s wave\n", ASK(uint64_t, event, event, EVENT_INFO_WAVE) == wave.handle ? "that" : "another");
    describe("wave", wave.handle, "44-nnnnPAn8w48", 0);
    SHOW("stopped", wave_stop, wave);
    SHOW("unprocessed", wave_resume, wave, 0, 0);
    MUST(event_processed, event);
    SHOW("bad mode", wave_resume, wave, 2, 0);
    SHOW("bad exception", wave_resume, wave, 0, AMD_DBGAPI_EXCEPTION_PACKET_UNSUPPORTED);
    resume(wave);
    describe("wave", wave.handle, "44", 0);
    command(OPEN_GATE);
    show_sum();
    SHOW("ended", wave_stop, wave);
    WAIT_UNTIL(list_of("process_dispatch", process.handle).count == 0);
    show_changes("finished");
    finish();
}

static void show_stretch_registers(wave_t wave) {
    uint64_t got = get(wave, "s42"), link = get(wave, "s44");
    printf("  s40=%#" PRIx64 " scc=%" PRIu64 " s42=%d s44=%d v21[1]=%#x\n", get(wave, "s40"), get(wave, "status") & 1, got ? (int)(got - stretch) : 0, link ? (int)(link - stretch) : 0, get_lane(wave, "v21", 1));
}

enum { STRETCH_STEPS = 9 };

static void single_steps(void) {
    break_in_probe_once();
    for (int i = 0; i < STRETCH_STEPS; i++) {
        step(waves[0]);
        show_stop("step", waves[0]);
        show_stretch_registers(waves[0]);
    }
    int steps = 0;
    for (; !terminations; steps++, stops = 0) {
        MUST(wave_resume, waves[0], AMD_DBGAPI_RESUME_MODE_SINGLE_STEP, 0);
        WAIT_UNTIL(stops || terminations);
    }
    printf("ended after %d more steps\n", steps);
    describe("wave", waves[0].handle, "4", 0);
    printf("%zu waves are left\n", list_of("process_wave", process.handle).count);

    // A step that is cancelled before the GPU has run.
    MUST(process_set_progress, process, AMD_DBGAPI_PROGRESS_NO_FORWARD);
    MUST(wave_resume, waves[1], AMD_DBGAPI_RESUME_MODE_SINGLE_STEP, 0);
    describe("wave", waves[1].handle, "4", 0);
    SHOW("stepping", wave_stop, waves[1]);
    handle_events();
    printf("%d stops, %d terminations\n", stops, terminations);
    show_stop("cancelled", waves[1]);
    MUST(process_set_progress, process, AMD_DBGAPI_PROGRESS_NORMAL);
    resume_from(1);
    finish();
}

static void displaced_steps(void) {
    uint32_t first = break_in_probe();
    amd_dbgapi_displaced_stepping_id_t one, other;
    uint64_t value = 0;
    MUST(displaced_stepping_start, waves[0], &first, &one);
    MUST(displaced_stepping_start, waves[1], &first, &other);
    printf("two waves %s a displaced step\n", one.handle == other.handle ? "share" : "don't share");
    describe("displaced_stepping", one.handle, "P", 1);
    SHOW("twice", displaced_stepping_start, waves[0], &first, &other);
    SHOW("not stepping", wave_resume, waves[0], 0, 0);
    SHOW("displaced", write_register, waves[0], register_named("s40"), 0, 4, &value);
    SHOW("of another wave", displaced_stepping_complete, waves[2], one);
    SHOW("untaken", displaced_stepping_complete, waves[0], one);
    SHOW("untaken", displaced_stepping_complete, waves[1], one);
    SHOW("twice", displaced_stepping_complete, waves[1], one);
    show_stop("untaken", waves[0]);
    SHOW("illegal", displaced_stepping_start, waves[0], &(uint32_t){0xffffffff}, &one);
    swap_word(stretch, first);

    for (int i = 0; i < STRETCH_STEPS; i++) {
        uint64_t pc = get(waves[0], "pc");
        uint32_t replaced = plant_breakpoint(pc);
        MUST(displaced_stepping_start, waves[0], &replaced, &one);
        step(waves[0]);
        MUST(displaced_stepping_complete, waves[0], one);
        swap_word(pc, replaced);
        show_stop("displaced step", waves[0]);
        show_stretch_registers(waves[0]);
    }
    uint64_t end = find_word(stretch, 0xbf810000);
    uint32_t replaced = plant_breakpoint(end);
    resume(waves[0]);
    await_stops(1);
    put(waves[0], "pc", end);
    MUST(displaced_stepping_start, waves[0], &replaced, &one);
    MUST(wave_resume, waves[0], AMD_DBGAPI_RESUME_MODE_SINGLE_STEP, 0);
    WAIT_UNTIL(terminations);
    describe("displaced_stepping", one.handle, "P", 0);
    swap_word(end, replaced);

    // Detaching cancels a displaced step, and resumes every wave.
    MUST(displaced_stepping_start, waves[1], &first, &one);
    detach();
    show_sum();
    finish();
}

static void registers(void) {
    break_in_probe_once();
    wave_t wave = waves[1];
    struct list own = list_of("wave_register", wave.handle);
    printf("registers:");
    for (size_t i = 0; i < own.count; i++) printf(" %s", register_name((amd_dbgapi_register_id_t){own.ids[i]}));
    static const char *const fixed[] = {"s40", "m0", "vcc", "exec", "status", "mode", "trapsts", "xnack_mask", "ttmp8"};
    putchar('\n');
    for (size_t i = 0; i < COUNT(fixed); i++) printf("%s=%#" PRIx64 "\n", fixed[i], get(waves[3], fixed[i]));
    printf("v21[0]=%u v21[63]=%u a1[5]=%u\n", get_lane(wave, "v21", 0), get_lane(wave, "v21", 63), get_lane(wave, "a1", 5));

    uint64_t value = 0;
    amd_dbgapi_register_exists_t exists;
    for (const char *const *name = (const char *const[]){"v21", "v255", "a1", "a200", "s101", NULL}; *name; name++) {
        MUST(wave_register_exists, wave, register_named(*name), &exists);
        printf("%s exists %d, read %s", *name, exists, word(CALL(read_register, wave, register_named(*name), 0, 4, &value)));
        printf(", prefetch %s\n", word(CALL(prefetch_register, wave, register_named(*name), 1)));
    }
    SHOW("absent", write_register, wave, register_named("v255"), 0, 4, &value);
    SHOW("nothing", read_register, wave, register_named("s40"), 0, 0, &value);
    SHOW("null", read_register, wave, register_named("s40"), 0, 4, NULL);
    SHOW("too far", read_register, wave, register_named("s40"), 2, 4, &value);
    SHOW("unknown", read_register, wave, (amd_dbgapi_register_id_t)NO_SUCH_ID, 0, 4, &value);

    put(wave, "pc", stretch + 3);
    show_stop("low bits are read-only", wave);
    put(wave, "exec", 0);
    printf("execz %" PRIu64 "\n", get(wave, "status") >> 9 & 1);
    put(wave, "exec", -1ull);
    // Wave 1 adds 1 more in each lane, wave 2 adds 9 in one lane, and wave 3 skips its addition.
    put(wave, "s40", 1001);
    MUST(write_register, waves[2], register_named("v21"), 4 * 63, 4, &(uint32_t){191 + 9});
    put(waves[3], "vcc", 0);
    printf("vccz %" PRIu64 "\n", get(waves[3], "status") >> 10 & 1);
    resume_from(0);
    finish();
}

static void show_read(wave_t wave, uint32_t lane, int which, uint64_t address, uint64_t size) {
    uint32_t words[4] = {0};
    status_t status = CALL(read_memory, process, wave, lane, space(which), address, &size, words);
    printf("read %s lane %d: %s, %" PRIu64 " bytes: %u %u %u %u\n", space_names[which], lane, word(status), size, words[0], words[1], words[2], words[3]);
}

static void memory(void) {
    break_in_probe_once();
    wave_t wave = waves[2], none = AMD_DBGAPI_WAVE_NONE;
    uint64_t own = get_lane(wave, "v20", 0), scratch, adjacent, converted;
    show_read(none, NO_LANE, GLOBAL, SHARED(gate), 4);
    show_read(none, NO_LANE, GENERIC, SHARED(gate), 4);
    show_read(none, NO_LANE, GLOBAL, 8, 4);
    show_read(none, 0, GLOBAL, SHARED(gate), 4);
    show_read(none, NO_LANE, LOCAL, 0, 4);
    show_read(wave, NO_LANE, LOCAL, 0, 16);
    show_read(waves[1], NO_LANE, GENERIC, 1ull << 48 | 8, 8);
    show_read(wave, NO_LANE, LOCAL, 504, 16);
    show_read(wave, NO_LANE, LOCAL, 512, 4);
    show_read(wave, 3, PRIVATE_LANE, own, 16);
    show_read(wave, 63, GENERIC, 2ull << 48 | (own + 4), 8);
    show_read(wave, NO_LANE, PRIVATE_WAVE, own * 64, 16);
    show_read(wave, NO_LANE, PRIVATE_LANE, own, 4);
    show_read(wave, 64, PRIVATE_LANE, own, 4);
    show_read(wave, 0, PRIVATE_LANE, 1 << 24, 4);

    // Global addresses are printed as offsets into the wave's scratch memory.
    MUST(convert_address_space, wave, NO_LANE, space(PRIVATE_WAVE), 0, space(GLOBAL), &scratch, &adjacent);
    const struct { int space; uint64_t address; } sources[] = {
        {GLOBAL, scratch + 256 + 13}, {GLOBAL, scratch + 256}, {GLOBAL, 0}, {LOCAL, 8}, {LOCAL, 0xffffffff}, {PRIVATE_LANE, 5},
        {PRIVATE_LANE, 0xffffffff}, {PRIVATE_WAVE, 256 + 13}, {PRIVATE_WAVE, 1 << 30}, {GENERIC, 0},
        {GENERIC, 1ull << 48 | 8}, {GENERIC, 2ull << 48 | 5}};
    struct list classes = list_of("architecture_address_class", architecture.handle);
    for (size_t i = 0; i < COUNT(sources); i++) {
        amd_dbgapi_address_space_id_t from = space(sources[i].space);
        printf("address %zu in %s:", i, space_names[sources[i].space]);
        for (int to = GLOBAL; to <= GENERIC; to++) {
            status_t status = CALL(convert_address_space, wave, 3, from, sources[i].address, space(to), &converted, &adjacent);
            if (status != OK) printf(" %d", status);
            else if (converted - scratch < 1 << 20) printf(" scratch+%" PRIu64 "/%" PRIu64, converted - scratch, adjacent == -converted ? 0 : adjacent);
            else printf(" %#" PRIx64 "/%#" PRIx64, converted, adjacent);
        }
        printf(", in classes ");
        for (size_t j = 0; j < classes.count; j++) {
            amd_dbgapi_address_class_state_t state;
            MUST(address_is_in_address_class, wave, 3, from, sources[i].address, (amd_dbgapi_address_class_id_t){classes.ids[j]}, &state);
            printf("%d", state);
        }
        putchar('\n');
    }
    // Work-item 128 wrote 385 to the first, and work-item 131 wrote 13101 to the second.
    MUST(write_memory, process, wave, NO_LANE, space(LOCAL), 0, &(uint64_t){4}, &(uint32_t){385 + 1000});
    MUST(write_memory, process, wave, 3, space(PRIVATE_LANE), own + 4, &(uint64_t){4}, &(uint32_t){13101 + 20});
    resume_from(0);
    finish();
}

static void watchpoints(void) {
    begin();
    MUST(set_memory_precision, process, AMD_DBGAPI_MEMORY_PRECISION_PRECISE);
    command(LAUNCH_TOUCH);
    find_waves(1);
    amd_dbgapi_watchpoint_id_t set[4], extra;
    SHOW("empty", set_watchpoint, process, shared, 0, AMD_DBGAPI_WATCHPOINT_KIND_ALL, &extra);
    SHOW("bad kind", set_watchpoint, process, shared, 4, 0, &extra);
    static const uint64_t ranges[][2] = {{0x1001, 1}, {0x103c, 8}, {0x1000, 0x1000}, {0xfff, 2}, {0x1000, 1ull << 40}};
    for (size_t i = 0; i < COUNT(ranges); i++) {
        MUST(set_watchpoint, process, ranges[i][0], ranges[i][1], AMD_DBGAPI_WATCHPOINT_KIND_RMW, &extra);
        describe("watchpoint", extra.handle, "P88", i == 0);
        MUST(remove_watchpoint, extra);
    }
    SHOW("twice", remove_watchpoint, extra);
    for (int i = 0; i < 4; i++) MUST(set_watchpoint, process, SHARED(cells[i]), 4, AMD_DBGAPI_WATCHPOINT_KIND_LOAD + i, &set[i]);
    SHOW("fifth", set_watchpoint, process, shared, 4, AMD_DBGAPI_WATCHPOINT_KIND_ALL, &extra);
    // The first wave began before the watchpoints, the second after.
    for (int launch = 0; launch < 2; launch++) {
        if (launch) command(LAUNCH_TOUCH), find_waves(1);
        command(OPEN_GATE);
        for (int i = 0; i < 3; i++) {
            await_stops(1);
            amd_dbgapi_watchpoint_list_t hit = ASK(amd_dbgapi_watchpoint_list_t, wave, waves[0], WAVE_INFO_WATCHPOINTS);
            printf("%zu hit, %s; ", hit.count, hit.count && hit.watchpoint_ids[0].handle == set[i].handle ? "the right one" : "another");
            show_stop("watchpoint", waves[0]);
            resume(waves[0]);
        }
        show_sum();
    }
    command(LAUNCH_TOUCH);
    find_waves(1);
    detach();
    command(OPEN_GATE);
    show_sum();
    finish();
}

static void wave_creation(void) {
    begin();
    MUST(process_set_wave_creation, process, AMD_DBGAPI_WAVE_CREATION_STOP);
    for (int leaves = 0; leaves < 2; leaves++) {
        command(LAUNCH_PROBE);
        command(OPEN_GATE);
        tell(FINISH);
        usleep(200 * 1000);
        printf("%zu waves, and the kernel %s\n", list_of("process_wave", process.handle).count, has_answer() ? "ran" : "waits");
        if (leaves) detach();
        else MUST(process_set_wave_creation, process, AMD_DBGAPI_WAVE_CREATION_NORMAL);
        printf("sum %" PRIu64 ", %d stops\n", await_answer(), stops);
        if (!leaves) MUST(process_set_wave_creation, process, AMD_DBGAPI_WAVE_CREATION_STOP);
    }
    finish();
}

static void progress(void) {
    begin();
    command(LAUNCH_PROBE);
    find_waves(PROBE_WAVES);
    SHOW("with progress", process_freeze, process);
    MUST(process_set_progress, AMD_DBGAPI_PROCESS_NONE, AMD_DBGAPI_PROGRESS_NO_FORWARD);
    list_of("process_wave", process.handle);
    command(OPEN_GATE);
    tell(FINISH);
    usleep(200 * 1000);
    printf("%zu waves, and the kernel %s\n", list_of("process_wave", process.handle).count, has_answer() ? "ran" : "waits");
    MUST(process_set_wave_creation, process, AMD_DBGAPI_WAVE_CREATION_STOP);
    SHOW("thawed", process_unfreeze, process);
    SHOW("once", process_freeze, process);
    SHOW("twice", process_freeze, process);
    SHOW("frozen", process_set_progress, process, AMD_DBGAPI_PROGRESS_NORMAL);
    SHOW("frozen", wave_stop, waves[0]);
    SHOW("frozen", write_memory, process, AMD_DBGAPI_WAVE_NONE, NO_LANE, space(GLOBAL), shared, &(uint64_t){1}, "");
    SHOW("frozen", process_unfreeze, process);
    MUST(process_set_wave_creation, process, AMD_DBGAPI_WAVE_CREATION_NORMAL);
    MUST(process_set_progress, process, AMD_DBGAPI_PROGRESS_NORMAL);
    printf("sum %" PRIu64 "\n", await_answer());
    finish();
}

static void run_into(enum trap_kind kind) {
    MUST(set_memory_precision, process, AMD_DBGAPI_MEMORY_PRECISION_PRECISE);
    swap_word(SHARED(trap_kind), kind);
    command(LAUNCH_TRAP);
    find_waves(1);
    command(OPEN_GATE);
    await_stops(1);
    show_stop("trap", waves[0]);
}

static void traps(void) {
    begin();
    for (int kind = DEBUG_TRAP; kind <= OTHER_TRAP; kind++) {
        run_into(kind);
        resume(waves[0]);
        show_sum();
    }
    // A faulted wave stays halted when the debugger leaves, and the next one finds it.
    run_into(ASSERT_TRAP);
    detach();
    attach();
    await_stops(1);
    show_stop("found", (wave_t){list_of("process_wave", process.handle).ids[0]});
    kill(target.pid, SIGKILL);
    show_end();
}

static void fault(enum trap_kind kind, amd_dbgapi_exceptions_t exception) {
    begin();
    run_into(kind);
    printf("the target %s\n", command(COUNT_WRONG) == 0 ? "still answers" : "is confused");
    tell(FINISH);
    MUST(wave_resume, waves[0], AMD_DBGAPI_RESUME_MODE_NORMAL, exception);
    await_end();
    printf("the target %s\n", target.status ? "failed" : "succeeded");
}

static void memory_fault(void) { fault(BAD_ADDRESS, AMD_DBGAPI_EXCEPTION_WAVE_MEMORY_VIOLATION); }

static void illegal_instruction(void) { fault(ILLEGAL_INSTRUCTION, AMD_DBGAPI_EXCEPTION_WAVE_ILLEGAL_INSTRUCTION); }

static void attach_to_waves(void) {
    start();
    shared = command(START_HIP);
    command(LAUNCH_PROBE);
    struct list all;
    // Only waves that began before the debugger came will do.
    for (time_t since = time(NULL);; detach()) {
        usleep(200 * 1000);
        attach();
        if ((all = list_of("process_wave", process.handle)).count == PROBE_WAVES) break;
        if (time(NULL) > since + PATIENCE_SECONDS) fail("the waves never began");
    }
    handle_events();
    for (size_t i = 0; i < all.count; i++) MUST(wave_stop, (wave_t){all.ids[i]});
    await_stops(PROBE_WAVES);
    describe("wave", all.ids[0], "44-n-nnPAn8--8", 0);
    detach();
    command(OPEN_GATE);
    show_sum();
    finish();
}

static void exit_while_stopped(void) {
    break_in_probe_once();
    MUST(process_set_progress, process, AMD_DBGAPI_PROGRESS_NO_FORWARD);
    MUST(wave_resume, waves[1], AMD_DBGAPI_RESUME_MODE_SINGLE_STEP, 0);
    kill(target.pid, SIGKILL);
    show_end();
    SHOW("exited", process_set_progress, process, AMD_DBGAPI_PROGRESS_NORMAL);
    SHOW("exited", wave_resume, waves[0], 0, 0);
    SHOW("exited", process_set_wave_creation, process, AMD_DBGAPI_WAVE_CREATION_STOP);
    SHOW("exited", set_memory_precision, process, AMD_DBGAPI_MEMORY_PRECISION_PRECISE);
    for (size_t i = 0; i < COUNT(process_lists); i++)
        printf("%s%s: %zu\n", strstr(process_lists[i], "code") ? "own " : "", process_lists[i], list_of(process_lists[i], process.handle).count);
    handle_events();
    printf("%d terminations\n", terminations);
    printf("own ");
    show_read(AMD_DBGAPI_WAVE_NONE, NO_LANE, GLOBAL, shared, 4);
    describe("process", process.handle, "f----f", 0);
    detach();
    attach();
    printf("attached again: %zu agents\n", list_of("process_agent", process.handle).count);
    detach();
}
