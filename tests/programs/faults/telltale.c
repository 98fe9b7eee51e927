/* Says that it has been loaded. */
#include <stdio.h>

__attribute__((constructor)) static void tell(void) { dprintf(1, "loaded %s\n", NAME); }
