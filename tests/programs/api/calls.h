/* How a program writes down the calls that it makes, and asks things of the logger. */
#pragma once
#include "tracer/events.h"

#include <dlfcn.h>

/* Notes a call's result, and prints it to be compared with an untraced run's. */
static inline uint32_t called(const char *name, uint32_t result) {
    note("called op=%s result=%u", name, result);
    printf("%s: %u\n", name, result);
    return result;
}
#define CALL(function, ...) called(#function, function(__VA_ARGS__))

/* Without a logger this does nothing. */
static inline void *ask_logger(const char *name, uint64_t argument) {
    void *(*function)(uint64_t) = dlsym(RTLD_DEFAULT, name);
    return function ? function(argument) : NULL;
}
