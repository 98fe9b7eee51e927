// As a library, an OMPT tool. As a program, it starts the first one as OpenMP would, and prints its name.
#include <stdio.h>

const char *ompt_start_tool(unsigned version, const char *runtime);

#ifdef TOOL
const char *ompt_start_tool(unsigned version, const char *runtime) { return version == 201811 ? runtime : NULL; }
#else
int main(void) {
    const char *started = ompt_start_tool(201811, "started");
    puts(started ? started : "none");
}
#endif
