/* What the cases that are made from a `.rules` file run on. Each case prints one line:
 * state, function, argument, whether the result is a status, what valid arguments give, what is expected, what came. */
#pragma once
#define _GNU_SOURCE
#include <dlfcn.h>
#include <limits.h>
#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

/* As a result: whatever it is; that of valid arguments; a call that must not be made in this state. */
#define ANYTHING (LONG_MAX)
#define ACCEPTED (LONG_MAX - 1)
#define LEFT_OUT (LONG_MAX - 2)
/* The result of a function that returns a pointer. One that returns nothing gives 0. */
enum { NO_POINTER, A_POINTER };

static void *subject;
static const char *state_name;
/* Leaves out every call that would be carried out. */
static bool refusals_only;
/* For results. It is zeroed before each case. */
static uint64_t room[8][64];

static void run_cases(void);

/* Serves as any callback. */
static long nothing(void) { return 0; }

static void give_up(const char *cause) {
    fprintf(stderr, "%s\n", cause);
    _exit(1);
}

static void *entry_point(const char *name) {
    void *address = dlsym(subject, name);
    if (!address) give_up(dlerror());
    return address;
}

#define ENTRY(name) ((__typeof__(&name))entry_point(#name))

static bool case_begins(const char *label, long valid, long expected) {
    if (expected == ACCEPTED && (valid == LEFT_OUT || refusals_only)) return false;
    memset(room, 0, sizeof room);
    dprintf(STDOUT_FILENO, "case\t%s\t%s\t%ld\t%ld\t", state_name, label, valid, expected == ACCEPTED ? valid : expected);
    return true;
}

static long case_ends(long got) {
    dprintf(STDOUT_FILENO, "%ld\n", got);
    return got;
}

static void in_child(void (*body)(void)) {
    int status;
    pid_t child = fork();
    if (child == 0) {
        body();
        _exit(0);
    }
    if (waitpid(child, &status, 0) != child || status != 0) give_up("the forked child failed");
}
