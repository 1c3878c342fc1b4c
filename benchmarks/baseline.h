/* A baseline: another library's FFT of the same array, to time beside Penna's. */
#ifndef BENCHMARKS_BASELINE_H
#define BENCHMARKS_BASELINE_H

#include "benchmarks/bench.h"

struct baseline {
    const char *name;
    int memory;
    bool is_limit; /* a bound on the speed, and not a library that does the same job */
    /** Collective. Sets @p timed to go forward and backward for each field. False if it cannot run. */
    bool (*open)(const struct bench *bench, struct timed_run *timed);
    void (*close)(void *state);
};

extern const struct baseline baseline_cufft;
extern const struct baseline baseline_cufft_convolution; /* multiplies by an array between the two */
extern const struct baseline baseline_fftw;
extern const struct baseline baseline_penna;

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
