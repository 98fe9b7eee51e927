/* `interpreter MODULE`: links no runtime, loads the module locally as Python does, runs it, and
 * prints the files that are loaded by then. */
#include "tracer/events.h"

#include <dlfcn.h>
#include <link.h>

static int print(struct dl_phdr_info *library, size_t size, void *unused) {
    (void)size, (void)unused;
    return puts(library->dlpi_name) < 0;
}

int main(int argc, char **argv) {
    REQUIRE(argc == 2);
    void *module = dlopen(argv[1], RTLD_NOW | RTLD_LOCAL);
    if (!module) fprintf(stderr, "%s\n", dlerror());
    REQUIRE(module);
    ((void (*)(void))dlsym(module, "forward"))();
    dl_iterate_phdr(print, NULL);
}
