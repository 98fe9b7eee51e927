/* An SDK that prints what it is given. TAG tells its builds apart. */
#include <inttypes.h>
#include <stdio.h>

#include "table.h"

__attribute__((constructor)) static void loaded(void) { dprintf(1, "%s loaded\n", TAG); }

int rocprofiler_set_api_table(const char *name, uint64_t version, uint64_t instance, void **tables,
                              uint64_t count) {
    dprintf(1, "%s got %s#%" PRIu64 " v%" PRIu64 " x%" PRIu64 "\n", TAG, name, instance, version, count);
    const struct table *last = tables[count - 1];
    return last->on_handover ? last->on_handover() : 0;
}
