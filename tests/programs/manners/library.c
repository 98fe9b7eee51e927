/* A library that a program loads: its constructor calls the program, and it can serve as an HSA tool. */
#include <stdbool.h>
#include <stdio.h>

extern void (*in_constructor)(void) __attribute__((weak));

__attribute__((constructor)) static void construct(void) {
    if (&in_constructor && in_constructor) in_constructor();
}

bool OnLoad(void) { return puts("OnLoad") >= 0; }
