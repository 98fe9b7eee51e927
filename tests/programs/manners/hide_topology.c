/* Refuses the files of the driver's topology whose path contains $HIDDEN, with the error $HIDDEN_ERRNO.
 * The runtimes use fopen, and still see them. */
#define _GNU_SOURCE
#include <dlfcn.h>
#include <errno.h>
#include <stdlib.h>
#include <string.h>

int open64(const char *path, int flags, int mode) {
    if (strstr(path, "/kfd/topology") && strstr(path, getenv("HIDDEN"))) return errno = atoi(getenv("HIDDEN_ERRNO")), -1;
    return ((int (*)(const char *, int, ...))dlsym(RTLD_NEXT, "open64"))(path, flags, mode);
}
