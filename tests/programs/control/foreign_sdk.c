/* Stands for AMD's SDK in a wheel. Were it started, it would compete with ours for the runtimes. */
#include "tracer/events.h"

int rocprofiler_set_api_table(void) { REQUIRE(!"the wheel's SDK was given a table"); }
int rocprofiler_force_configure(void) { REQUIRE(!"the wheel's SDK was started"); }
int rocprofiler_is_initialized(void) { REQUIRE(!"the wheel's SDK was asked"); }
