/* A library to register from, under any file name. With TOOL it is a tool instead. */
#include <stdint.h>

#include "table.h"

#ifdef TOOL
void *rocprofiler_configure(void) { return 0; }
#else
struct table table;
uint32_t import(void) { return 1; }
#endif
