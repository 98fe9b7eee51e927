/* Prints the file that the HSA runtime was loaded from. */
#define _GNU_SOURCE
#include <dlfcn.h>
#include <stdio.h>

int main(void) {
    Dl_info library;
    void *runtime = dlopen("libhsa-runtime64.so.1", RTLD_NOW);
    if (!runtime || !dladdr(dlsym(runtime, "hsa_init"), &library)) return 1;
    puts(library.dli_fname);
}
