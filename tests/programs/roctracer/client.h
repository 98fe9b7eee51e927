/* The frame of a roctracer client: `PROGRAM CASE`. Valid as C and as C++. */
#pragma once
#include <roctracer/roctracer.h>
#include <roctracer/roctracer_ext.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/syscall.h>
#include <unistd.h>

#define REQUIRE(condition) \
    ((condition) ? (void)0 : (fprintf(stderr, "%s:%d: not %s\n", __FILE__, __LINE__, #condition), _exit(1)))
#define OK(call) REQUIRE((call) == 0)

#define EACH_RECORD(record, begin, end)                                  \
    for (const roctracer_record_t *record = (const roctracer_record_t *)(begin); \
         record != (const roctracer_record_t *)(end); OK(roctracer_next_record(record, &record)))

static inline uint32_t thread_id(void) { return syscall(SYS_gettid); }

static inline roctracer_properties_t pool_of(size_t bytes, roctracer_buffer_callback_t callback, void *arg) {
    roctracer_properties_t properties = {0, bytes, NULL, NULL, callback, arg};
    return properties;
}

struct test_case {
    const char *name;
    void (*run)(void);
};

#define CASE(name) {#name, name}
#define MAIN(...)                                                            \
    int main(int argc, char **argv) {                                        \
        static const struct test_case cases[] = {__VA_ARGS__};               \
        for (size_t i = 0; argc > 1 && i < sizeof cases / sizeof *cases; i++) \
            if (!strcmp(argv[1], cases[i].name)) return cases[i].run(), 0;   \
        return 2;                                                            \
    }
