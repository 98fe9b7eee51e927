// Scenarios about what holds waves up: watchpoints, settings, traps and faults.
#pragma once

#include "state.h"

static void watchpoints(void) {
    begin();
    MUST(set_memory_precision, process, AMD_DBGAPI_MEMORY_PRECISION_PRECISE);
    command(LAUNCH_TOUCH);
    find_waves(1);
    amd_dbgapi_watchpoint_id_t set[4], extra;
    SHOW("empty", set_watchpoint, process, shared, 0, AMD_DBGAPI_WATCHPOINT_KIND_ALL, &extra);
    SHOW("bad kind", set_watchpoint, process, shared, 4, 0, &extra);
    static const uint64_t ranges[][2] = {
        {0x1001, 1}, {0x103c, 8}, {0x1000, 0x1000}, {0xfff, 2}, {0x1000, 1ull << 40}};
    for (size_t i = 0; i < COUNT(ranges); i++) {
        MUST(set_watchpoint, process, ranges[i][0], ranges[i][1], AMD_DBGAPI_WATCHPOINT_KIND_RMW, &extra);
        describe("watchpoint", extra.handle, "P88", i == 0);
        MUST(remove_watchpoint, extra);
    }
    SHOW("twice", remove_watchpoint, extra);
    for (int i = 0; i < 4; i++)
        MUST(set_watchpoint, process, SHARED(cells[i]), 4, AMD_DBGAPI_WATCHPOINT_KIND_LOAD + i, &set[i]);
    SHOW("fifth", set_watchpoint, process, shared, 4, AMD_DBGAPI_WATCHPOINT_KIND_ALL, &extra);
    // The first wave began before the watchpoints, the second after.
    for (int launch = 0; launch < 2; launch++) {
        if (launch) command(LAUNCH_TOUCH), find_waves(1);
        command(OPEN_GATE);
        for (int i = 0; i < 3; i++) {
            await_stops(1);
            amd_dbgapi_watchpoint_list_t hit =
                ASK(amd_dbgapi_watchpoint_list_t, wave, waves[0], WAVE_INFO_WATCHPOINTS);
            printf("%zu hit, %s; ", hit.count,
                   hit.count && hit.watchpoint_ids[0].handle == set[i].handle ? "the right one" : "another");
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
        printf("%zu waves, and the kernel %s\n", list_of("process_wave", process.handle).count,
               has_answer() ? "ran" : "waits");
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
    printf("%zu waves, and the kernel %s\n", list_of("process_wave", process.handle).count,
           has_answer() ? "ran" : "waits");
    MUST(process_set_wave_creation, process, AMD_DBGAPI_WAVE_CREATION_STOP);
    SHOW("thawed", process_unfreeze, process);
    SHOW("once", process_freeze, process);
    printf("own ");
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

// Each debugger leaves while every wave is taking a step. AMD's library fails in that.
static void leave_in_steps(void) {
    begin();
    command(LAUNCH_PROBE);
    for (int visit = 0; visit < 50; visit++) {
        find_waves(PROBE_WAVES);
        for (int i = 0; i < PROBE_WAVES; i++) MUST(wave_stop, waves[i]);
        await_stops(PROBE_WAVES);
        for (int i = 0; i < PROBE_WAVES; i++) MUST(wave_resume, waves[i], AMD_DBGAPI_RESUME_MODE_SINGLE_STEP, 0);
        detach();
        attach();
    }
    command(OPEN_GATE);
    show_sum();
    printf("%d stops\n", stops);
    finish();
}

static void show_counts(void) {
    for (size_t i = 0; i < COUNT(process_lists); i++) {
        const char *kind = process_lists[i];
        printf("%s%s: %zu\n", strstr(kind, "code") ? "own " : "", kind, list_of(kind, process.handle).count);
    }
}

static void exit_while_running(void) {
    begin();
    command(LAUNCH_PROBE);
    find_waves(PROBE_WAVES);
    kill(target.pid, SIGKILL);
    show_end();
    SHOW("exited", process_set_wave_creation, process, AMD_DBGAPI_WAVE_CREATION_STOP);
    SHOW("exited", set_memory_precision, process, AMD_DBGAPI_MEMORY_PRECISION_PRECISE);
    show_counts();
    SHOW("exited", wave_stop, waves[0]);
    describe("process", process.handle, "f----f", 0);
    printf("own ");
    SHOW("exited", process_detach, process);
}

// AMD's library fails an assertion in this one.
static void exit_while_stopped(void) {
    break_in_probe_once();
    MUST(process_set_progress, process, AMD_DBGAPI_PROGRESS_NO_FORWARD);
    MUST(wave_resume, waves[1], AMD_DBGAPI_RESUME_MODE_SINGLE_STEP, 0);
    kill(target.pid, SIGKILL);
    show_end();
    SHOW("exited", process_set_progress, process, AMD_DBGAPI_PROGRESS_NORMAL);
    SHOW("exited", wave_resume, waves[0], 0, 0);
    show_counts();
    handle_events();
    printf("%d terminations\n", terminations);
    show_read(AMD_DBGAPI_WAVE_NONE, NO_LANE, GLOBAL, shared, 4);
    detach();
    attach();
    printf("attached again: %zu agents\n", list_of("process_agent", process.handle).count);
    detach();
}
