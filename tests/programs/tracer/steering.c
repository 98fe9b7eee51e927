/* Programs that steer the recorder, fork, load tools or sit idle. */
#include "hsa_program.h"

#include <dirent.h>
#include <signal.h>
#include <sys/wait.h>

static void run_kernels(struct queue queue, enum kernel kernel, int count) {
    launch_many(queue, kernel, count);
    synchronise(queue);
}

/* Only the marked kernels are launched while the context runs; the last are still held at its stop. */
static void windows(void) {
    struct queue queue = new_queue(0, 64);
    hsa_signal_t gate = new_signal(1);
    for (int round = 0; round < 2; round++) {
        launch_many(queue, PLAIN, 5);
        steer(RECORDER_START);
        if (round) barrier(queue, gate, NO_SIGNAL);
        launch_many(queue, MARKED, 5);
        steer(RECORDER_STOP);
        if (!round) synchronise(queue);
        flush_and_note_count();
    }
    hsa_signal_store_screlease(gate, 0);
    run_kernels(queue, PLAIN, 5);
    flush_and_note_count();
}

static atomic_bool finished;
static atomic_long background_kernels;

static void *keep_busy(void *four_queues) {
    struct queue *queues = four_queues;
    while (!finished) {
        for (int i = 0; i < 4; i++) launch_many(queues[i], PLAIN, 2);
        for (int i = 0; i < 4; i++) synchronise(queues[i]);
        background_kernels += 8;
        usleep(500);
    }
    return NULL;
}

/* Runs `foreground` while four threads submit to 16 queues. */
static void beside_busy_queues(void (*foreground)(void)) {
    struct queue queues[16];
    pthread_t threads[4];
    for (int i = 0; i < 16; i++) queues[i] = new_queue(i, 64);
    for (int i = 0; i < 4; i++) threads[i] = start_thread(keep_busy, &queues[4 * i]);
    while (background_kernels < 100) usleep(1000);
    foreground();
    finished = true;
    for (int i = 0; i < 4; i++) join(threads[i]);
    note("background kernels=%ld", background_kernels);
}

/* Each stop comes while its kernel is held, so a stop that waited for the device would hang. */
static void start_and_stop(void) {
    struct queue queue = new_queue(0, 64);
    hsa_signal_t gate = new_signal(1);
    for (int window = 1; window <= 3000; window++) {
        barrier(queue, gate, NO_SIGNAL);
        steer(RECORDER_START);
        launch(queue, MARKED, NO_SIGNAL);
        if (window % 10 == 0) usleep(100);
        steer(RECORDER_STOP);
        if (window % 20) continue;
        hsa_signal_store_screlease(gate, 0);
        synchronise(queue);
        hsa_signal_store_screlease(gate, 1);
        if (window % 1000) continue;
        steer(RECORDER_FLUSH);
        note_memory();
    }
}

static void rapid_windows(void) { beside_busy_queues(start_and_stop); }

static void fork_workers(void) {
    for (int worker = 0; worker < 30; worker++) {
        fflush(stdout);
        pid_t child = fork();
        REQUIRE(child >= 0);
        if (child == 0) {
            if (worker % 3 == 0) exit(10);
            if (worker % 3 == 1) _exit(11);
            for (;;) pause();
        }
        if (worker % 3 == 2) kill(child, SIGTERM);
        int status;
        REQUIRE(waitpid(child, &status, 0) == child);
        printf("worker %d: status %#x\n", worker, status);
    }
}

static void forks(void) { beside_busy_queues(fork_workers); }

static void *launch_from_worker(void *shared) {
    struct queue queue = *(struct queue *)shared;
    launch(queue, PLAIN, NO_SIGNAL);
    steer_with(RECORDER_PUSH, 30);
    launch(queue, PLAIN, NO_SIGNAL);
    note("popped id=%lu", steer(RECORDER_POP));
    return NULL;
}

