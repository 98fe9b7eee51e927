/* The three domains of HSA. Run as `hsa_domains CODE_OBJECT`. */
#include <fcntl.h>
#include <roctracer/roctracer_hsa.h>

#include "client.h"

static hsa_agent_t cpu, gpu;
static hsa_amd_memory_pool_t host_memory, device_memory;

static hsa_status_t keep_pool(hsa_amd_memory_pool_t pool, void *place) {
    return *(hsa_amd_memory_pool_t *)place = pool, HSA_STATUS_INFO_BREAK;
}

static hsa_status_t keep_agent(hsa_agent_t agent, void *unused) {
    (void)unused;
    hsa_device_type_t type;
    OK(hsa_agent_get_info(agent, HSA_AGENT_INFO_DEVICE, &type));
    *(type == HSA_DEVICE_TYPE_GPU ? &gpu : &cpu) = agent;
    hsa_amd_agent_iterate_memory_pools(agent, keep_pool, type == HSA_DEVICE_TYPE_GPU ? &device_memory : &host_memory);
    return HSA_STATUS_SUCCESS;
}

static hsa_api_data_t entered[HSA_API_ID_NUMBER], exited[HSA_API_ID_NUMBER];
static hsa_evt_data_t events[HSA_EVT_ID_NUMBER];
static roctracer_record_t copy_call, copy;
static uint32_t main_thread;

static void on_call(uint32_t domain, uint32_t op, const void *data, void *arg) {
    const hsa_api_data_t *call = data;
    REQUIRE(domain == ACTIVITY_DOMAIN_HSA_API && arg == entered);
    if (thread_id() != main_thread) return;
    if (call->phase == ACTIVITY_API_PHASE_ENTER) *call->phase_data = ~call->correlation_id, entered[op] = *call;
    else REQUIRE(*call->phase_data == ~call->correlation_id), exited[op] = *call;
}

static void on_event(uint32_t domain, uint32_t op, const void *data, void *arg) {
    REQUIRE(domain == ACTIVITY_DOMAIN_HSA_EVT && arg == events);
    events[op] = *(const hsa_evt_data_t *)data;
    if (op == HSA_EVT_ID_CODEOBJ) REQUIRE(strlen(events[op].codeobj.uri) == events[op].codeobj.uri_length);
}

static void on_records(const char *begin, const char *end, void *unused) {
    (void)unused;
    EACH_RECORD(record, begin, end) {
        roctracer_record_t *place = record->domain == ACTIVITY_DOMAIN_HSA_OPS ? &copy : &copy_call;
        REQUIRE(place->end_ns == 0);
        *place = *record;
    }
}

static void code_object_events(const char *path) {
    hsa_code_object_reader_t reader;
    hsa_executable_t executable;
    int file = open(path, O_RDONLY);
    OK(hsa_code_object_reader_create_from_file(file, &reader));
    OK(hsa_executable_create_alt(HSA_PROFILE_FULL, HSA_DEFAULT_FLOAT_ROUNDING_MODE_DEFAULT, NULL, &executable));
    OK(hsa_executable_load_agent_code_object(executable, gpu, reader, NULL, NULL));
    OK(hsa_executable_freeze(executable, NULL));
    hsa_evt_data_t loaded = events[HSA_EVT_ID_CODEOBJ];
    REQUIRE(loaded.codeobj.load_size > 0 && !loaded.codeobj.unload && strstr(loaded.codeobj.uri, "kernels.co"));
    OK(hsa_executable_destroy(executable));
    REQUIRE(events[HSA_EVT_ID_CODEOBJ].codeobj.unload);
    REQUIRE(events[HSA_EVT_ID_CODEOBJ].codeobj.load_base == loaded.codeobj.load_base);
}

