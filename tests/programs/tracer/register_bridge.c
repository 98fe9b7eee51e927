/* Does for a distribution's ROCr what AMD's own build does by itself: offers the real HSA table to
 * whichever register library is loaded. Name it in HSA_TOOLS_LIB. */
#include "events.h"

#include <dlfcn.h>
#include <rocprofiler-register/rocprofiler-register.h>
#include <stdbool.h>

static uint32_t import_version(void) { return 11400; }

bool OnLoad(void *table, uint64_t version, uint64_t failed_count, const char *const *failed) {
    (void)version, (void)failed_count, (void)failed;
    __typeof__(rocprofiler_register_library_api_table) *offer =
        dlsym(RTLD_DEFAULT, "rocprofiler_register_library_api_table");
    Dl_info library;
    REQUIRE(offer && dladdr(offer, &library));
    rocprofiler_register_library_indentifier_t id;
    note("offering library=%s", library.dli_fname);
    note("offered status=%d", offer("hsa", import_version, import_version(), &table, 1, &id));
    return true;
}
