/* Compiled for AVX2, so nothing here may run before x86.c has found it. */
#include <immintrin.h>

typedef __m256i vector;

static inline vector load(const char *from)
{
    return _mm256_loadu_si256((const void *)from);
}

static inline void store(char *to, vector value)
{
    _mm256_storeu_si256((void *)to, value);
}

static inline void store_past_cache(char *to, vector value)
{
    _mm256_stream_si256((void *)to, value);
}

static inline vector load_as_floats(const char *doubles)
{
    const __m128 low = _mm256_cvtpd_ps(_mm256_castsi256_pd(load(doubles)));
    const __m128 high = _mm256_cvtpd_ps(_mm256_castsi256_pd(load(doubles + sizeof(vector))));

    return _mm256_castps_si256(_mm256_set_m128(high, low));
}

static inline vector load_as_doubles(const char *floats)
{
    return _mm256_castpd_si256(_mm256_cvtps_pd(_mm_castsi128_ps(_mm_loadu_si128((const void *)floats))));
}

static inline void store_as_floats(char *to, vector doubles)
{
    _mm_storeu_si128((void *)to, _mm_castps_si128(_mm256_cvtpd_ps(_mm256_castsi256_pd(doubles))));
}

static inline void zip(vector a, vector b, int cell, vector *low, vector *high)
{
    vector even = a; /* the first and third quarters of the result */
    vector odd = b;

    if (cell == 4) {
        even = _mm256_unpacklo_epi32(a, b);
        odd = _mm256_unpackhi_epi32(a, b);
    } else if (cell == 8) {
        even = _mm256_unpacklo_epi64(a, b);
        odd = _mm256_unpackhi_epi64(a, b);
    }
    *low = _mm256_permute2x128_si256(even, odd, 0x20);
    *high = _mm256_permute2x128_si256(even, odd, 0x31);
}

#include "decomp/copy/x86_transpose.h"

const struct host_kernels host_kernels_avx2 = X86_KERNELS;