int main(int argc, char **argv) {
    REQUIRE(argc == 2);
    main_thread = thread_id();
    roctracer_properties_t properties = pool_of(4096, on_records, NULL);
    OK(roctracer_open_pool(&properties));
    OK(roctracer_enable_domain_callback(ACTIVITY_DOMAIN_HSA_API, on_call, entered));
    OK(roctracer_enable_domain_callback(ACTIVITY_DOMAIN_HSA_EVT, on_event, events));
    OK(roctracer_enable_domain_activity(ACTIVITY_DOMAIN_HSA_OPS));
    OK(roctracer_enable_op_activity(ACTIVITY_DOMAIN_HSA_API, HSA_API_ID_hsa_amd_memory_async_copy));
    OK(hsa_init());
    OK(hsa_iterate_agents(keep_agent, NULL));
    uint32_t node;
    OK(hsa_agent_get_info(gpu, (hsa_agent_info_t)HSA_AMD_AGENT_INFO_DRIVER_NODE_ID, &node));

    char *host, *device;
    OK(hsa_amd_memory_pool_allocate(device_memory, 8192, 0, (void **)&device));
    const hsa_evt_data_t *allocation = &events[HSA_EVT_ID_ALLOCATE], *access = &events[HSA_EVT_ID_DEVICE];
    REQUIRE(allocation->allocate.ptr == device && allocation->allocate.size == 8192);
    REQUIRE(allocation->allocate.global_flag & HSA_AMD_MEMORY_POOL_GLOBAL_FLAG_COARSE_GRAINED);
    REQUIRE(access->device.ptr == device && access->device.agent.handle == gpu.handle);
    OK(hsa_amd_memory_pool_allocate(host_memory, 8192, 0, (void **)&host));
    REQUIRE(entered[HSA_API_ID_hsa_amd_memory_pool_allocate].args.hsa_amd_memory_pool_allocate.ptr == (void **)&host);
    OK(hsa_amd_agents_allow_access(1, &gpu, NULL, host));
    REQUIRE(access->device.ptr == host && access->device.type == HSA_DEVICE_TYPE_GPU && access->device.id == node);
    OK(hsa_memory_copy(host + 64, host, 48));
    REQUIRE(events[HSA_EVT_ID_MEMCOPY].memcopy.dst == host + 64 && events[HSA_EVT_ID_MEMCOPY].memcopy.size == 48);

    hsa_signal_t done;
    OK(hsa_signal_create(1, 0, NULL, &done));
    REQUIRE(hsa_signal_load_relaxed(done) == 1);
    REQUIRE(exited[HSA_API_ID_hsa_signal_load_relaxed].hsa_signal_value_t_retval == 1);
    OK(hsa_amd_memory_async_copy(device, gpu, host, cpu, 8192, 0, NULL, done));
    while (hsa_signal_wait_scacquire(done, HSA_SIGNAL_CONDITION_EQ, 0, UINT64_MAX, HSA_WAIT_STATE_BLOCKED)) {}
    OK(roctracer_flush_activity());
    uint64_t id = entered[HSA_API_ID_hsa_amd_memory_async_copy].correlation_id;
    REQUIRE(copy_call.correlation_id == id && copy_call.thread_id == main_thread);
    REQUIRE(copy.correlation_id == id && copy.op == HSA_OP_ID_COPY && copy.bytes == 8192);
    REQUIRE(copy.device_id == (int)node && copy_call.begin_ns <= copy.begin_ns && copy.begin_ns <= copy.end_ns);

    /* HSA refuses a copy without pitched pointers, after the client has seen its arguments. */
    hsa_dim3_t range = {3, 5, 7};
    hsa_status_t refusal =
        hsa_amd_memory_async_copy_rect(NULL, NULL, NULL, NULL, &range, gpu, hsaDeviceToHost, 0, NULL, done);
    const hsa_api_data_t *call = &exited[HSA_API_ID_hsa_amd_memory_async_copy_rect];
    REQUIRE(refusal != HSA_STATUS_SUCCESS && call->hsa_status_t_retval == refusal);
    REQUIRE(!memcmp(&call->args.hsa_amd_memory_async_copy_rect.range__val, &range, sizeof range));
    REQUIRE(call->args.hsa_amd_memory_async_copy_rect.dir == hsaDeviceToHost);
    REQUIRE(call->args.hsa_amd_memory_async_copy_rect.completion_signal.handle == done.handle);

    OK(hsa_amd_memory_pool_free(device));
    REQUIRE(allocation->allocate.ptr == device && allocation->allocate.size == 0);
    code_object_events(argv[1]);
}
