/* Compiled for AVX-512F, so nothing here may run before x86.c has found it. */
#include <immintrin.h>

typedef __m512i vector;

static inline vector load(const char *from)
{
    return _mm512_loadu_si512(from);
}

static inline void store(char *to, vector value)
{
    _mm512_storeu_si512(to, value);
}

static inline void store_past_cache(char *to, vector value)
{
    _mm512_stream_si512((void *)to, value);
}

static inline vector load_as_floats(const char *doubles)
{
    const __m256 low = _mm512_cvtpd_ps(_mm512_loadu_pd(doubles));
    const __m256 high = _mm512_cvtpd_ps(_mm512_loadu_pd(doubles + sizeof(vector)));

    return _mm512_inserti64x4(_mm512_castsi256_si512(_mm256_castps_si256(low)), _mm256_castps_si256(high), 1);
}

static inline vector load_as_doubles(const char *floats)
{
    return _mm512_castpd_si512(
        _mm512_cvtps_pd(_mm256_castsi256_ps(_mm256_loadu_si256((const void *)floats))));
}

static inline void store_as_floats(char *to, vector doubles)
{
    _mm256_storeu_si256((void *)to, _mm256_castps_si256(_mm512_cvtpd_ps(_mm512_castsi512_pd(doubles))));
}

static inline void zip(vector a, vector b, int cell, vector *low, vector *high)
{
    /* Which 4-byte word goes where: those of a are 0 to 15, and those of b 16 to 31. */
    vector words = _mm512_setr_epi32(0, 1, 2, 3, 16, 17, 18, 19, 4, 5, 6, 7, 20, 21, 22, 23);

    if (cell == 4)
        words = _mm512_setr_epi32(0, 16, 1, 17, 2, 18, 3, 19, 4, 20, 5, 21, 6, 22, 7, 23);
    else if (cell == 8)
        words = _mm512_setr_epi32(0, 1, 16, 17, 2, 3, 18, 19, 4, 5, 20, 21, 6, 7, 22, 23);
    *low = _mm512_permutex2var_epi32(a, words, b);
    *high = _mm512_permutex2var_epi32(a, _mm512_add_epi32(words, _mm512_set1_epi32(8)), b);
}

#include "decomp/copy/x86_transpose.h"

const struct host_kernels host_kernels_avx512 = X86_KERNELS;
