// Loads a tool and calls it as Kokkos does, around kernels that have only their labels to tell them apart.
#include <dlfcn.h>
#include <hip/hip_runtime.h>

#include <cstdint>
#include <cstdlib>
#include <string>

__global__ void hip_parallel_launch() {}

template <class... Arguments> static void tell(const std::string &event, Arguments... arguments) {
    static void *tool = dlopen(getenv("KOKKOS_TOOLS_LIBS"), RTLD_NOW | RTLD_GLOBAL);
    void *hook = tool ? dlsym(tool, ("kokkosp_" + event).c_str()) : nullptr;
    if (!hook) abort();
    reinterpret_cast<void (*)(Arguments...)>(hook)(arguments...);
}

int main() {
    bool settings[256] = {true};
    tell("request_tool_settings", 1u, settings);
    if (settings[0]) return 1;

    uint32_t section;
    uint64_t id = 0;
    tell("create_profile_section", "section", &section);
    tell("push_profile_region", "region");
    for (std::string pattern : {"for", "reduce", "scan"}) {
        tell("start_profile_section", section);
        tell("begin_parallel_" + pattern, ("my " + pattern).c_str(), 0u, &id);
        hip_parallel_launch<<<1, 1>>>();
        tell("end_parallel_" + pattern, id);
        tell("stop_profile_section", section);
    }
    tell("begin_fence", "fence", 0u, &id);
    hipError_t result = hipDeviceSynchronize();
    tell("end_fence", id);
    tell("profile_event", "event");
    tell("pop_profile_region");
    tell("destroy_profile_section", section);
    return result;
}
