/* `host [LIBRARY]`: links no HIP, and loads a plugin locally, as Python does. With $HSA_FIRST it
 * starts HSA before that. */
#include "tracer/events.h"

#include <dlfcn.h>
#include <hsa/hsa.h>
#include <link.h>

static int note_library(struct dl_phdr_info *library, size_t size, void *unused) {
    (void)size, (void)unused;
    if (strrchr(library->dlpi_name, '/')) note("library file=%s", strrchr(library->dlpi_name, '/') + 1);
    return 0;
}

int main(int argc, char **argv) {
    dl_iterate_phdr(note_library, NULL);
    note("threads count=%ld", status_field("/proc/self/status", "Threads:"));
    int count, (*too_early)(int *) = dlsym(RTLD_DEFAULT, "hipGetDeviceCount");
    if (too_early) note("too_early result=%d", too_early(&count));
    if (getenv("HSA_FIRST")) REQUIRE(hsa_init() == HSA_STATUS_SUCCESS);
    if (argc > 1) {
        void *plugin = dlopen(argv[1], RTLD_NOW | RTLD_LOCAL);
        REQUIRE(plugin);
        ((void (*)(void))dlsym(plugin, "plugin_work"))();
    }
    note("main_returns");
}
