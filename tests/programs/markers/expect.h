#pragma once

#include <stdio.h>
#include <stdlib.h>

#define EXPECT(condition)                                                   \
    do {                                                                    \
        if (!(condition)) {                                                 \
            fprintf(stderr, "%s:%d: %s\n", __FILE__, __LINE__, #condition); \
            _Exit(1);                                                       \
        }                                                                   \
    } while (0)
