/* Opens and closes the library in argv[1], and prints whether it is still there. */
#define _GNU_SOURCE
#include <dlfcn.h>
#include <stdio.h>

int main(int count, char **words) {
    void *library = count == 2 ? dlopen(words[1], RTLD_NOW) : NULL;
    if (!library || dlclose(library) != 0) return 1;
    puts(dlopen(words[1], RTLD_NOW | RTLD_NOLOAD) ? "kept" : "unloaded");
    return 0;
}
