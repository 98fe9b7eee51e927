/* Does for a distribution's HIP what AMD's own build does by itself, for one call: sends it through a
 * table of $SLOTS slots, which it offers to the register library. An unmapped page follows the table. */
#include "tracer/events.h"

#include <dlfcn.h>
#include <rocprofiler-register/rocprofiler-register.h>
#include <rocprofiler-sdk/hip/runtime_api_id.h>
#include <sys/mman.h>

enum { SLOT = ROCPROFILER_HIP_RUNTIME_API_ID_hipGetDeviceCount, ROOM = 1 << 16 };

static uint32_t import_version(void) { return 70200; }

static void **offer(void) {
    size_t count = atoi(getenv("SLOTS"));
    char *pages = mmap(NULL, 2 * ROOM, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    REQUIRE(mprotect(pages + ROOM, ROOM, PROT_NONE) == 0);
    void **slots = (void **)(pages + ROOM) - count, *table = slots - 1;
    void *real = dlsym(RTLD_NEXT, "hipGetDeviceCount");
    *(size_t *)table = (count + 1) * sizeof *slots;
    for (size_t at = 0; at < count; at++) slots[at] = real;

    rocprofiler_register_library_indentifier_t id;
    REQUIRE(rocprofiler_register_library_api_table("hip", import_version, import_version(), &table, 1, &id) == 0);
    for (size_t at = ROCPROFILER_HIP_RUNTIME_API_ID_LAST; at < count; at++) REQUIRE(slots[at] == real);
    return slots;
}

int hipGetDeviceCount(int *count) {
    static void **slots;
    if (!slots) slots = offer();
    return ((int (*)(int *))slots[SLOT])(count);
}

const char *hipGetCmdName(unsigned kind) {
    return ((const char *(*)(unsigned))dlsym(RTLD_NEXT, "hipGetCmdName"))(kind);
}
