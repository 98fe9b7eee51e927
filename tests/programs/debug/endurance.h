// Scenarios whose timing is random, so that only their outcome can be checked.
#pragma once

#include <pthread.h>

#include "waves.h"

static int repeats(int usual) { return getenv("REPEATS") ? atoi(getenv("REPEATS")) : usual; }

static void start_churning(void (*start_target)(void)) {
    char count[8];
    snprintf(count, sizeof count, "%d", CHURN_QUEUES);
    setenv("GPU_MAX_HW_QUEUES", count, 1);
    shows_events = 0;
    start_target();
    shared = command(START_HIP);
    command(CHURN);
}

static void show_results(void) {
    uint64_t rounds = command(COUNT_ROUNDS);
    printf("%s rounds, %" PRIu64 " wrong\n", rounds > 1 ? "several" : "too few", command(COUNT_WRONG));
    fprintf(stderr, "%" PRIu64 " rounds\n", rounds);
    finish();
}

static void watch(uint64_t address, uint64_t size) {
    MUST(set_watchpoint, process, address, size, AMD_DBGAPI_WATCHPOINT_KIND_ALL, &(amd_dbgapi_watchpoint_id_t){0});
}

// Each visit leaves waves that are running, stepping, stopped on request, or stopped by a watchpoint.
static void many_visits(void) {
    start_churning(start);
    size_t fewest_queues = -1, waves_seen = 0, hits = 0;
    int visits = repeats(200);
    for (int visit = 0; visit < visits; visit++) {
        attach();
        watch(SHARED(cells[0]), 4);
        watch(SHARED(churned[visit % CHURN_QUEUES]), 4 * CELL_WORDS);
        struct list queues = list_of("process_queue", process.handle),
                    all = list_of("process_wave", process.handle);
        fewest_queues = queues.count < fewest_queues ? queues.count : fewest_queues;
        waves_seen += all.count;
        if (visit % 10 == 0) {
            stops = 0;
            WAIT_UNTIL(stops);
            hits++;
        } else if (visit % 2 && all.count) {
            wave_t wave = {all.ids[visit % all.count]};
            status_t status = CALL(wave_stop, wave);
            if (status != OK && status != AMD_DBGAPI_STATUS_ERROR_INVALID_WAVE_ID)
                fail("a stop gave %s", word(status));
            if (status == OK && visit % 4 == 3) {
                handle_events();
                MUST(wave_resume, wave, AMD_DBGAPI_RESUME_MODE_SINGLE_STEP, 0);
            }
        }
        detach();
    }
    printf("%d visits, %s 16 queues, %s waves, %zu watchpoint hits awaited\n", visits,
           fewest_queues > 16 ? "over" : "not over", waves_seen ? "some" : "no", hits);
    show_results();
}

// A debugger that writes no breakpoint and stops no wave leaves nothing that the driver can't undo.
static void killed_debuggers(void) {
    start_churning(start_untraced);
    breakpoint_policy = IGNORE_BREAKPOINTS;
    for (int i = 0; i < repeats(10); i++) {
        int ready[2], status;
        if (pipe(ready)) fail("no pipe");
        pid_t debugger = fork();
        if (debugger == 0) {
            if (ptrace(PTRACE_SEIZE, target.pid, 0, 0)) fail("cannot trace the target: %s", strerror(errno));
            for (int visit = 0;; visit++) {
                // The driver may not have finished with the last debugger yet.
                WAIT_UNTIL(CALL(process_attach, CLIENT, &process) == OK);
                watch(SHARED(cells[0]), 4);
                watch(SHARED(cells[1]), 4);
                MUST(process_set_progress, process, AMD_DBGAPI_PROGRESS_NO_FORWARD);
                list_of("process_wave", process.handle);
                if (visit == 0) close(ready[1]);
                // Half of them die with every queue suspended, the others anywhere.
                if (i % 2) pause();
                detach();
            }
        }
        close(ready[1]);
        if (read(ready[0], &status, 1) != 0) fail("the debugger spoke");
        close(ready[0]);
        usleep(rand() % 5000);
        kill(debugger, SIGKILL);
        if (waitpid(debugger, &status, 0) < 0 || !WIFSIGNALED(status)) fail("the debugger failed by itself");
    }
    show_results();
}

static void *kill_soon(void *microseconds) {
    usleep((uintptr_t)microseconds);
    kill(target.pid, SIGKILL);
    return NULL;
}

#define TOLERATE(name, ...)                                                \
    do {                                                                   \
        status_t got = CALL(name, __VA_ARGS__);                            \
        if (got != OK && got != AMD_DBGAPI_STATUS_ERROR_INVALID_WAVE_ID && \
            got != AMD_DBGAPI_STATUS_ERROR_PROCESS_EXITED)                 \
            fail("%s gave %s", #name, word(got));                          \
    } while (0)

static void visit_probe(void) {
    uint32_t value;
    handle_events();
    MUST(process_set_wave_creation, process, AMD_DBGAPI_WAVE_CREATION_STOP);
    MUST(process_set_wave_creation, process, AMD_DBGAPI_WAVE_CREATION_NORMAL);
    if (list_of("process_agent", process.handle).count) watch(SHARED(cells[0]), 4);
    list_of("process_code_object", process.handle);
    struct list all = list_of("process_wave", process.handle);
    for (size_t i = 0; i < all.count; i++) {
        wave_t wave = {all.ids[i]};
        TOLERATE(wave_stop, wave);
        handle_events();
        TOLERATE(read_register, wave, register_named("v0"), 0, 4, &value);
        TOLERATE(read_memory, process, wave, 0, space(LOCAL), 0, &(uint64_t){4}, &value);
        TOLERATE(read_memory, process, wave, 0, space(PRIVATE_LANE), 0, &(uint64_t){4}, &value);
        TOLERATE(wave_resume, wave, AMD_DBGAPI_RESUME_MODE_SINGLE_STEP, 0);
    }
}

static void exits_at_any_moment(void) {
    shows_events = 0;
    int count = repeats(6);
    for (int i = 0; i < count; i++) {
        pthread_t killer;
        start();
        shared = command(START_HIP);
        command(LAUNCH_PROBE);
        pthread_create(&killer, NULL, kill_soon, (void *)(uintptr_t)(rand() % 40000));
        for (int has_agents = 1; has_agents; detach()) {
            attach();
            visit_probe();
            has_agents = list_of("process_agent", process.handle).count > 0;
            for (size_t j = 0; !has_agents && j < COUNT(process_lists); j++)
                if (list_of(process_lists[j], process.handle).count)
                    fail("%s outlives the target", process_lists[j]);
        }
        pthread_join(killer, NULL);
        await_end();
        if (!WIFSIGNALED(target.status) || WTERMSIG(target.status) != SIGKILL) fail("the target ended by itself");
    }
    printf("%d exits\n", count);
}
