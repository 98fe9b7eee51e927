/* The baseline: a tracer of the design that ROCm 7.0's SDK has, with nothing else in it.
 *
 * Every queue is the runtime's intercept queue. Every dispatch gets a new interrupt signal and an
 * asynchronous handler, which reads the dispatch's times and stores a record. A completion signal
 * of the program's own moves to a barrier packet behind the dispatch. */
#include <hsa/hsa.h>
#include <hsa/hsa_ext_amd.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#define HSA(call)                                          \
    do {                                                   \
        if ((call) != HSA_STATUS_SUCCESS) {                \
            fprintf(stderr, "baseline: %s failed\n", #call); \
            _exit(1);                                      \
        }                                                  \
    } while (0)

typedef void (*packet_writer)(const void *packets, uint64_t count);
typedef void (*packet_handler)(const void *packets, uint64_t count, uint64_t index, void *data, packet_writer);

/* ROCr's tables, as far as the slots that are used here. The intercept queue has no export. */
struct table_version { uint32_t major, size, step, unused; };
struct core_table {
    struct table_version version;
    void *earlier[7];
    __typeof__(hsa_queue_create) *queue_create;
};
struct extension_table {
    struct table_version version;
    void *earlier[37];
    __typeof__(hsa_queue_create) *intercept_create;
    hsa_status_t (*intercept_register)(hsa_queue_t *, packet_handler, void *data);
};
struct api_table {
    struct table_version version;
    struct core_table *core;
    struct extension_table *extensions;
};

struct record { uint64_t kernel, start_ns, end_ns; };
struct dispatch { hsa_agent_t agent; hsa_signal_t done; uint64_t kernel; };

enum { RECORDS = 4096 };
/* Not static, so that the compiler keeps the stores. */
struct record baseline_records[RECORDS];
static struct extension_table *extensions;
static atomic_uint_fast64_t submitted, completed, timed;

static bool on_completion(hsa_signal_value_t value, void *data) {
    (void)value;
    struct dispatch *dispatch = data;
    hsa_amd_profiling_dispatch_time_t time;
    HSA(hsa_amd_profiling_get_dispatch_time(dispatch->agent, dispatch->done, &time));
    if (time.start && time.end >= time.start)
        baseline_records[timed++ % RECORDS] = (struct record){dispatch->kernel, time.start, time.end};
    HSA(hsa_signal_destroy(dispatch->done));
    free(dispatch);
    completed++;
    return false;
}

static void write_dispatch(const hsa_kernel_dispatch_packet_t *original, hsa_agent_t agent, packet_writer write) {
    struct dispatch *dispatch = malloc(sizeof *dispatch);
    *dispatch = (struct dispatch){.agent = agent, .kernel = original->kernel_object};
    HSA(hsa_signal_create(1, 0, NULL, &dispatch->done));
    struct { hsa_kernel_dispatch_packet_t kernel; hsa_barrier_and_packet_t barrier; } packets = {
        *original,
        {.header = HSA_PACKET_TYPE_BARRIER_AND | 1 << HSA_PACKET_HEADER_BARRIER,
         .completion_signal = original->completion_signal},
    };
    packets.kernel.completion_signal = dispatch->done;
    submitted++;
    HSA(hsa_amd_signal_async_handler(dispatch->done, HSA_SIGNAL_CONDITION_EQ, 0, on_completion, dispatch));
    write(&packets, original->completion_signal.handle ? 2 : 1);
}

static void on_packets(const void *packets, uint64_t count, uint64_t index, void *agent, packet_writer write) {
    (void)index;
    for (const hsa_kernel_dispatch_packet_t *packet = packets; count--; packet++) {
        if ((packet->header & 0xff) == HSA_PACKET_TYPE_KERNEL_DISPATCH)
            write_dispatch(packet, (hsa_agent_t){(uintptr_t)agent}, write);
        else
            write(packet, 1);
    }
}

static hsa_status_t create_queue(hsa_agent_t agent, uint32_t size, hsa_queue_type32_t type,
                                 void (*on_error)(hsa_status_t, hsa_queue_t *, void *), void *data,
                                 uint32_t private_bytes, uint32_t group_bytes, hsa_queue_t **queue) {
    HSA(extensions->intercept_create(agent, size, type, on_error, data, private_bytes, group_bytes, queue));
    HSA(hsa_amd_profiling_set_profiler_enabled(*queue, 1));
    return extensions->intercept_register(*queue, on_packets, (void *)(uintptr_t)agent.handle);
}

const uint32_t HSA_AMD_TOOL_PRIORITY = 100;

bool OnLoad(struct api_table *table, uint64_t version, uint64_t failed_count, const char *const *failed) {
    (void)version, (void)failed_count, (void)failed;
    extensions = table->extensions;
    table->core->queue_create = create_queue;
    return true;
}

/* Gives up after some seconds, so that a lost handler makes the run void and doesn't hang it. */
uint64_t bench_deliver(void) {
    for (int naps = 0; completed != submitted && naps < 20000; naps++) usleep(200);
    return timed;
}
