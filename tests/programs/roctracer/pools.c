/* Pools, filled by a cheap HSA call. */
#include <pthread.h>
#include <roctracer/roctracer_hsa.h>
#include <stdatomic.h>
#include <sys/wait.h>

#include "client.h"

#define CALL HSA_API_ID_hsa_status_string

struct tally {
    atomic_size_t calls, callbacks;
    size_t largest;
    uint32_t thread;
};

static void call(int times) {
    const char *text;
    while (times--) OK(hsa_status_string(HSA_STATUS_SUCCESS, &text));
}

static void count(const char *begin, const char *end, void *arg) {
    struct tally *tally = arg;
    REQUIRE(begin < end);
    if ((size_t)(end - begin) > tally->largest) tally->largest = end - begin;
    tally->thread = thread_id();
    EACH_RECORD(record, begin, end) tally->calls += record->domain == ACTIVITY_DOMAIN_HSA_API && record->op == CALL;
    tally->callbacks++;
}

static roctracer_pool_t *record_into(roctracer_properties_t properties) {
    roctracer_pool_t *pool;
    OK(roctracer_open_pool_expl(&properties, &pool));
    OK(roctracer_enable_op_activity_expl(ACTIVITY_DOMAIN_HSA_API, CALL, pool));
    return pool;
}

static void *quarter_million(void *unused) { return call(250000), unused; }

static void one_record(void) {
    struct tally tally = {0};
    pthread_t threads[4];
    OK(hsa_init());
    roctracer_pool_t *pool = record_into(pool_of(sizeof(roctracer_record_t), count, &tally));
    for (int i = 0; i < 4; i++) OK(pthread_create(&threads[i], NULL, quarter_million, NULL));
    for (int i = 0; i < 4; i++) OK(pthread_join(threads[i], NULL));
    OK(roctracer_flush_activity_expl(pool));
    REQUIRE(tally.calls == 1000000 && tally.callbacks == 1000000);
}

static char arena[4096 + 1];
static int allocations, frees;

static void allocate(char **memory, size_t size, void *arg) {
    REQUIRE(arg == arena && size < sizeof arena && *memory == (size ? NULL : arena));
    ++*(size ? &allocations : &frees);
    *memory = size ? arena : NULL;
}

static void count_in_arena(const char *begin, const char *end, void *arg) {
    REQUIRE(begin >= arena && end <= arena + sizeof arena);
    count(begin, end, arg);
}

static void routing(void) {
    struct tally first = {0}, second = {0};
    roctracer_properties_t properties = pool_of(10 * sizeof(roctracer_record_t) + 7, count_in_arena, &first);
    properties.alloc_fun = allocate, properties.alloc_arg = arena;
    roctracer_pool_t *small = record_into(properties);
    OK(hsa_init());
    call(25);
    while (first.calls < 10) usleep(1000);
    /* A record belongs to the pool of the moment of its call, however late it is delivered. */
    roctracer_pool_t *large = record_into(pool_of(1 << 20, count, &second));
    call(3);
    OK(roctracer_flush_activity_expl(small));
    REQUIRE(first.calls == 25 && first.callbacks == 3 && first.largest == 10 * sizeof(roctracer_record_t));
    REQUIRE(first.thread != thread_id() && second.callbacks == 0);
    OK(roctracer_flush_activity_expl(small));
    OK(roctracer_close_pool_expl(small));
    REQUIRE(first.callbacks == 3 && allocations == 1 && frees == 1);

    roctracer_stop();
    call(100);
    roctracer_start();
    call(4);
    OK(roctracer_close_pool_expl(large));
    REQUIRE(second.calls == 7 && second.callbacks == 1);
    call(100);
}

