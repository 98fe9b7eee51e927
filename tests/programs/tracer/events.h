/* What the programs and tools of the tracer's tests share. Whatever differs from run to run goes
 * to events.log, so that standard output can be compared with an untraced run's. */
#pragma once
#ifndef _GNU_SOURCE
#define _GNU_SOURCE
#endif
#include <fcntl.h>
#include <malloc.h>
#include <stdarg.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>
#include <unistd.h>

#define COUNT(array) (sizeof(array) / sizeof *(array))

#define REQUIRE(condition)                                                          \
    do {                                                                            \
        if (!(condition)) {                                                         \
            fprintf(stderr, "%s:%d: failed: %s\n", __FILE__, __LINE__, #condition); \
            _exit(99);                                                              \
        }                                                                           \
    } while (0)

static inline uint64_t now_ns(void) {
    struct timespec now;
    clock_gettime(CLOCK_BOOTTIME, &now);
    return now.tv_sec * 1000000000ull + now.tv_nsec;
}

/* Appends "name key=value..." in one write, so lines of all threads and tools keep their order. */
__attribute__((format(printf, 1, 2))) static inline void note(const char *format, ...) {
    char line[2048];
    va_list arguments;
    va_start(arguments, format);
    int length = vsnprintf(line, sizeof line, format, arguments);
    va_end(arguments);
    REQUIRE(length < (int)sizeof line - 64);
    length += sprintf(line + length, " pid=%d tid=%d\n", getpid(), gettid());
    int log = open("events.log", O_WRONLY | O_CREAT | O_APPEND | O_CLOEXEC, 0644);
    REQUIRE(write(log, line, length) == length);
    close(log);
}

/* The number after `key` in a status file of /proc. */
static inline long status_field(const char *path, const char *key) {
    char line[256];
    long value = -1;
    FILE *status = fopen(path, "r");
    REQUIRE(status);
    while (fgets(line, sizeof line, status))
        if (!strncmp(line, key, strlen(key))) value = atol(line + strlen(key));
    fclose(status);
    REQUIRE(value >= 0);
    return value;
}

/* In bytes: what the heap has handed out, and all that is resident. */
static inline void note_memory(void) {
    struct mallinfo2 heap = mallinfo2();
    note("memory heap=%zu resident=%ld", heap.uordblks + heap.hblkhd,
         1024 * status_field("/proc/self/status", "VmRSS:"));
}

struct scenario {
    const char *name;
    void (*run)(void);
};
#define SCENARIO(function) {#function, function}

static inline void run_scenario(const struct scenario *scenarios, size_t count, const char *name) {
    size_t at = 0;
    while (at < count && strcmp(scenarios[at].name, name)) at++;
    REQUIRE(at < count);
    scenarios[at].run();
    printf("%s finished\n", name);
}
