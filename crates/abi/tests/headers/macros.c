// Exercises the parts of the C headers that are code. Valid as C and as C++.

#include <assert.h>
#include <rocprofiler-register/rocprofiler-register.h>
#include <rocprofiler-sdk/context.h>
#include <stdio.h>
#include <string.h>

#define LIBRARY example
ROCPROFILER_REGISTER_DEFINE_IMPORT(LIBRARY, ROCPROFILER_REGISTER_COMPUTE_VERSION_3(1, 2, 3))

int main(void) {
    assert(rocprofiler_register_import_example() == 10203);
    assert(ROCPROFILER_REGISTER_IMPORT_FUNC(LIBRARY)() == 10203);
    assert(ROCPROFILER_REGISTER_COMPUTE_VERSION_2(1 + 1, 3) == 20300);

    assert(ROCPROFILER_SDK_COMPUTE_VERSION(ROCPROFILER_VERSION_MAJOR, ROCPROFILER_VERSION_MINOR,
                                           ROCPROFILER_VERSION_PATCH) == ROCPROFILER_VERSION);
    char version[32];
    snprintf(version, sizeof version, "%d.%d.%d", ROCPROFILER_VERSION_MAJOR, ROCPROFILER_VERSION_MINOR,
             ROCPROFILER_VERSION_PATCH);
    assert(strcmp(version, ROCPROFILER_VERSION_STRING) == 0);

    rocprofiler_record_header_t header;
    header.category = 1;
    header.kind = 11;
    assert(header.hash == rocprofiler_record_header_compute_hash(1, 11));
    assert(ROCPROFILER_CONTEXT_NONE.handle == 0);
}
