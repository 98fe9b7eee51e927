/* The baseline of a traced call: a preloaded wrapper with an LTTng-UST event on each side of it.
  * TRACES_HIP, TRACES_HSA or TRACES_MARKER says what it wraps. Its ids are plain counters, so it is a lower bound. */
#define _GNU_SOURCE
#define _LGPL_SOURCE /* inlines LTTng's fast path */
#define LTTNG_UST_TRACEPOINT_CREATE_PROBES
#define LTTNG_UST_TRACEPOINT_DEFINE
#include "lttng_events.h"

#include <dlfcn.h>
#include <unistd.h>

static uint64_t calls, thread;
static void *next;

#define TRACED(function, ...)                                                  \
    if (!next) next = dlsym(RTLD_NEXT, #function), thread = gettid();          \
    uint64_t id = ++calls;                                                     \
    lttng_ust_tracepoint(bench, enter, 1, 1, id, 0, 0, thread);                \
    int status = ((__typeof__(function) *)next)(__VA_ARGS__);                  \
    lttng_ust_tracepoint(bench, exit, id);                                     \
    return status

#if defined TRACES_HIP
int hipGetDevice(int *device) { TRACED(hipGetDevice, device); }
#elif defined TRACES_MARKER
static int (*next_pop)(void);

int roctxRangePushA(const char *message) {
    if (!next) next = dlsym(RTLD_NEXT, "roctxRangePushA"), next_pop = dlsym(RTLD_NEXT, "roctxRangePop"), thread = gettid();
    int depth = ((__typeof__(roctxRangePushA) *)next)(message);
    lttng_ust_tracepoint(bench, enter, 1, 1, ++calls, 0, 0, thread);
    return depth;
}

int roctxRangePop(void) {
    lttng_ust_tracepoint(bench, exit, calls);
    return next_pop();
}
#else
int hsa_system_get_info(int attribute, void *value) { TRACED(hsa_system_get_info, attribute, value); }
#endif

/* The driver counts the events that reached the trace once the process has ended. */
uint64_t bench_deliver(void) { return lttng_ust_tracepoint_enabled(bench, enter) ? calls : 0; }
