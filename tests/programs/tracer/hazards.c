/* Programs that are unusual, legal, and easy for a tracer to harm. Some are their own tool, so that
 * its callbacks can take the program's locks. */
#include "hsa_program.h"

#include <rocprofiler-sdk/registration.h>
#include <rocprofiler-sdk/rocprofiler.h>
#include <signal.h>

#define SDK(call) REQUIRE((call) == ROCPROFILER_STATUS_SUCCESS)

static rocprofiler_context_id_t context;
static void (*set_up)(void);
static void (*at_the_end)(void);

static int initialize(rocprofiler_client_finalize_t finalize, void *unused) {
    (void)finalize, (void)unused;
    SDK(rocprofiler_create_context(&context));
    set_up();
    SDK(rocprofiler_start_context(context));
    return 0;
}

static void finalize(void *unused) {
    (void)unused;
    if (at_the_end) at_the_end();
}

static rocprofiler_tool_configure_result_t *configure(uint32_t version, const char *text, uint32_t priority,
                                                      rocprofiler_client_id_t *id) {
    (void)version, (void)text, (void)priority, (void)id;
    static rocprofiler_tool_configure_result_t result = {sizeof result, initialize, finalize, NULL};
    return &result;
}

static void become_a_tool(void (*services)(void)) {
    set_up = services;
    SDK(rocprofiler_force_configure(configure));
}

static void call_the_runtime(void) {
    uint16_t version;
    HSA(hsa_system_get_info(HSA_SYSTEM_INFO_VERSION_MAJOR, &version));
}

/* The completion signal is zero when the ring is made, so the program never writes it. */
static void only_the_fields_in_use(void) {
    struct queue queue = new_queue(0, 64), other = new_queue(0, 64);
    for (int n = 0; n < 1000; n++) {
        uint64_t index = claim(queue);
        hsa_kernel_dispatch_packet_t *packet = slot_at(queue, index);
        packet->setup = packet->workgroup_size_x = packet->workgroup_size_y = packet->workgroup_size_z = 1;
        packet->grid_size_x = index + 1;
        packet->grid_size_y = packet->grid_size_z = 1;
        packet->kernel_object = gpus[0].kernels[PLAIN];
        make_valid(queue, index, HSA_PACKET_TYPE_KERNEL_DISPATCH, ORDERED);
        ring(queue, index);
        launch(other, MARKED, NO_SIGNAL);
    }
    synchronise(queue);
    synchronise(other);
}

static void direct_doorbell(void) {
    struct queue queue = new_queue(0, 64);
    for (int n = 0; n < 20; n++) {
        hsa_signal_t done = new_signal(1);
        uint64_t index = claim(queue);
        write_dispatch(queue, index, PLAIN, done);
        *((amd_signal_t *)queue.hsa->doorbell_signal.handle)->hardware_doorbell_ptr = index;
        wait_for(done, 0);
    }
}

static void leave(int signal) { (void)signal, exit(3); }

static void exit_from_a_handler(void) {
    struct queue queue = new_queue(0, 4096);
    hsa_signal_t done = new_signal(1);
    launch(queue, PLAIN, done);
    signal(SIGUSR1, leave);
    timer_t timer;
    struct sigevent event = {.sigev_notify = SIGEV_THREAD_ID, .sigev_signo = SIGUSR1, ._sigev_un._tid = gettid()};
    REQUIRE(timer_create(CLOCK_MONOTONIC, &event, &timer) == 0);
    wait_for(done, 0);
    REQUIRE(timer_settime(timer, 0, &(struct itimerspec){.it_value.tv_nsec = 3000000}, NULL) == 0);
    for (;;) wait_for(done, 0);
}

static pthread_mutex_t programs_lock = PTHREAD_MUTEX_INITIALIZER;
static atomic_int callbacks_running, finalized, callbacks_after_the_end;

static void takes_the_lock(rocprofiler_callback_tracing_record_t record, rocprofiler_user_data_t *data, void *unused) {
    (void)record, (void)data, (void)unused;
    callbacks_running = 1;
    pthread_mutex_lock(&programs_lock);
    pthread_mutex_unlock(&programs_lock);
}

static void dispatch_callbacks(void) {
    SDK(rocprofiler_configure_callback_tracing_service(context, ROCPROFILER_CALLBACK_TRACING_KERNEL_DISPATCH, NULL, 0,
                                                       takes_the_lock, NULL));
}

