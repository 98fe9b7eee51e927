/* What the test's runtimes register, and its SDK receives. */
#pragma once

struct table {
    /* Runs inside the SDK's entry point, as a tool's initialiser does. Its result is the SDK's. */
    int (*on_handover)(void);
};
