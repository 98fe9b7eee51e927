/* A library that needs the plugin's constructor to have finished before its own begins. */
#include "tracer/events.h"

int plugin_is_constructed(void);

__attribute__((constructor)) static void construct(void) { REQUIRE(plugin_is_constructed()); }
