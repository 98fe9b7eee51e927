/* The frame of a stress program: `PROGRAM CODE_OBJECT SEED ENDING`.
 *
 * Each worker thread takes steps that follow from the seed alone, so what it computes and prints is
 * the same in every run, and only the interleaving differs. The endings are:
 *
 *   orderly     all work is waited for, and everything is released
 *   in_flight   exit, with work that nobody has waited for
 *   racing      exit, while the workers go on launching
 *   abrupt      _exit, with work that nobody has waited for
 *
 * An exit handler that runs after the tracer's lets the workers wait for their work and check it. So
 * the device's log ends up with all that was launched, whatever the tracer saw of it. */
#pragma once
#include "ledger.h"

#include <execinfo.h>
#include <pthread.h>
#include <signal.h>
#include <sys/wait.h>

enum { MOST_WORKERS = 5, CHILD_STATUS = 7 };

struct worker {
    int number;
    uint64_t random, digest;
    uint32_t launches;
    struct entry *unwaited;
};

struct step {
    void (*take)(struct worker *);
    unsigned weight;
};

/* What each program defines. A life lasts from the runtime's start to its shutdown. */
static unsigned most_lives(void);
static void begin_life(uint64_t *random);
static void end_life(uint64_t *random, bool is_last);
static bool can_exit_from_any_thread(void);
static void open_worker(struct worker *);
static void close_worker(struct worker *);
static void launch_burst(struct worker *);
static void launch_slow_kernel(struct worker *);
/* Waits for all of the worker's work and checks the results, with no further launch or copy. */
static void wait_and_check(struct worker *);
static void take_own_step(struct worker *);

static const char *kernels_path, *ending;
static struct worker workers[MOST_WORKERS];
static unsigned worker_count, workers_ready, workers_done;
static bool is_last_life, workers_released, exit_is_due;
static struct tool *tool;
static pid_t own_pid, twin;
static int exit_status;

static inline uint64_t draw(uint64_t *random) {
    *random = *random * 6364136223846793005ull + 1442695040888963407ull;
    uint64_t bits = (*random ^ *random >> 32) * 0x9e3779b97f4a7c15ull;
    return bits >> 32;
}

static inline unsigned below(struct worker *worker, unsigned limit) { return draw(&worker->random) % limit; }

static inline bool ends(const char *how) { return !strcmp(ending, how); }

static inline uint32_t next_tag(struct worker *worker) {
    return 1 + (worker->launches++ * MOST_WORKERS + worker->number) % (TAGS - 1);
}

/* For work that the worker's next wait covers. */
static inline void end_awaited_entry(struct worker *worker, struct entry *entry) {
    end_entry(entry);
    entry->earlier_unwaited = worker->unwaited;
    worker->unwaited = entry;
}

static void settle(struct worker *worker) {
    wait_and_check(worker);
    for (; worker->unwaited; worker->unwaited = worker->unwaited->earlier_unwaited)
        worker->unwaited->waited = !trace_is_ending();
}

static inline void take_one_of(struct worker *worker, const struct step *steps, size_t count) {
    unsigned total = 0;
    for (size_t i = 0; i < count; i++) total += steps[i].weight;
    for (unsigned left = below(worker, total); left >= steps->weight; steps++) left -= steps->weight;
    steps->take(worker);
}

static void toggle_context(struct worker *worker) {
    static pthread_mutex_t toggling = PTHREAD_MUTEX_INITIALIZER;
    (void)worker;
    if (!tool || pthread_mutex_trylock(&toggling)) return;
    if (window % 2 == 0 && tool->set_running(INCREASE(window) % 4 == 0)) INCREASE(window);
    REQUIRE(window % 2 == 0 || LOAD(exiting));
    pthread_mutex_unlock(&toggling);
}

static void flush_buffers(struct worker *worker) {
    (void)worker;
    if (tool) tool->flush();
}

static void settle_and_flush(struct worker *worker) {
    struct entry *waited = worker->unwaited;
    settle(worker);
    flush_buffers(worker);
    for (; tool && waited; waited = waited->earlier_unwaited)
        REQUIRE(!strcmp(waited->name, "copy") || tool->has_seen(waited->tag));
}

static void await_child(pid_t child, int expected) {
    int status;
    REQUIRE(waitpid(child, &status, 0) == child);
    if (status != expected << 8) fprintf(stderr, "a child ended with status %#x\n", status);
    REQUIRE(status == expected << 8);
}

static void fork_child(struct worker *worker) {
    unsigned way = below(worker, 3);
    pid_t child = fork();
    REQUIRE(child >= 0);
    if (child) return await_child(child, way ? CHILD_STATUS : 0);
    if (way == 0) execl("/bin/true", "true", (char *)NULL);
    if (way == 1) exit(CHILD_STATUS);
    _exit(CHILD_STATUS);
}

/* Now and then for long enough that the tracer's timer parks. */
static void rest(struct worker *worker) { usleep(below(worker, 8) ? below(worker, 500) : 30000); }

static void *take_own_steps(void *worker) {
    for (int n = 0; n < 3; n++) take_own_step((struct worker *)worker);
    return NULL;
}

