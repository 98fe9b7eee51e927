/* hsa_worker CODE_OBJECT: the benchmarks' raw HSA work. */
#define _GNU_SOURCE
#include <fcntl.h>
#include <pthread.h>

#include "worker.h"

#define HSA(call) REQUIRE((call) == HSA_STATUS_SUCCESS)

enum { QUEUE_SIZE = 4096, IN_ORDER = 1 << HSA_PACKET_HEADER_BARRIER };

static hsa_queue_t *queue;
static hsa_signal_t drained;
static uint64_t kernel;

static hsa_status_t first_gpu(hsa_agent_t agent, void *gpu) {
    hsa_device_type_t type;
    HSA(hsa_agent_get_info(agent, HSA_AGENT_INFO_DEVICE, &type));
    *(hsa_agent_t *)gpu = agent;
    return type == HSA_DEVICE_TYPE_GPU ? HSA_STATUS_INFO_BREAK : HSA_STATUS_SUCCESS;
}

static void load_kernel(hsa_agent_t gpu, const char *path) {
    hsa_code_object_reader_t reader;
    hsa_executable_t executable;
    hsa_executable_symbol_t symbol;
    int file = open(path, O_RDONLY);
    REQUIRE(file >= 0);
    HSA(hsa_code_object_reader_create_from_file(file, &reader));
    HSA(hsa_executable_create_alt(HSA_PROFILE_FULL, HSA_DEFAULT_FLOAT_ROUNDING_MODE_DEFAULT, NULL, &executable));
    HSA(hsa_executable_load_agent_code_object(executable, gpu, reader, NULL, NULL));
    HSA(hsa_executable_freeze(executable, NULL));
    HSA(hsa_executable_get_symbol_by_name(executable, "empty.kd", &gpu, &symbol));
    HSA(hsa_executable_symbol_get_info(symbol, HSA_EXECUTABLE_SYMBOL_INFO_KERNEL_OBJECT, &kernel));
}

static void submit_packet(uint16_t header, const void *packet) {
    uint64_t index = hsa_queue_add_write_index_screlease(queue, 1);
    while (index - hsa_queue_load_read_index_scacquire(queue) >= QUEUE_SIZE) let_the_device_work();
    char *slot = (char *)queue->base_address + index % QUEUE_SIZE * 64;
    memcpy(slot + 2, (const char *)packet + 2, 62);
    __atomic_store_n((uint16_t *)slot, header, __ATOMIC_RELEASE);
    hsa_signal_store_screlease(queue->doorbell_signal, (hsa_signal_value_t)index);
}

static void submit(int calls) {
    const hsa_kernel_dispatch_packet_t packet = {
        .setup = 1,
        .workgroup_size_x = 64, .workgroup_size_y = 1, .workgroup_size_z = 1,
        .grid_size_x = 64, .grid_size_y = 1, .grid_size_z = 1,
        .kernel_object = kernel,
    };
    for (int i = 0; i < calls; i++) submit_packet(HSA_PACKET_TYPE_KERNEL_DISPATCH | IN_ORDER, &packet);
}

static void call(int calls) {
    uint16_t version;
    for (int i = 0; i < calls; i++) HSA(hsa_system_get_info(HSA_SYSTEM_INFO_VERSION_MAJOR, &version));
}

static void range(int calls) {
    int (*push)(const char *) = dlsym(RTLD_DEFAULT, "roctxRangePushA"), (*pop)(void) = dlsym(RTLD_DEFAULT, "roctxRangePop");
    REQUIRE(push && pop);
    for (int i = 0; i < calls; i++) push("step"), pop();
}

/* A process uses one number of threads. They live on, so that their CPU time can be read. */
static pthread_barrier_t turn;
static int share;

static void *call_in_turns(void *unused) {
    for (;;) {
        pthread_barrier_wait(&turn);
        call(share);
        pthread_barrier_wait(&turn);
    }
    return unused;
}

static void call_on(int threads, int calls) {
    if (!share) {
        pthread_t thread;
        pthread_barrier_init(&turn, NULL, threads + 1);
        for (int i = 0; i < threads; i++) REQUIRE(!pthread_create(&thread, NULL, call_in_turns, NULL));
    }
    share = calls / threads;
    pthread_barrier_wait(&turn);
    pthread_barrier_wait(&turn);
}

static void call_on_1(int calls) { call_on(1, calls); }
static void call_on_2(int calls) { call_on(2, calls); }
static void call_on_8(int calls) { call_on(8, calls); }

static void drain(void) {
    hsa_signal_store_relaxed(drained, 1);
    submit_packet(HSA_PACKET_TYPE_BARRIER_AND | IN_ORDER, &(hsa_barrier_and_packet_t){.completion_signal = drained});
    while (hsa_signal_load_scacquire(drained)) let_the_device_work();
}

int main(int argc, char **argv) {
    static const struct work works[] = {
        {"submit", submit, drain},      {"call", call, NULL},           {"range", range, NULL},
        {"call-on-1", call_on_1, NULL}, {"call-on-2", call_on_2, NULL}, {"call-on-8", call_on_8, NULL},
        {NULL, NULL, NULL},
    };
    hsa_agent_t gpu;
    REQUIRE(argc == 2);
    HSA(hsa_init());
    REQUIRE(hsa_iterate_agents(first_gpu, &gpu) == HSA_STATUS_INFO_BREAK);
    load_kernel(gpu, argv[1]);
    HSA(hsa_signal_create(0, 0, NULL, &drained));
    HSA(hsa_queue_create(gpu, QUEUE_SIZE, HSA_QUEUE_TYPE_MULTI, NULL, NULL, UINT32_MAX, UINT32_MAX, &queue));
    watch_queue(queue);
    serve(works);
}