/* Nobody rings, so the enqueue callback runs on the tracer's own thread. */
static void destroy_a_queue_under_a_lock(void) {
    become_a_tool(dispatch_callbacks);
    struct queue queue = new_queue(0, 64), other = new_queue(0, 64);
    pthread_mutex_lock(&programs_lock);
    write_dispatch(queue, claim(queue), PLAIN, NO_SIGNAL);
    while (!callbacks_running) usleep(1000);
    HSA(hsa_queue_destroy(other.hsa));
    pthread_mutex_unlock(&programs_lock);
    synchronise(queue);
}

static void dawdles(rocprofiler_callback_tracing_record_t record, rocprofiler_user_data_t *data, void *unused) {
    (void)record, (void)data, (void)unused;
    callbacks_running++;
    usleep(20000);
    callbacks_after_the_end += finalized;
    callbacks_running--;
}

static void call_callbacks(void) {
    SDK(rocprofiler_configure_callback_tracing_service(context, ROCPROFILER_CALLBACK_TRACING_HSA_CORE_API, NULL, 0,
                                                       dawdles, NULL));
}

static void *call_until_finalized(void *unused) {
    while (!finalized) call_the_runtime();
    return unused;
}

static void count_callbacks(void) {
    int running = callbacks_running;
    finalized = 1;
    usleep(50000);
    printf("running=%d late=%d\n", running, callbacks_after_the_end);
}

static void exit_beside_a_busy_thread(void) {
    at_the_end = count_callbacks;
    become_a_tool(call_callbacks);
    start_thread(call_until_finalized, NULL);
    while (!callbacks_running) usleep(1000);
}

enum { BUFFER_RECORDS = 1024 };
static atomic_long delivered, batches;

static void slow_consumer(rocprofiler_context_id_t id, rocprofiler_buffer_id_t buffer,
                          rocprofiler_record_header_t **headers, size_t count, void *unused, uint64_t dropped) {
    (void)id, (void)buffer, (void)headers, (void)unused, (void)dropped;
    usleep(400000);
    delivered += count;
    batches++;
}

static void call_records(void) {
    rocprofiler_buffer_id_t buffer = {0};
    size_t bytes = BUFFER_RECORDS * sizeof(rocprofiler_buffer_tracing_hsa_api_record_t);
    SDK(rocprofiler_create_buffer(context, bytes, bytes, ROCPROFILER_BUFFER_POLICY_LOSSLESS, slow_consumer, NULL, &buffer));
    SDK(rocprofiler_configure_buffer_tracing_service(context, ROCPROFILER_BUFFER_TRACING_HSA_CORE_API, NULL, 0, buffer));
}

static void outrun_a_slow_tool(void) {
    become_a_tool(call_records);
    long made = 0;
    for (; batches < 6; made++) call_the_runtime();
    printf("%ld\n", (made - delivered) / BUFFER_RECORDS);
    fflush(stdout);
    _exit(0);
}

static void *outlive_main(void *unused) {
    usleep(50000);
    puts("last thread");
    return unused;
}

static void end_by_pthread_exit(void) {
    become_a_tool(call_records);
    start_thread(outlive_main, NULL);
    pthread_exit(NULL);
}

static void *start_after_main(void *main_thread) {
    pthread_join((pthread_t)main_thread, NULL);
    become_a_tool(call_records);
    return outlive_main(NULL);
}

static void start_after_pthread_exit(void) {
    start_thread(start_after_main, (void *)pthread_self());
    pthread_exit(NULL);
}

int main(int argc, char **argv) {
    static const struct scenario scenarios[] = {
        SCENARIO(only_the_fields_in_use),       SCENARIO(direct_doorbell),           SCENARIO(exit_from_a_handler),
        SCENARIO(destroy_a_queue_under_a_lock), SCENARIO(exit_beside_a_busy_thread), SCENARIO(outrun_a_slow_tool),
    };
    REQUIRE(argc == 3);
    /* A runtime's own threads would keep that process alive, traced or not. */
    if (!strcmp(argv[1], "end_by_pthread_exit")) end_by_pthread_exit();
    if (!strcmp(argv[1], "start_after_pthread_exit")) start_after_pthread_exit();
    code_object_path = argv[2];
    start_runtime();
    run_scenario(scenarios, COUNT(scenarios), argv[1]);
}
