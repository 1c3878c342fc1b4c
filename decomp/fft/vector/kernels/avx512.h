/* The kernels for AVX-512. */
#ifndef DECOMP_FFT_VECTOR_KERNELS_AVX512_H
#define DECOMP_FFT_VECTOR_KERNELS_AVX512_H

#define NAME "avx512"
#define VECTOR_BYTES 64
#include "decomp/fft/vector/kernels/lanes.h"

#include <immintrin.h>

typedef __mmask16 lane_mask;

INLINE lane_mask mask_of(int first, int end)
{
    return (lane_mask)((1U << (end * REAL_BYTES / 4)) - (1U << (first * REAL_BYTES / 4)));
}

INLINE vector load_masked(const char *from, lane_mask mask)
{
    return (vector)_mm512_maskz_loadu_ps(mask, from);
}

INLINE void store_masked(void *to, vector value, lane_mask mask)
{
    _mm512_mask_storeu_ps(to, mask, (__m512)value);
}

INLINE void store_non_temporal(void *to, vector value)
{
    _mm512_stream_ps(to, (__m512)value);
}

INLINE void fence(void)
{
    _mm_sfence();
}

#include "decomp/fft/vector/kernels/all.h"

#endif
