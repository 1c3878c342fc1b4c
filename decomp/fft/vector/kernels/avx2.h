/* The kernels for AVX2 with FMA. */
#ifndef DECOMP_FFT_VECTOR_KERNELS_AVX2_H
#define DECOMP_FFT_VECTOR_KERNELS_AVX2_H

#define NAME "avx2"
#define VECTOR_BYTES 32
#include "decomp/fft/vector/kernels/lanes.h"

#include <immintrin.h>

typedef struct {
    __m256i bytes;
    int lanes; /* a bit for each */
} lane_mask;

INLINE lane_mask mask_of(int first, int end)
{
    const __m256i bytes = _mm256_setr_epi32(0, 4, 8, 12, 16, 20, 24, 28);

    return (lane_mask){_mm256_andnot_si256(_mm256_cmpgt_epi32(_mm256_set1_epi32(first * REAL_BYTES), bytes),
                                           _mm256_cmpgt_epi32(_mm256_set1_epi32(end * REAL_BYTES), bytes)),
                       ((1 << end) - 1) & -(1 << first)};
}

INLINE vector load_masked(const void *from, lane_mask mask)
{
    return (vector)_mm256_maskload_ps(from, mask.bytes);
}

/* AMD's processors take some 40 micro-operations for a masked store. */
INLINE void store_masked(void *to, vector value, lane_mask mask)
{
    UNROLLED for (int i = 0; i < LANES; i++)
    {
        const real number = value[i];

        if (mask.lanes >> i & 1)
            memcpy((char *)to + i * REAL_BYTES, &number, REAL_BYTES);
    }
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
