// loader [LIBRARY]...: loads those libraries, uses what they offer and runs a kernel. It prints whether it is
// secure, and each variable that a library in the virtual GPU's folder asks for.
#include <dlfcn.h>
#include <hip/hip_runtime.h>
#include <sys/auxv.h>
#include <unistd.h>

#include <cstdio>
#include <cstring>
#include <vector>

#define REQUIRE(condition) ((condition) ? (void)0 : (fprintf(stderr, "not %s\n", #condition), _exit(99)))

#ifndef __HIP_DEVICE_COMPILE__
extern "C" char *watched_getenv(const char *name) __asm__("getenv");

char *watched_getenv(const char *name) {
    Dl_info caller;
    if (dladdr(__builtin_return_address(0), &caller) && !strncmp(caller.dli_fname, OURS, strlen(OURS)))
        dprintf(STDOUT_FILENO, "asked %s\n", name);
    size_t length = strlen(name);
    for (char **entry = environ; entry && *entry; entry++)
        if (!strncmp(*entry, name, length) && (*entry)[length] == '=') return *entry + length + 1;
    return nullptr;
}
#endif

extern "C" __global__ void set(int *place) { *place = 7; }

template <typename... Arguments> static void use(void *library, const char *name, Arguments... arguments) {
    if (auto function = (void (*)(Arguments...))dlsym(library, name)) function(arguments...);
}

int main(int argc, char **argv) {
    std::vector<void *> libraries;
    for (int i = 1; i < argc; i++) REQUIRE(libraries.emplace_back(dlopen(argv[i], RTLD_NOW | RTLD_GLOBAL)));
    for (void *library : libraries) {
        const unsigned hip_calls = 3;
        unsigned numbers[3];
        use(library, "roctxMarkA", "a mark");
        use(library, "kokkosp_profile_event", "an event");
        use(library, "hipGetDeviceCount", numbers);
        use(library, "amd_dbgapi_get_version", numbers, numbers + 1, numbers + 2);
        use(library, "roctracer_enable_domain_callback", hip_calls, +[] {}, nullptr);
    }
    int *place;
    REQUIRE(hipHostMalloc(&place, sizeof *place) == hipSuccess);
    set<<<1, 1>>>(place);
    REQUIRE(hipDeviceSynchronize() == hipSuccess && *place == 7);
    dprintf(STDOUT_FILENO, "secure %lu\n", getauxval(AT_SECURE));
}
