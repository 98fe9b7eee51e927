/* A tool in the program whose first callback calls exit once 100 kernels have run. An exit handler
 * waits for a thread that flushes, and a second buffer shares the first one's thread. */
#include "hsa_program.h"

#include <rocprofiler-sdk/registration.h>
#include <rocprofiler-sdk/rocprofiler.h>
#include <wavetap/losses.h>

#define SDK(call) REQUIRE((call) == ROCPROFILER_STATUS_SUCCESS)

static rocprofiler_buffer_id_t buffers[2];
static atomic_size_t records[2], completions;
static atomic_bool exits_from_buffer, in_callback, all_have_run;
static pthread_t flusher;

static void exit_later(void) {
    REQUIRE(!atomic_exchange(&in_callback, true));
    while (!all_have_run) usleep(1000);
    exit(0);
}

static void on_records(rocprofiler_context_id_t context, rocprofiler_buffer_id_t buffer,
                       rocprofiler_record_header_t **headers, size_t count, void *tally, uint64_t dropped) {
    (void)context, (void)buffer, (void)headers, (void)dropped;
    *(atomic_size_t *)tally += count;
    if (exits_from_buffer && tally == &records[0]) exit_later();
}

static void on_completion(rocprofiler_callback_tracing_record_t record, rocprofiler_user_data_t *slot, void *data) {
    (void)record, (void)slot, (void)data;
    completions++;
    if (!exits_from_buffer) exit_later();
}

static int initialize(rocprofiler_client_finalize_t finalize, void *data) {
    (void)finalize, (void)data;
    for (int i = 0; i < 2; i++) {
        rocprofiler_context_id_t context = {0};
        rocprofiler_tracing_operation_t complete = ROCPROFILER_KERNEL_DISPATCH_COMPLETE;
        SDK(rocprofiler_create_context(&context));
        SDK(rocprofiler_create_buffer(context, 1 << 20, 1, ROCPROFILER_BUFFER_POLICY_LOSSLESS, on_records,
                                      &records[i], &buffers[i]));
        SDK(rocprofiler_configure_buffer_tracing_service(context, ROCPROFILER_BUFFER_TRACING_KERNEL_DISPATCH, NULL,
                                                         0, buffers[i]));
        if (i)
            SDK(rocprofiler_configure_callback_tracing_service(context, ROCPROFILER_CALLBACK_TRACING_KERNEL_DISPATCH,
                                                               &complete, 1, on_completion, NULL));
        SDK(rocprofiler_start_context(context));
    }
    return 0;
}

static void finalize(void *data) {
    (void)data;
    wavetap_losses_t losses = {.size = sizeof losses};
    SDK(wavetap_query_losses(&losses));
    printf("records=%zu,%zu completions=%zu dropped=%lu\n", records[0], records[1], completions, losses.dropped_records);
}

static rocprofiler_tool_configure_result_t *configure(uint32_t version, const char *version_text, uint32_t priority,
                                                      rocprofiler_client_id_t *id) {
    static rocprofiler_tool_configure_result_t result = {sizeof result, initialize, finalize, NULL};
    (void)version, (void)version_text, (void)priority, (void)id;
    return &result;
}

static void *flush(void *unused) {
    rocprofiler_status_t status = rocprofiler_flush_buffer(buffers[0]);
    REQUIRE(status != ROCPROFILER_STATUS_SUCCESS || !exits_from_buffer);
    return unused;
}

static void join_flusher(void) { join(flusher); }

static void from_a_completion(void) {
    atexit(join_flusher);
    SDK(rocprofiler_force_configure(configure));
    struct queue queue = new_queue(0, 64);
    launch(queue, PLAIN, NO_SIGNAL);
    while (!in_callback) usleep(1000);
    launch_many(queue, PLAIN, 99);
    synchronise(queue);
    flusher = start_thread(flush, NULL);
    /* Mostly long enough for the flush to be waiting. */
    usleep(20000);
    all_have_run = true;
    for (;;) pause();
}

static void from_a_buffer(void) {
    exits_from_buffer = true;
    from_a_completion();
}

MAIN(SCENARIO(from_a_buffer), SCENARIO(from_a_completion))
