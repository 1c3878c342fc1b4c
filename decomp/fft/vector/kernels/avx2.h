/* The kernels for AVX2 with FMA. */
#ifndef DECOMP_FFT_VECTOR_KERNELS_AVX2_H
#define DECOMP_FFT_VECTOR_KERNELS_AVX2_H

#define NAME "avx2"
#define VECTOR_BYTES 32
#include "decomp/fft/vector/kernels/lanes.h"

#include <immintrin.h>

typedef __m256i lane_mask;

INLINE lane_mask mask_of(int first, int end)
{
    const __m256i bytes = _mm256_setr_epi32(0, 4, 8, 12, 16, 20, 24, 28);

    return _mm256_andnot_si256(_mm256_cmpgt_epi32(_mm256_set1_epi32(first * REAL_BYTES), bytes),
                               _mm256_cmpgt_epi32(_mm256_set1_epi32(end * REAL_BYTES), bytes));
}

INLINE vector load_masked(const void *from, lane_mask mask)
{
    return (vector)_mm256_maskload_ps(from, mask);
}

INLINE void store_masked(void *to, vector value, lane_mask mask)
{
    _mm256_maskstore_ps(to, mask, (__m256)value);
}

INLINE void store_non_temporal(void *to, vector value)
{
    _mm256_stream_ps(to, (__m256)value);
}

INLINE void fence(void)
{
    _mm_sfence();
}

#include "decomp/fft/vector/kernels/all.h"

#endif
