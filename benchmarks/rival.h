/* Another library's FFT of the same array, to time beside Penna's. */
#ifndef BENCHMARKS_RIVAL_H
#define BENCHMARKS_RIVAL_H

#include "benchmarks/bench.h"

struct rival {
    const char *name;
    int memory;
    bool is_limit; /* and not a peer */
    /** Collective. Sets a runner that goes forward and back for each field. False if it cannot run. */
    bool (*open)(const struct bench *bench, struct runner *runner);
    void (*close)(void *state);
};

extern const struct rival rival_cufft;
extern const struct rival rival_fftw;

/** Fills host memory with floats, or doubles, between -1 and 1. */
static inline void fill_with_noise(void *numbers, size_t bytes, bool single)
{
    uint32_t state = 1;

    for (size_t i = 0; i < bytes / (single ? sizeof(float) : sizeof(double)); i++) {
        state = state * 1664525 + 1013904223;
        if (single)
            ((float *)numbers)[i] = (float)state * 0x1p-31F - 1;
        else
            ((double *)numbers)[i] = state * 0x1p-31 - 1;
    }
}

#endif
