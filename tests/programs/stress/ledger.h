/* The program's own account of what it gave the GPUs. It is written out once, at the end. */
#pragma once
#include "steering.h"

#include <dlfcn.h>

#define LOAD(place) __atomic_load_n(&(place), __ATOMIC_SEQ_CST)
#define STORE(place, value) __atomic_store_n(&(place), value, __ATOMIC_SEQ_CST)
#define INCREASE(place) __atomic_fetch_add(&(place), 1, __ATOMIC_SEQ_CST)

enum { MOST_ENTRIES = 1 << 16 };

struct entry {
    /* A kernel's, or "copy". */
    const char *name;
    int gpu;
    uint32_t tag;
    /* `window` as the launch began, and as it had returned. */
    unsigned windows[2];
    /* Each is set only if it happened before the trace began to end. */
    bool returned, waited;
    struct entry *earlier_unwaited;
};

static struct entry entries[MOST_ENTRIES];
static unsigned entry_count, launch_calls;
/* Modulo 4: the tool's second context is stopped, starting, running, stopping. */
static unsigned window;
static bool exiting;
/* The SDK's, if it is in the process. */
static int (*is_finalized)(int *);

static inline bool trace_is_ending(void) {
    int state = 0;
    return LOAD(exiting) && (!is_finalized || is_finalized(&state) || state);
}

static inline void begin_exit(void) {
    is_finalized = (int (*)(int *))dlsym(RTLD_DEFAULT, "rocprofiler_is_finalized");
    STORE(exiting, true);
}

static inline struct entry *begin_entry(const char *name, int gpu, uint32_t tag) {
    unsigned at = INCREASE(entry_count);
    REQUIRE(at < MOST_ENTRIES);
    struct entry *entry = &entries[at];
    entry->name = name, entry->gpu = gpu, entry->tag = tag;
    entry->windows[0] = LOAD(window);
    return entry;
}

static inline void end_entry(struct entry *entry) {
    entry->windows[1] = LOAD(window);
    entry->returned = !trace_is_ending();
}

static inline void write_ledger(void) {
    for (struct entry *it = entries; it < entries + entry_count; it++) {
        bool steady = it->windows[0] == it->windows[1] && it->windows[0] % 2 == 0;
        note("launched name=%s gpu=%d tag=%u window=%s returned=%d waited=%d", it->name, it->gpu, it->tag,
             !steady ? "changing" : it->windows[0] % 4 ? "open" : "closed", it->returned, it->waited);
    }
    note("ledger launch_calls=%u", launch_calls);
}
