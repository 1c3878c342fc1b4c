/* Converting adjacent numbers on the host, at any alignment, in loops that the compiler vectorises. */
#ifndef DECOMP_COPY_HOST_NUMBERS_H
#define DECOMP_COPY_HOST_NUMBERS_H

#include "decomp/copy/conversion.h"

#include <stdint.h>
#include <string.h>

static inline void convert_numbers(enum conversion conversion, char *restrict to, const char *restrict from,
                                   int64_t count)
{
    double wide = 0;
    float narrow = 0;

    for (int64_t i = 0; i < count && conversion == CONVERT_TO_FLOAT; i++) {
        memcpy(&wide, from + i * (int64_t)sizeof wide, sizeof wide);
        narrow = (float)wide;
        memcpy(to + i * (int64_t)sizeof narrow, &narrow, sizeof narrow);
    }
    for (int64_t i = 0; i < count && conversion == CONVERT_TO_DOUBLE; i++) {
        memcpy(&narrow, from + i * (int64_t)sizeof narrow, sizeof narrow);
        wide = (double)narrow;
        memcpy(to + i * (int64_t)sizeof wide, &wide, sizeof wide);
    }
}

#endif