static void hand_over_to_a_new_thread(struct worker *worker) {
    pthread_t thread;
    REQUIRE(!pthread_create(&thread, NULL, take_own_steps, worker) && !pthread_join(thread, NULL));
}

static void await_count(unsigned *count) {
    while (LOAD(*count) < worker_count) usleep(200);
}

static void stay_for_the_exit(struct worker *worker) {
    static const struct step racing[] = {{launch_burst, 6}, {settle, 2}, {toggle_context, 1}, {flush_buffers, 1}};
    for (unsigned n = below(worker, 4); n > 0; n--) launch_burst(worker);
    if (below(worker, 4) == 0) launch_slow_kernel(worker), launch_burst(worker);
    INCREASE(workers_ready);
    await_count(&workers_ready);
    for (int n = 0; !LOAD(workers_released); n++) {
        if (ends("racing") && n < 200)
            take_one_of(worker, racing, COUNT(racing));
        else
            usleep(500);
    }
    settle(worker);
    INCREASE(workers_done);
    for (;;) pause();
}

static void *work(void *own) {
    static const struct step steps[] = {
        {take_own_step, 60}, {settle, 8},     {settle_and_flush, 4},          {flush_buffers, 4},
        {toggle_context, 12}, {fork_child, 1}, {hand_over_to_a_new_thread, 4}, {rest, 4}};
    struct worker *worker = (struct worker *)own;
    open_worker(worker);
    for (unsigned n = below(worker, 60); n > 0; n--) take_one_of(worker, steps, COUNT(steps));
    settle(worker);
    note("worked worker=%d digest=%lu", worker->number, worker->digest);
    if (is_last_life && !ends("orderly")) stay_for_the_exit(worker);
    close_worker(worker);
    return NULL;
}

static void close_accounts(void) {
    if (twin) await_child(twin, exit_status);
    write_ledger();
}

static void after_the_tracer(void) {
    /* The runtimes' own destructors do not survive a fork. */
    if (getpid() != own_pid) _exit(CHILD_STATUS);
    STORE(workers_released, true);
    if (!ends("orderly")) await_count(&workers_done);
    close_accounts();
    if (tool && tool->finish) tool->finish();
    if (gettid() != own_pid && !can_exit_from_any_thread()) _exit(exit_status);
}

static void exit_if_due(const char *from) {
    if (!__atomic_exchange_n(&exit_is_due, false, __ATOMIC_SEQ_CST)) return;
    note("exit from=%s", from);
    begin_exit();
    exit(exit_status);
}

static void exit_from_a_callback(void) { exit_if_due("callback"); }

static void *exit_from_a_thread(void *unused) {
    exit_if_due("thread");
    return unused;
}

static void leave(uint64_t *random) {
    usleep(draw(random) % 2000);
    if (ends("abrupt")) close_accounts(), _exit(exit_status);
    unsigned way = draw(random) % 3;
    pthread_t thread;
    if (way == 0 && tool) STORE(tool->after_callback, &exit_from_a_callback);
    STORE(exit_is_due, true);
    if (way == 0 && tool) tool->flush();
    if (way == 1) REQUIRE(!pthread_create(&thread, NULL, exit_from_a_thread, NULL) && !pthread_join(thread, NULL));
    exit_if_due("main");
    for (;;) pause();
}

/* The seed does not fix the interleaving, so a crash may be hard to get again. */
static void print_stack(int number) {
    void *frames[40];
    signal(number, SIG_DFL);
    backtrace_symbols_fd(frames, backtrace(frames, COUNT(frames)), STDERR_FILENO);
    raise(number);
}

int main(int argc, char **argv) {
    REQUIRE(argc == 4);
    signal(SIGSEGV, print_stack), signal(SIGABRT, print_stack);
    kernels_path = argv[1], ending = argv[3];
    uint64_t random = strtoull(argv[2], NULL, 10);
    tool = (struct tool *)dlsym(RTLD_DEFAULT, "stress_tool");
    exit_status = draw(&random) % 3;
    /* A child from before the runtime's start has a device of its own, and does the same with other steps. */
    bool is_twin = draw(&random) % 6 == 0 && !(twin = fork());
    REQUIRE(twin >= 0);
    random += is_twin;
    own_pid = getpid();
    note("process twin=%d", is_twin);
    atexit(after_the_tracer);

    for (unsigned lives = 1 + draw(&random) % most_lives(); lives > 0; lives--) {
        pthread_t threads[MOST_WORKERS];
        is_last_life = lives == 1;
        worker_count = 2 + draw(&random) % (MOST_WORKERS - 1);
        begin_life(&random);
        for (unsigned n = 0; n < worker_count; n++) {
            workers[n].number = n, workers[n].random = draw(&random);
            REQUIRE(!pthread_create(&threads[n], NULL, work, &workers[n]));
        }
        if (is_last_life && !ends("orderly")) {
            await_count(&workers_ready);
            break;
        }
        for (unsigned n = 0; n < worker_count; n++) REQUIRE(!pthread_join(threads[n], NULL));
        end_life(&random, is_last_life);
    }
    leave(&random);
}
