/* What the stress programs' tool and roctracer client share. */
#pragma once
#include "steering.h"

#include <wavetap/losses.h>

extern struct tool stress_tool;

static inline long setting(const char *name) { return getenv(name) ? atol(getenv(name)) : 0; }

static inline void end_callback(void) {
    void (*after)(void) = __atomic_load_n(&stress_tool.after_callback, __ATOMIC_SEQ_CST);
    if (after) after();
}

static inline void note_losses(unsigned launch_calls) {
    wavetap_losses_t losses = {.size = sizeof losses};
    REQUIRE(wavetap_query_losses(&losses) == ROCPROFILER_STATUS_SUCCESS);
    note("losses unfinished=%lu untimed=%lu untraced=%lu dropped=%lu launch_calls=%u", losses.unfinished_dispatches,
         losses.untimed_dispatches, losses.untraced_dispatches + losses.untraced_queues, losses.dropped_records,
         launch_calls);
}
