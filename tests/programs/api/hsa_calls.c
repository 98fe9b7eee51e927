/* Calls into each of HSA's tables. The tests look at what lies between "begin" and "end". */
#include "pools.h"

#include <hsa/hsa_ext_finalize.h>
#include <hsa/hsa_ext_image.h>

#include "calls.h"

static hsa_status_t ask_for_type(hsa_agent_t agent, void *type) {
    HSA(hsa_agent_get_info(agent, HSA_AGENT_INFO_DEVICE, type));
    return HSA_STATUS_INFO_BREAK;
}

static void on_free(void *memory, void *data) { (void)memory, (void)data; }

static void core_calls(void) {
    hsa_signal_t signal = {0};
    /* A tool that follows this at the entry finds nothing there. */
    const char *text = (const char *)16;
    hsa_device_type_t type;
    hsa_isa_t isa;
    uint16_t major;
    CALL(hsa_system_get_info, HSA_SYSTEM_INFO_VERSION_MAJOR, &major);
    CALL(hsa_agent_get_info, (hsa_agent_t){0}, HSA_AGENT_INFO_DEVICE, &type);
    CALL(hsa_signal_create, -41, 0, NULL, &signal);
    note("made signal=%lu place=%lu", signal.handle, (uintptr_t)&signal);
    CALL(hsa_signal_exchange_relaxed, signal, 42);
    CALL(hsa_signal_wait_scacquire, signal, HSA_SIGNAL_CONDITION_GTE, 42, UINT64_MAX, HSA_WAIT_STATE_ACTIVE);
    CALL(hsa_signal_destroy, signal);
    CALL(hsa_status_string, HSA_STATUS_SUCCESS, &text);
    CALL(hsa_isa_from_name, "no such chip", &isa);
    CALL(hsa_iterate_agents, ask_for_type, &type);
}

/* These lie all along the table, on both sides of each slot that a later release inserted. */
static void amd_calls(hsa_amd_memory_pool_t pool, hsa_queue_t *queue, hsa_signal_t *signal) {
    hsa_agent_t gpu = gpus[0].agent;
    hsa_amd_coherency_type_t coherency;
    hsa_amd_memory_pool_access_t access;
    hsa_amd_pointer_info_t info = {.size = sizeof info};
    volatile hsa_signal_value_t *value;
    uint32_t mask[8];
    void *memory;
    bool can;
    CALL(hsa_amd_coherency_get_type, gpu, &coherency);
    CALL(hsa_amd_memory_pool_allocate, pool, 8192, 0, &memory);
    note("allocated address=%lu", (uintptr_t)memory);
    CALL(hsa_amd_agent_memory_pool_get_info, gpu, pool, HSA_AMD_AGENT_MEMORY_POOL_INFO_ACCESS, &access);
    CALL(hsa_amd_agents_allow_access, 1, &gpu, NULL, memory);
    CALL(hsa_amd_memory_pool_can_migrate, pool, pool, &can);
    CALL(hsa_amd_pointer_info, memory, &info, NULL, NULL, NULL);
    CALL(hsa_amd_pointer_info_set_userdata, memory, &can);
    CALL(hsa_amd_signal_create, 3, 0, NULL, HSA_AMD_SIGNAL_AMD_GPU_ONLY, signal);
    CALL(hsa_amd_queue_set_priority, queue, HSA_AMD_QUEUE_PRIORITY_NORMAL);
    CALL(hsa_amd_memory_lock_to_pool, NULL, 0, NULL, 0, pool, 0, NULL);
    CALL(hsa_amd_register_deallocation_callback, memory, on_free, NULL);
    CALL(hsa_amd_deregister_deallocation_callback, memory, on_free);
    CALL(hsa_amd_signal_value_pointer, *signal, &value);
    CALL(hsa_amd_queue_cu_get_mask, queue, 256, mask);
    CALL(hsa_amd_memory_pool_free, memory);
}

static void image_calls(void) {
    hsa_ext_image_format_t format = {HSA_EXT_IMAGE_CHANNEL_TYPE_FLOAT, HSA_EXT_IMAGE_CHANNEL_ORDER_R};
    CALL(hsa_ext_image_get_capability, gpus[0].agent, HSA_EXT_IMAGE_GEOMETRY_2D, &format, NULL);
    CALL(hsa_ext_sampler_create, gpus[0].agent, NULL, NULL);
}

/* No finalizer is installed, so the runtime refuses both. */
static void finalizer(void) {
    hsa_ext_program_t program = {0};
    hsa_code_object_t code;
    note("begin");
    CALL(hsa_ext_program_destroy, program);
    /* Its fourth argument is passed in memory. */
    CALL(hsa_ext_program_finalize, program, (hsa_isa_t){7}, -1, (hsa_ext_control_directives_t){.required_dim = 3}, "-O9",
         HSA_CODE_OBJECT_TYPE_PROGRAM, &code);
    note("end");
}

static void three_tables(void) {
    hsa_amd_memory_pool_t pool = pool_of(cpu);
    struct queue queue = new_queue(0, 64);
    hsa_signal_t signal;
    note("begin");
    core_calls();
    amd_calls(pool, queue.hsa, &signal);
    image_calls();
    note("end");
    HSA(hsa_signal_destroy(signal));
}

static void *one_call(void *unused) {
    uint16_t major;
    CALL(hsa_system_get_info, HSA_SYSTEM_INFO_VERSION_MAJOR, &major);
    return unused;
}

/* Six calls with 0, 11, 22, 22, 11 and 0 pushed: the fourth on another thread, the fifth hsa_status_string. */
static void pushed_ids(void) {
    const char *text;
    note("begin");
    one_call(NULL);
    ask_logger("logger_push", 11);
    one_call(NULL);
    ask_logger("logger_push", 22);
    one_call(NULL);
    join(start_thread(one_call, NULL));
    ask_logger("logger_pop", 0);
    CALL(hsa_status_string, HSA_STATUS_SUCCESS, &text);
    ask_logger("logger_pop", 0);
    one_call(NULL);
    note("end");
}

static hsa_status_t tell_logger(hsa_agent_t agent, void *what) {
    (void)agent;
    ask_logger(what, 0);
    return HSA_STATUS_INFO_BREAK;
}

/* The context stops inside one call and starts inside another. */
static void stop_and_start(void) {
    note("begin");
    CALL(hsa_iterate_agents, tell_logger, "logger_stop");
    one_call(NULL);
    CALL(hsa_iterate_agents, tell_logger, "logger_start");
    one_call(NULL);
    note("end");
}

/* Three kernels and a copy outlast the calls that submit them. */
static void held_work(void) {
    struct queue queue = new_queue(0, 64);
    void *host = shared_memory(cpu, 1 << 16), *device = shared_memory(gpus[0].agent, 1 << 16);
    hsa_signal_t gate = new_signal(1), copied = new_signal(1);
    note("begin");
    barrier(queue, gate, NO_SIGNAL);
    uint64_t index = 0;
    for (int i = 0; i < 3; i++) write_dispatch(queue, index = claim(queue), PLAIN, NO_SIGNAL);
    ring(queue, index);
    HSA(hsa_amd_memory_async_copy(device, gpus[0].agent, host, cpu, 1 << 16, 1, &gate, copied));
    note("opening now=%lu", now_ns());
    hsa_signal_store_screlease(gate, 0);
    wait_for(copied, 0);
    synchronise(queue);
    note("end");
}

MAIN(SCENARIO(three_tables), SCENARIO(finalizer), SCENARIO(pushed_ids), SCENARIO(stop_and_start), SCENARIO(held_work))