static void print_ids(const char *begin, const char *end, void *unused) {
    (void)unused;
    EACH_RECORD(record, begin, end) {
        if (record->domain != ACTIVITY_DOMAIN_EXT_API) {
            printf("call ");
            continue;
        }
        REQUIRE(record->op == ACTIVITY_EXT_OP_EXTERN_ID && (const char *)(record + 1) < end);
        REQUIRE(record[1].correlation_id == record->correlation_id && record[1].process_id == (uint32_t)getpid());
        printf("%lx:", record->external_id);
    }
}

static void *one_call(void *unused) { return call(1), unused; }

static void push_at_entry(uint32_t domain, uint32_t op, const void *data, void *arg) {
    (void)domain, (void)op, (void)arg;
    if (((const hsa_api_data_t *)data)->phase == ACTIVITY_API_PHASE_ENTER)
        OK(roctracer_activity_push_external_correlation_id(0xe));
}

static void external_ids(void) {
    pthread_t thread;
    OK(hsa_init());
    roctracer_pool_t *pool = record_into(pool_of(1, print_ids, NULL));
    call(1);
    const uint64_t ids[] = {0, (1ull << 50) - 1, 1ull << 50, UINT64_MAX};
    for (int i = 0; i < 4; i++) OK(roctracer_activity_push_external_correlation_id(ids[i])), call(1);
    OK(pthread_create(&thread, NULL, one_call, NULL));
    OK(pthread_join(thread, NULL));
    OK(roctracer_activity_pop_external_correlation_id(NULL));
    call(1);
    OK(roctracer_enable_op_callback(ACTIVITY_DOMAIN_HSA_API, CALL, push_at_entry, NULL));
    call(1);
    OK(roctracer_flush_activity_expl(pool));
}

static roctracer_pool_t *own_pool;
static atomic_bool closing, closed;

static void call_back_in(const char *begin, const char *end, void *arg) {
    count(begin, end, arg);
    call(1);
    OK(roctracer_flush_activity_expl(own_pool));
    if (closing) OK(roctracer_close_pool_expl(own_pool)), closed = true;
}

static void reentrant(void) {
    static struct tally tally;
    OK(hsa_init());
    own_pool = record_into(pool_of(1, call_back_in, &tally));
    call(100000);
    OK(roctracer_flush_activity_expl(own_pool));
    REQUIRE(tally.calls == 100000);
    closing = true;
    call(1);
    while (!closed) usleep(1000);
    REQUIRE(roctracer_flush_activity_expl(own_pool) == ROCTRACER_STATUS_ERROR_INVALID_ARGUMENT);
}

static struct tally at_end;

static void flush_at_exit(void) {
    roctracer_stop();
    OK(roctracer_flush_activity_expl(own_pool));
    OK(roctracer_close_pool_expl(own_pool));
    printf("%zu ", (size_t)at_end.calls);
}

/* The handler runs after the SDK's own, in the child and then in the parent. */
static void fork_and_exit(void) {
    int status;
    atexit(flush_at_exit);
    OK(hsa_init());
    own_pool = record_into(pool_of(1 << 20, count, &at_end));
    call(1000);
    if (fork() == 0) exit(0);
    REQUIRE(wait(&status) > 0 && status == 0);
}

static atomic_bool all_are_made;
static pthread_t flusher;

static void exit_at_the_first(const char *begin, const char *end, void *unused) {
    (void)begin, (void)end, (void)unused;
    while (!all_are_made) usleep(1000);
    exit(0);
}

static void *flush(void *unused) { return OK(roctracer_flush_activity_expl(own_pool)), unused; }

static void join_flusher(void) { OK(pthread_join(flusher, NULL)); }

static void exit_from_the_callback(void) {
    atexit(join_flusher);
    OK(hsa_init());
    own_pool = record_into(pool_of(1, exit_at_the_first, NULL));
    call(100);
    OK(pthread_create(&flusher, NULL, flush, NULL));
    all_are_made = true;
    for (;;) pause();
}

MAIN(CASE(one_record), CASE(routing), CASE(external_ids), CASE(reentrant), CASE(fork_and_exit),
     CASE(exit_from_the_callback))