static void external_ids(void) {
    struct queue queue = new_queue(0, 64);
    launch(queue, PLAIN, NO_SIGNAL);
    for (int id = 10; id <= 20; id += 10) {
        steer_with(RECORDER_PUSH, id);
        launch(queue, PLAIN, NO_SIGNAL);
    }
    join(start_thread(launch_from_worker, &queue));
    for (int n = 0; n < 3; n++) {
        note("popped id=%lu", steer(RECORDER_POP));
        launch(queue, PLAIN, NO_SIGNAL);
    }
    synchronise(queue);
}

static void one_external_id(void) {
    steer_with(RECORDER_PUSH, 5);
    run_kernels(new_queue(0, 64), PLAIN, 20);
}

static void thousand_kernels(void) {
    run_kernels(new_queue(0, 256), PLAIN, 1000);
    steer(RECORDER_RELEASE);
    flush_and_note_count();
}

/* Nothing flushes: 10 records are below the watermark, and 100 are above it. */
static void watermark(void) {
    struct queue queue = new_queue(0, 256);
    run_kernels(queue, PLAIN, 10);
    usleep(100000);
    note("below count=%lu", steer(RECORDER_COUNT));
    run_kernels(queue, PLAIN, 90);
    while (recorder && steer(RECORDER_COUNT) == 0) usleep(1000);
}

/* The program never asks after these kernels, so only the tracer's own thread can find them. */
static void never_waits(void) {
    launch_many(new_queue(0, 64), PLAIN, 10);
    do usleep(1000);
    while (recorder && steer(RECORDER_COUNT) < 10);
}

static void ends_tool_early(void) {
    struct queue queue = new_queue(0, 64);
    run_kernels(queue, MARKED, 10);
    steer(RECORDER_FINALIZE);
    note("ended");
    steer(RECORDER_FINALIZE);
    run_kernels(queue, PLAIN, 10);
}

static void loads_tool_late(void) {
    struct queue queue = new_queue(0, 64);
    run_kernels(queue, PLAIN, 10);
    if (getenv("LATE_TOOL")) REQUIRE(dlopen(getenv("LATE_TOOL"), RTLD_NOW | RTLD_LOCAL));
    run_kernels(queue, MARKED, 10);
    run_kernels(new_queue(0, 64), MARKED, 10);
}

static void reloads_kernels(void) {
    struct queue queue = new_queue(0, 64);
    run_kernels(queue, PLAIN, 1);
    note("destroying");
    HSA(hsa_executable_destroy(gpus[0].executable));
    note("destroyed");
    load_kernels(&gpus[0]);
    run_kernels(queue, PLAIN, 1);
}

static void note_threads(const char *event) {
    DIR *tasks = opendir("/proc/self/task");
    for (struct dirent *task; (task = readdir(tasks));) {
        if (task->d_name[0] == '.') continue;
        char path[300], name[32] = "";
        sprintf(path, "/proc/self/task/%s/comm", task->d_name);
        FILE *file = fopen(path, "r");
        REQUIRE(file && fscanf(file, "%31s", name) == 1);
        fclose(file);
        sprintf(path, "/proc/self/task/%s/status", task->d_name);
        note("%s id=%s name=%s switches=%ld", event, task->d_name, name,
             status_field(path, "voluntary_ctxt_switches:") +
                 status_field(path, "nonvoluntary_ctxt_switches:"));
    }
    closedir(tasks);
}

static void idles(void) {
    run_kernels(new_queue(0, 64), PLAIN, 100);
    steer(RECORDER_FLUSH);
    usleep(recorder ? 700000 : 50000);
    note_threads("before_idle");
    if (recorder) usleep(1200000);
    note_threads("after_idle");
}

MAIN(SCENARIO(windows), SCENARIO(rapid_windows), SCENARIO(forks), SCENARIO(external_ids),
     SCENARIO(one_external_id), SCENARIO(thousand_kernels), SCENARIO(watermark), SCENARIO(never_waits),
     SCENARIO(ends_tool_early), SCENARIO(loads_tool_late), SCENARIO(reloads_kernels), SCENARIO(idles))
