// What the debugger client and its target say to each other: a command is one byte on the target's
// standard input, and its answer a uint64_t on the standard output.
#pragma once

#include <stdint.h>

enum command {
    START_HIP = 'h',    // answers the address of `struct shared`
    START_HSA = 's',    // answers the status
    END_HSA = 'e',      // answers the status
    LOAD_MODULE = 'l',  // loads the code object whose path is the target's argument
    UNLOAD_MODULE = 'u',
    LAUNCH_PROBE = 'p',  // the launches answer at once
    LAUNCH_TOUCH = 't',
    LAUNCH_TRAP = 'x',
    OPEN_GATE = 'g',
    FINISH = 'f',       // waits for the kernel; answers the sum of its results
    CHURN = 'c',        // answers once all its queues exist, and checks kernels on them until the next command
    COUNT_WRONG = 'w',  // answers how many of those results were wrong
    COUNT_ROUNDS = 'r',
    QUIT = 'q',  // answers nothing
};

enum trap_kind { DEBUG_TRAP, OTHER_TRAP, ASSERT_TRAP, ILLEGAL_INSTRUCTION, BAD_ADDRESS };

enum { PROBE_GROUPS = 2, PROBE_GROUP_SIZE = 128, PROBE_WAVES = 4, CHURN_QUEUES = 20, CELL_WORDS = 64 };

// Host memory that kernels use. It is page aligned.
struct shared {
    uint32_t cells[4][CELL_WORDS];  // `touch` loads the first, stores the second and adds to the third
    uint32_t churned[CHURN_QUEUES][CELL_WORDS];
    uint32_t results[PROBE_GROUPS * PROBE_GROUP_SIZE];
    uint32_t gate;  // every kernel but `churn` waits until this is set
    uint32_t trap_kind;
};
