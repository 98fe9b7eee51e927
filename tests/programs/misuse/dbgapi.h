/* usage: PROGRAM LIBRARY TARGET MODULE
 *
 * Runs the cases in each state of a debugger. While it is attached, there is a live object of every kind, and
 * one that is gone. */
#include "cases.h"
#include "debug/waves.h"

#define E(name) AMD_DBGAPI_STATUS_ERROR_##name
#define INVALID E(INVALID_ARGUMENT)
#define INCOMPATIBLE E(INVALID_ARGUMENT_COMPATIBILITY)

static enum state { BEFORE, INITIALISED, ATTACHED, FORKED, DETACHED, FINALISED } state;
#define IS_INITIALISED (state != BEFORE && state != FINALISED)
#define WHEN_INITIALISED(status) (IS_INITIALISED ? (status) : E(NOT_INITIALIZED))
/* What a call on an object gives when there is none. */
#define ON(kind) WHEN_INITIALISED(state == ATTACHED || state == FORKED ? 0 : E(INVALID_##kind##_ID))

/* Of `probe`'s first workgroup. */
enum { LOCAL_BYTES = 4 * PROBE_GROUP_SIZE, LAST_LOCAL_WORD = 3 * (PROBE_GROUP_SIZE - 1) + 1 };

static struct objects {
    uint64_t process, agent, queue, dispatch, workgroup, wave, stepping_wave, step, code_object, watchpoint, event, breakpoint;
} live = {1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1}, gone;
static uint64_t a_register, a_register_class, an_address_class, a_local_space;
static uint32_t replaced_word, an_instruction = 0xbf800000;

static void run_in(enum state next) {
    static const char *const names[] = {"before", "initialised", "attached", "forked", "detached", "finalised"};
    state = next;
    state_name = names[next];
    run_cases();
}

static void run_forked(void) {
    // The target is not this process's to debug.
    refusals_only = true;
    run_in(FORKED);
}

static void start_step(void) {
    MUST(displaced_stepping_start, (wave_t){live.stepping_wave}, &replaced_word, (void *)&live.step);
}

static void watch(void) {
    MUST(set_watchpoint, process, SHARED(cells), 4, AMD_DBGAPI_WATCHPOINT_KIND_ALL, (void *)&live.watchpoint);
}

/* A wave that is resumed meets its breakpoint at once. */
static void stop_again(void) {
    if (ASK(int, wave, waves[0], WAVE_INFO_STATE) == AMD_DBGAPI_WAVE_STATE_STOP) return;
    await_stops(1);
    put(waves[0], "pc", stretch);
}

static void leave_an_event(void) {
    amd_dbgapi_event_id_t event;
    put(waves[2], "pc", stretch);
    resume(waves[2]);
    while (!next_event(&event)) usleep(200);
    live.event = event.handle;
}

static void find_objects(void) {
    stretch = 0;
    replaced_word = break_in_probe();
    live = (struct objects){
        .process = process.handle,
        .agent = ASK(uint64_t, wave, waves[0], WAVE_INFO_AGENT),
        .queue = ASK(uint64_t, wave, waves[0], WAVE_INFO_QUEUE),
        .dispatch = ASK(uint64_t, wave, waves[0], WAVE_INFO_DISPATCH),
        .workgroup = ASK(uint64_t, wave, waves[0], WAVE_INFO_WORKGROUP),
        .wave = waves[0].handle,
        .stepping_wave = waves[1].handle,
        .code_object = list_of("process_code_object", process.handle).ids[0],
        .breakpoint = host_breakpoint.id.handle,
    };
    start_step();
    watch();
    leave_an_event();
}

/* A size that is large and true: the library's pieces must add up. Some of the target's code is read and written back. */
static void move_several_megabytes(void) {
    enum { BYTES = (2 << 20) + 12345 };
    static char through_library[BYTES], direct[BYTES];
    char path[32], line[1024], access[5];
    uint64_t start = 0, end = 0, size = BYTES;
    snprintf(path, sizeof path, "/proc/%d/maps", target.pid);
    FILE *maps = fopen(path, "r");
    while (end - start < BYTES || strcmp(access, "r-xp"))
        if (!fgets(line, sizeof line, maps) || sscanf(line, "%lx-%lx %4s", &start, &end, access) != 3) fail("no large code");
    fclose(maps);
    MUST(read_memory, process, AMD_DBGAPI_WAVE_NONE, NO_LANE, space(GLOBAL), start, &size, through_library);
    if (size != BYTES || transfer(start, BYTES, direct, NULL) != BYTES || memcmp(through_library, direct, BYTES))
        fail("a large read gave the wrong bytes");
    MUST(write_memory, process, AMD_DBGAPI_WAVE_NONE, NO_LANE, space(GLOBAL), start, &size, through_library);
    if (size != BYTES || transfer(start, BYTES, direct, NULL) != BYTES || memcmp(through_library, direct, BYTES))
        fail("a large write left the wrong bytes");
}

/* The target must still compute the right sum. */
static void let_go(void) {
    MUST(displaced_stepping_complete, (wave_t){live.stepping_wave}, (amd_dbgapi_displaced_stepping_id_t){live.step});
    MUST(event_processed, (amd_dbgapi_event_id_t){live.event});
    MUST(remove_watchpoint, (amd_dbgapi_watchpoint_id_t){live.watchpoint});
    swap_word(stretch, replaced_word);
    for (int i = 0; i < PROBE_WAVES; i++) put(waves[i], "pc", stretch);
    resume_from(0);
    finish();
}

int main(int, char **argv) {
    setvbuf(stdout, NULL, _IOLBF, 0);
    target_command = argv + 2;
    if (!(subject = library = dlopen(argv[1], RTLD_NOW))) fail("%s", dlerror());
    run_in(BEFORE);
    MUST(initialize, &callbacks);
    MUST(get_architecture, 0x3f, &architecture);
    a_register = register_named("v21").handle;
    a_register_class = list_of("architecture_register_class", architecture.handle).ids[0];
    an_address_class = list_of("architecture_address_class", architecture.handle).ids[0];
    a_local_space = space(LOCAL).handle;
    run_in(INITIALISED);

    find_objects();
    gone = live;
    let_go();
    find_objects();
    run_in(ATTACHED);
    move_several_megabytes();
    in_child(run_forked);
    let_go();
    run_in(DETACHED);
    MUST(finalize);
    run_in(FINALISED);
}
