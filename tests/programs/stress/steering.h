/* How the stress programs steer their tool. Without the tool they skip these steps. */
#pragma once
#include "tracer/events.h"

#include <stdbool.h>

/* A dispatch's tag is the size of its group segment. */
enum { TAGS = 60000 };

struct tool {
    /* Starts or stops a part of the tracing. That is refused only once the process is ending. */
    bool (*set_running)(bool on);
    void (*flush)(void);
    /* False only if a record of that tag is owed by now and has not come. */
    bool (*has_seen)(uint32_t tag);
    /* If set, it is called from an exit handler that runs after the tracer's. */
    void (*finish)(void);
    /* The program's, called at the end of each callback of one kind. */
    void (*after_callback)(void);
};
