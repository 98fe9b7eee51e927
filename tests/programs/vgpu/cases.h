/* A program made of cases: its first argument names the one to run. */
#pragma once
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#define REQUIRE(condition)                                                           \
    do {                                                                             \
        if (!(condition)) {                                                          \
            fprintf(stderr, "%s:%d: not so: %s\n", __FILE__, __LINE__, #condition); \
            _exit(1);                                                                \
        }                                                                            \
    } while (0)

#define COUNT(array) (sizeof(array) / sizeof(array)[0])
#define CASE(function) {#function, function}

struct test_case {
    const char *name;
    void (*run)(void);
};

static inline void run_case(const struct test_case *cases, size_t count, const char *name) {
    setvbuf(stdout, NULL, _IOLBF, 0);
    size_t i = 0;
    while (i < count && strcmp(cases[i].name, name)) i++;
    REQUIRE(i < count);
    cases[i].run();
}
