/* Compares what the SDK says of the machine's agents with what the runtimes say, and prints the runtimes'
 * GPUs by their PCI addresses. `agents [HIP_LIBRARY]` */
#include "events.h"

#include <dlfcn.h>
#include <hsa/hsa.h>
#include <hsa/hsa_ext_amd.h>
#include <rocprofiler-sdk/registration.h>
#include <rocprofiler-sdk/rocprofiler.h>

#define HSA(call) REQUIRE((call) == HSA_STATUS_SUCCESS)
#define SDK(call) REQUIRE((call) == ROCPROFILER_STATUS_SUCCESS)

rocprofiler_status_t wavetap_query_hip_device(uint64_t agent, uint32_t *device);

static const rocprofiler_agent_v0_t *told[256];
static size_t told_count, cpus, gpus, others;

static rocprofiler_status_t keep(rocprofiler_agent_version_t version, const void **agents, size_t count,
                                 void *data) {
    (void)version, (void)data;
    REQUIRE(count <= COUNT(told));
    memcpy(told, agents, count * sizeof *agents);
    told_count = count;
    return ROCPROFILER_STATUS_SUCCESS;
}

static void ask_the_sdk(void) {
    SDK(rocprofiler_query_available_agents(ROCPROFILER_AGENT_INFO_VERSION_0, keep, sizeof **told, NULL));
}

#define EACH(agent, kind)                                                                   \
    for (const rocprofiler_agent_v0_t **at = told, *agent; at < told + told_count; at++) \
        if ((agent = *at)->type == ROCPROFILER_AGENT_TYPE_##kind)

static uint32_t number(hsa_agent_t agent, int attribute) {
    uint32_t value = 0;
    HSA(hsa_agent_get_info(agent, attribute, &value));
    return value;
}

static const rocprofiler_agent_v0_t *gpu_at(uint32_t domain, uint32_t location) {
    printf(" %x.%x", location >> 8, location & 0xff);
    EACH(gpu, GPU) if (gpu->domain == domain && gpu->location_id == location) return gpu;
    REQUIRE(!"the SDK lists the GPU");
}

static hsa_status_t compare(hsa_agent_t agent, void *unused) {
    (void)unused;
    uint32_t type = number(agent, HSA_AGENT_INFO_DEVICE);
    ++*(type == HSA_DEVICE_TYPE_CPU ? &cpus : type == HSA_DEVICE_TYPE_GPU ? &gpus : &others);
    if (type != HSA_DEVICE_TYPE_GPU) return HSA_STATUS_SUCCESS;
    const rocprofiler_agent_v0_t *gpu =
        gpu_at(number(agent, HSA_AMD_AGENT_INFO_DOMAIN), number(agent, HSA_AMD_AGENT_INFO_BDFID));
    char name[64];
    HSA(hsa_agent_get_info(agent, HSA_AGENT_INFO_NAME, name));
    REQUIRE(gpu->runtime_visibility.hsa);
    REQUIRE(!strcmp(gpu->name, name) || getenv("HSA_OVERRIDE_GFX_VERSION"));
    REQUIRE(gpu->cu_count == number(agent, HSA_AMD_AGENT_INFO_COMPUTE_UNIT_COUNT));
    REQUIRE(gpu->wave_front_size == number(agent, HSA_AGENT_INFO_WAVEFRONT_SIZE));
    REQUIRE(gpu->max_waves_per_cu == number(agent, HSA_AMD_AGENT_INFO_MAX_WAVES_PER_CU));
    REQUIRE(gpu->num_shader_banks == number(agent, HSA_AMD_AGENT_INFO_NUM_SHADER_ENGINES));
    REQUIRE(gpu->device_id == number(agent, HSA_AMD_AGENT_INFO_CHIP_ID));
    return HSA_STATUS_SUCCESS;
}

static void compare_with_hip(const char *library) {
    void *hip = dlopen(library, RTLD_LAZY);
    REQUIRE(hip);
    int (*count_devices)(int *) = dlsym(hip, "hipGetDeviceCount"), count = 0;
    int (*bus_id)(char *, int, int) = dlsym(hip, "hipDeviceGetPCIBusId");
    /* It fails if there is none. */
    count_devices(&count);
    ask_the_sdk();
    printf("\nhip");
    for (int device = 0; device < count; device++) {
        char text[32];
        uint32_t domain, bus, slot, function, number;
        REQUIRE(bus_id(text, sizeof text, device) == 0);
        REQUIRE(sscanf(text, "%x:%x:%x.%x", &domain, &bus, &slot, &function) == 4);
        const rocprofiler_agent_v0_t *gpu = gpu_at(domain, bus << 8 | slot << 3 | function);
        SDK(wavetap_query_hip_device(gpu->id.handle, &number));
        REQUIRE(gpu->runtime_visibility.hip && number == (uint32_t)device);
    }
    EACH(gpu, GPU) count -= gpu->runtime_visibility.hip;
    REQUIRE(count == 0);
}

static rocprofiler_tool_configure_result_t *configure(uint32_t version, const char *text, uint32_t priority,
                                                      rocprofiler_client_id_t *id) {
    (void)version, (void)text, (void)priority, (void)id;
    static rocprofiler_tool_configure_result_t result = {sizeof result, NULL, NULL, NULL};
    return &result;
}

int main(int argc, char **argv) {
    SDK(rocprofiler_force_configure(configure));
    /* Tools ask first before any runtime is up. */
    ask_the_sdk();
    size_t at_first = told_count;
    printf("foreseen");
    EACH(gpu, GPU) if (gpu->runtime_visibility.hsa) gpu_at(gpu->domain, gpu->location_id);
    if (getenv("LATER_LIST")) setenv("ROCR_VISIBLE_DEVICES", getenv("LATER_LIST"), 1);

    HSA(hsa_init());
    ask_the_sdk();
    REQUIRE(told_count == at_first);
    printf("\nhsa");
    HSA(hsa_iterate_agents(compare, NULL));
    if (argc > 1) compare_with_hip(argv[1]);
    printf("\ncpus %zu\nothers %zu\n", cpus, others);
    EACH(cpu, CPU) cpus--;
    EACH(gpu, GPU) gpus -= gpu->runtime_visibility.hsa;
    REQUIRE(cpus == 0 && gpus == 0);
}
