/* How a program steers the preloaded recorder. Without one, each of these does nothing. */
#pragma once
#include "events.h"

#include <dlfcn.h>

enum steering {
    RECORDER_START,
    RECORDER_STOP,
    RECORDER_FLUSH,
    RECORDER_COUNT,    /* returns the number of records delivered so far */
    RECORDER_PUSH,     /* pushes `value` as this thread's external id */
    RECORDER_POP,      /* returns the popped id */
    RECORDER_RELEASE,  /* lets a held buffer callback go on */
    RECORDER_FINALIZE, /* ends the tool early */
};

typedef uint64_t steer_fn(enum steering what, uint64_t value);

#ifndef IS_RECORDER
static steer_fn *recorder;

__attribute__((constructor)) static void find_recorder(void) {
    recorder = (steer_fn *)dlsym(RTLD_DEFAULT, "recorder_steer");
}

static inline uint64_t steer_with(enum steering what, uint64_t value) {
    return recorder ? recorder(what, value) : 0;
}

static inline uint64_t steer(enum steering what) { return steer_with(what, 0); }

static inline void flush_and_note_count(void) {
    steer(RECORDER_FLUSH);
    note("flushed count=%lu", steer(RECORDER_COUNT));
}
#endif
