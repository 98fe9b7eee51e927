// The calls that both roctx libraries have, and what each must return. It says whether the SDK came in.
#include <dlfcn.h>
#include <pthread.h>
#include <roctracer/roctx.h>
#include <string.h>

#include "expect.h"

static void *stop_elsewhere(void *id) {
    EXPECT(roctxRangePop() == -1);
    roctxRangeStop(*(roctx_range_id_t *)id);
    return NULL;
}

int main(void) {
    char message[] = "outer";
    EXPECT(roctxRangePush(message) == 0);
    strcpy(message, "gone");
    EXPECT(roctxRangePush(NULL) == 1);
    roctxMark("mark");
    roctx_range_id_t first = roctxRangeStart("first"), second = roctxRangeStart("second");
    EXPECT(first == 1 && second == 2);
    EXPECT(roctxRangePop() == 1);

    pthread_t thread;
    EXPECT(!pthread_create(&thread, NULL, stop_elsewhere, &first) && !pthread_join(thread, NULL));
    EXPECT(roctxRangePop() == 0);
    EXPECT(roctxRangePop() == -1);
    roctxRangeStop(second);
    roctxRangeStop(second);
    roctxMark(NULL);
    fputs(dlopen("librocprofiler-sdk.so.1", RTLD_NOLOAD | RTLD_LAZY) ? "traced\n" : "untraced\n", stderr);
    return 0;
}
