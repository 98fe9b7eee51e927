#include <rocprofiler-sdk-roctx/roctx.h>
#include <stdio.h>

int main(void) {
    roctxRangePush("outer");
    printf("depth %d\n", roctxRangePush("inner"));
#ifdef AMD_INTERNAL_BUILD
    puts("AMD_INTERNAL_BUILD");
#endif
}
