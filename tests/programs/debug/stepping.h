// Scenarios about stopping and stepping waves.
#pragma once

#include "waves.h"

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
    MUST(queue_packet_list, ASK(amd_dbgapi_queue_id_t, wave, wave, WAVE_INFO_QUEUE), &read_id, &write_id, &size,
         (void **)&packets);
    printf("packets %" PRIu64 " to %" PRIu64 ", %zu bytes, the first with %u work-items in a group\n", read_id,
           write_id, size, packets[2]);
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
    printf("  s40=%#" PRIx64 " scc=%" PRIu64 " s42=%d s44=%d v21[1]=%#x\n", get(wave, "s40"),
           get(wave, "status") & 1, got ? (int)(got - stretch) : 0, link ? (int)(link - stretch) : 0,
           get_lane(wave, "v21", 1));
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
