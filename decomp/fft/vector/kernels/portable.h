/* The kernels for vectors of 16 bytes, which the compiler makes of NEON, SSE2, or else single numbers. */
#ifndef DECOMP_FFT_VECTOR_KERNELS_PORTABLE_H
#define DECOMP_FFT_VECTOR_KERNELS_PORTABLE_H

#ifndef NAME
#define NAME "portable"
#define VECTOR_BYTES 16
#endif
#include "decomp/fft/vector/kernels/lanes.h"

typedef unsigned lane_mask;

INLINE lane_mask mask_of(int first, int end)
{
    return (1U << end) - (1U << first);
}

INLINE vector load_masked(const char *from, lane_mask mask)
{
    real numbers[LANES] = {0};

    for (int lane = 0; lane < LANES; lane++)
        if (mask >> lane & 1)
            memcpy(&numbers[lane], from + lane * REAL_BYTES, REAL_BYTES);
    return load(numbers);
}

INLINE void store_masked(char *to, vector value, lane_mask mask)
{
    for (int lane = 0; lane < LANES; lane++)
        if (mask >> lane & 1)
            memcpy(to + lane * REAL_BYTES, (const char *)&value + lane * REAL_BYTES, REAL_BYTES);
}

INLINE void store_non_temporal(void *to, vector value)
{
    store(to, value);
}

INLINE void fence(void) {}

#include "decomp/fft/vector/kernels/all.h"

#endif
