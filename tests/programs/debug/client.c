// usage: client LIBRARY SCENARIO [TARGET MODULE]
//
// A scripted debugger. It runs one scenario through the given librocm-dbgapi, and prints what it is told.
// LOG_LEVEL sets how much of the library's own log goes to standard error.
#define _GNU_SOURCE
#include "control.h"
#include "endurance.h"
#include "stepping.h"
#include "tables.h"

#define SCENARIO(name) {#name, name}
static const struct {
    const char *name;
    void (*run)(void);
} scenarios[] = {
    SCENARIO(tables),
    SCENARIO(no_pid),
    SCENARIO(attach_early),
    SCENARIO(attach_late),
    SCENARIO(runtime_restart),
    SCENARIO(runtime_waits),
    SCENARIO(run_attached),
    SCENARIO(refused_breakpoint),
    SCENARIO(stop_and_resume),
    SCENARIO(single_steps),
    SCENARIO(displaced_steps),
    SCENARIO(registers),
    SCENARIO(memory),
    SCENARIO(watchpoints),
    SCENARIO(wave_creation),
    SCENARIO(progress),
    SCENARIO(traps),
    SCENARIO(memory_fault),
    SCENARIO(illegal_instruction),
    SCENARIO(attach_to_waves),
    SCENARIO(leave_in_steps),
    SCENARIO(exit_while_running),
    SCENARIO(exit_while_stopped),
    SCENARIO(many_visits),
    SCENARIO(killed_debuggers),
    SCENARIO(exits_at_any_moment),
    SCENARIO(exited_before_attach),
    SCENARIO(attach_to_self),
};

int main(int argc, char **argv) {
    if (argc < 3) fail("usage: client LIBRARY SCENARIO [TARGET MODULE]");
    setvbuf(stdout, NULL, _IOLBF, 0);
    srand(getpid());
    target_command = argv + 3;
    if (!(library = dlopen(argv[1], RTLD_NOW))) fail("%s", dlerror());
    MUST(initialize, &callbacks);
    CALL(set_log_level, getenv("LOG_LEVEL") ? atoi(getenv("LOG_LEVEL")) : AMD_DBGAPI_LOG_LEVEL_WARNING);
    MUST(get_architecture, 0x3f, &architecture);
    for (size_t i = 0; i < COUNT(scenarios); i++)
        if (!strcmp(scenarios[i].name, argv[2])) {
            scenarios[i].run();
            puts("done");
            // AMD's library crashes in its destructors if a process is still attached.
            _exit(0);
        }
    fail("no scenario is called %s", argv[2]);
}
