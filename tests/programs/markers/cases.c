// Runs the case that its first argument names. It links the newer library, and opens the older.
#define _GNU_SOURCE
#include <dlfcn.h>
#include <inttypes.h>
#include <pthread.h>
#include <rocprofiler-sdk-roctx/roctx.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

#include "expect.h"

typedef int (*tracer_t)(uint32_t, uint32_t, void *);

// A function of a library that is opened locally, as Python does.
static void *find(const char *variable, const char *name) {
    void *library = dlopen(getenv(variable), RTLD_NOW);
    EXPECT(library && dlsym(library, name));
    return dlsym(library, name);
}

#define OLDER(name) ((__typeof__(&name))find("OLDER", #name))

static void set_tracer(tracer_t tracer) { ((void (*)(tracer_t))find("OLDER", "roctxRegisterTracerCallback"))(tracer); }

static void names(void) {
    roctx_thread_id_t thread = 0;
    EXPECT(roctxGetThreadId(&thread) == 0 && thread == (roctx_thread_id_t)gettid());
    EXPECT(roctxGetThreadId(NULL) == -1);
    EXPECT(roctxNameOsThread("thread") == 0 && roctxNameHsaAgent("agent", NULL) == 0);
    EXPECT(roctxNameHipDevice("device", 0) == 0 && roctxNameHipStream(NULL, NULL) == 0);
}

static void pauses(void) {
    roctxRangePush("heard-outer");
    roctxRangePush("heard-inner");
    EXPECT(roctxProfilerPause(0) == 0);
    roctxRangePop();
    roctxRangePush("unheard");
    roctx_range_id_t unheard = roctxRangeStart("unheard");
    EXPECT(roctxProfilerResume(0) == 0);
    roctxRangeStop(unheard);
    roctxRangePop();
    roctxMark("in-outer");
    roctxRangePop();
}

static int print_call(uint32_t domain, uint32_t operation, void *data) {
    const struct { const char *message; uint64_t id; } *call = data;
    fprintf(stderr, "%u %u %s %" PRIu64 "\n", domain, operation, call->message ? call->message : "null", call->id);
    return 0;
}

static void tracer(void) {
    EXPECT(((uint32_t(*)(void))find("OLDER", "roctx_version_major"))() == 4);
    EXPECT(((uint32_t(*)(void))find("OLDER", "roctx_version_minor"))() == 1);
    set_tracer(print_call);
    OLDER(roctxMarkA)("mark");
    EXPECT(roctxRangePushA("newer") == 0 && OLDER(roctxRangePushA)("older") == 1 && OLDER(roctxRangePop)() == 1);
    EXPECT(roctxRangeStartA("newer") == 1);
    OLDER(roctxRangeStop)(OLDER(roctxRangeStartA)("start"));
    set_tracer(NULL);
    OLDER(roctxMarkA)("after");
}

static void both_ways(void) {
    set_tracer(find("TOOL", "tool_tracer"));
    ((void (*)(void))find("TOOL", "tool_start_late"))();
    OLDER(roctxRangePushA)("once");
    OLDER(roctxRangePop)();
    roctxProfilerPause(0);
    OLDER(roctxMarkA)("paused");
}

static void late(void) {
    roctxRangePush("before");
    ((void (*)(void))find("TOOL", "tool_start_late"))();
    EXPECT(roctxRangePush("after") == 1 && roctxRangePop() == 1 && roctxRangePop() == 0);
}

static pthread_barrier_t together;
static pthread_key_t key;

static void mark_last(void *message) {
    EXPECT(roctxRangePush(message) == 1 && roctxRangePop() == 1);
}

static void *race(void *unused) {
    pthread_barrier_wait(&together);
    roctxMark("racing");
    roctxRangePush("left-open");
    pthread_setspecific(key, "ending");
    return unused;
}

static void mark_at_exit(void) { roctxMark("at-exit"); }

static void threads(void) {
    pthread_t all[8];
    pthread_barrier_init(&together, NULL, 8);
    pthread_key_create(&key, mark_last);
    for (int i = 0; i < 8; i++) EXPECT(!pthread_create(&all[i], NULL, race, NULL));
    for (int i = 0; i < 8; i++) pthread_join(all[i], NULL);
    atexit(mark_at_exit);
}

static void *start_ranges(void *unused) {
    for (int i = 0; i < 2000; i++) roctxRangeStop(roctxRangeStart("busy"));
    return unused;
}

static void forks(void) {
    roctx_thread_id_t id;
    roctxGetThreadId(&id);
    roctxRangePush("parent");
    pthread_t busy;
    EXPECT(!pthread_create(&busy, NULL, start_ranges, NULL));
    for (int i = 0; i < 20; i++) {
        pid_t child = fork();
        if (!child) {
            EXPECT(roctxGetThreadId(&id) == 0 && id == (roctx_thread_id_t)getpid());
            for (int j = 0; j < 100; j++) roctxRangeStop(roctxRangeStart("child"));
            EXPECT(roctxRangePop() == 0);
            exit(0);
        }
        int status;
        EXPECT(waitpid(child, &status, 0) == child && status == 0);
    }
    pthread_join(busy, NULL);
    roctxRangePop();
}

static void never_closed(void) {
    for (int i = 0; i < 70000; i++) EXPECT(roctxRangePush("deep") == i);
    for (int i = 0; i < 300000; i++) roctxRangeStart("many");
    roctxRangeStop(300000);
    roctxRangeStop(1);
    roctxRangePop();
}

int main(int count, char **words) {
#define CASE(name) if (count == 2 && !strcmp(words[1], #name)) return name(), 0
    CASE(names);
    CASE(pauses);
    CASE(tracer);
    CASE(both_ways);
    CASE(late);
    CASE(threads);
    CASE(forks);
    CASE(never_closed);
    return 2;
}
