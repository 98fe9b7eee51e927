/* The part that all workers share: the driver's protocol, the clocks and the validity checks.
 *
 * A worker reads "WORK BURSTS CALLS" lines. For each it runs BURSTS bursts of CALLS calls, and
 * answers "WALL_NS CPU_NS RECORDS FILLED PEAK_KB". WALL_NS covers the calls alone. CPU_NS covers
 * every thread but the device's, from the first call until the last record is delivered. */
#ifndef BENCH_WORKER_H
#define BENCH_WORKER_H

#include <dirent.h>
#include <dlfcn.h>
#include <hsa/hsa.h>
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/syscall.h>
#include <time.h>
#include <unistd.h>

#define REQUIRE(condition)                                                         \
    do {                                                                           \
        if (!(condition)) {                                                        \
            fprintf(stderr, "%s:%d: failed: %s\n", __FILE__, __LINE__, #condition); \
            _exit(1);                                                              \
        }                                                                          \
    } while (0)

struct work {
    const char *name;
    /* Timed. */
    void (*burst)(int calls);
    /* Untimed: returns once the device has finished the burst. Null if the device has no part in it. */
    void (*drain)(void);
};

static uint64_t read_clock(clockid_t clock) {
    struct timespec time = {0, 0};
    clock_gettime(clock, &time);
    return (uint64_t)time.tv_sec * 1000000000 + (uint64_t)time.tv_nsec;
}

/* A drain sleeps, where the runtimes' own waits would spin: the CPU time of a spin measures the
 * device's speed, and would hide the tracer's share. */
static void let_the_device_work(void) { usleep(200); }

static int is_device_thread(int thread) {
    char path[64], name[32] = "";
    snprintf(path, sizeof path, "/proc/self/task/%d/comm", thread);
    FILE *file = fopen(path, "r");
    if (!file) return 0;
    int named = fgets(name, sizeof name, file) != NULL;
    fclose(file);
    return named && (strstr(name, "vgpu") || strstr(name, "kfd"));
}

/* The process's CPU clock lags for threads that are running, so each thread's own is read. */
static uint64_t other_threads_cpu_ns(void) {
    enum { THREAD_SCHEDULER_CLOCK = 6 };
    uint64_t total = 0;
    DIR *threads = opendir("/proc/self/task");
    REQUIRE(threads);
    for (struct dirent *entry; (entry = readdir(threads));) {
        int thread = atoi(entry->d_name);
        if (thread && thread != syscall(SYS_gettid) && !is_device_thread(thread))
            total += read_clock((clockid_t)(~(unsigned)thread << 3 | THREAD_SCHEDULER_CLOCK));
    }
    closedir(threads);
    return total;
}

static uint64_t peak_memory_kb(void) {
    char line[256];
    uint64_t peak = 0;
    FILE *status = fopen("/proc/self/status", "r");
    REQUIRE(status);
    while (fgets(line, sizeof line, status) && sscanf(line, "VmHWM: %" SCNu64, &peak) != 1) {}
    fclose(status);
    return peak;
}

enum { MAX_QUEUES = 32 };
static struct { hsa_queue_t *queue; uint64_t read_before; } watched[MAX_QUEUES];
static int watched_count;

static void watch_queue(hsa_queue_t *queue) {
    REQUIRE(watched_count < MAX_QUEUES);
    watched[watched_count++].queue = queue;
}

static void note_read_indices(void) {
    for (int i = 0; i < watched_count; i++)
        watched[i].read_before = hsa_queue_load_read_index_relaxed(watched[i].queue);
}

/* Whether a queue could have been full since then, even if the device has read nothing. */
static int a_queue_may_have_filled(void) {
    for (int i = 0; i < watched_count; i++) {
        uint64_t written = hsa_queue_load_write_index_relaxed(watched[i].queue) - watched[i].read_before;
        if (written >= watched[i].queue->size - 1) return 1;
    }
    return 0;
}

/* A tracer exports `bench_deliver`, which delivers what is pending and counts all its records. */
static uint64_t deliver(void) {
    static uint64_t (*tracers)(void);
    static int looked;
    if (!looked++) tracers = (uint64_t(*)(void))dlsym(RTLD_DEFAULT, "bench_deliver");
    return tracers ? tracers() : 0;
}

/* Another SDK's flush may leave out work that has finished, so BENCH_LATE_RECORDS lets it have a second. */
static uint64_t deliver_up_to(uint64_t expected) {
    uint64_t records = deliver(), deadline = read_clock(CLOCK_MONOTONIC) + 1000000000;
    while (records < expected && getenv("BENCH_LATE_RECORDS") && read_clock(CLOCK_MONOTONIC) < deadline) {
        let_the_device_work();
        records = deliver();
    }
    return records;
}

static void run_round(const struct work *work, int bursts, int calls) {
    uint64_t records = deliver(), wall = 0;
    /* The process has been waiting for its turn, so its caches are cold. */
    work->burst(calls);
    if (work->drain) work->drain();

    records = deliver_up_to(records + (uint64_t)calls);
    int filled = 0;
    uint64_t others_cpu = other_threads_cpu_ns(), own_cpu = read_clock(CLOCK_THREAD_CPUTIME_ID);
    for (int i = 0; i < bursts; i++) {
        note_read_indices();
        uint64_t start = read_clock(CLOCK_MONOTONIC);
        work->burst(calls);
        wall += read_clock(CLOCK_MONOTONIC) - start;
        filled |= a_queue_may_have_filled();
        if (work->drain) work->drain();
    }
    records = deliver_up_to(records + (uint64_t)bursts * (uint64_t)calls) - records;
    own_cpu = read_clock(CLOCK_THREAD_CPUTIME_ID) - own_cpu;
    others_cpu = other_threads_cpu_ns() - others_cpu;

    printf("%" PRIu64 " %" PRIu64 " %" PRIu64 " %d %" PRIu64 "\n", wall, own_cpu + others_cpu, records, filled,
           peak_memory_kb());
    fflush(stdout);
}

/* `works` ends with an entry that has no name. */
static void serve(const struct work *works) {
    char name[64];
    int bursts, calls;
    REQUIRE(watched_count > 0);
    while (scanf("%63s %d %d", name, &bursts, &calls) == 3) {
        const struct work *work = works;
        while (work->name && strcmp(work->name, name)) work++;
        REQUIRE(work->name);
        run_round(work, bursts, calls);
    }
}

#endif
