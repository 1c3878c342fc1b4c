/* Vectors of VECTOR_BYTES, whose lanes are numbers of REAL_BYTES, and their arithmetic and shuffles. */
#ifndef DECOMP_FFT_VECTOR_KERNELS_LANES_H
#define DECOMP_FFT_VECTOR_KERNELS_LANES_H

#include "decomp/fft/vector/kernels.h"

#include <string.h>

#define INLINE static inline __attribute__((always_inline))
#define UNROLLED _Pragma("GCC unroll 16")
#define LANES (VECTOR_BYTES / REAL_BYTES)

#if REAL_BYTES == 4
typedef float real;
typedef int32_t lane_index;
#else
typedef double real;
typedef int64_t lane_index;
#endif

#define EACH_OF_2(INDEX, first, by) INDEX(first, by), INDEX((first) + 1, by)
#define EACH_OF_4(INDEX, first, by) EACH_OF_2(INDEX, first, by), EACH_OF_2(INDEX, (first) + 2, by)
#define EACH_OF_8(INDEX, first, by) EACH_OF_4(INDEX, first, by), EACH_OF_4(INDEX, (first) + 4, by)
#if LANES == 2
#define EACH_LANE(INDEX, by) EACH_OF_2(INDEX, 0, by)
#elif LANES == 4
#define EACH_LANE(INDEX, by) EACH_OF_4(INDEX, 0, by)
#elif LANES == 8
#define EACH_LANE(INDEX, by) EACH_OF_8(INDEX, 0, by)
#else
#define EACH_LANE(INDEX, by) EACH_OF_8(INDEX, 0, by), EACH_OF_8(INDEX, 8, by)
#endif

/* Lane i of SHUFFLE(a, b, INDEX, by) is number INDEX(i, by) of those in a and then b. */
#if LANES == 1
typedef real vector;
#define SHUFFLE(a, b, INDEX, by) (INDEX(0, by) == 0 ? (a) : (b))
#elif defined __clang__
typedef real vector __attribute__((vector_size(VECTOR_BYTES)));
#define SHUFFLE(a, b, INDEX, by) __builtin_shufflevector(a, b, EACH_LANE(INDEX, by))
#else
typedef real vector __attribute__((vector_size(VECTOR_BYTES)));
typedef lane_index lane_indices __attribute__((vector_size(VECTOR_BYTES)));
#define SHUFFLE(a, b, INDEX, by) __builtin_shuffle(a, b, (lane_indices){EACH_LANE(INDEX, by)})
#endif

#define PART(lane, part) (2 * (lane) + (part))
#define INTERLEAVED(lane, half) (((half)*LANES + (lane)) / 2 + ((half)*LANES + (lane)) % 2 * LANES)
#define BIT_CLEAR(lane, bit) ((lane) & (bit) ? (lane) - (bit) + LANES : (lane))
#define BIT_SET(lane, bit) (((lane) & (bit) ? (lane) + LANES : (lane) + (bit)) % (2 * LANES))

typedef struct {
    vector re, im;
} complex_vector;

static const vector zero;

/** At any alignment. */
INLINE vector load(const void *from)
{
    vector value;

    memcpy(&value, from, sizeof value);
    return value;
}

INLINE void store(void *to, vector value)
{
    memcpy(to, &value, sizeof value);
}

/** Exchanges one @p bit of the number of each row with that of each lane. */
#define SWAP_BIT(rows, bit)                                               \
    UNROLLED for (int i = 0; i < ((bit) < LANES ? LANES / 2 : 0); i++)    \
    {                                                                     \
        vector *pair = (rows) + i + (i & -(bit));                         \
        const vector clear = SHUFFLE(pair[0], pair[bit], BIT_CLEAR, bit); \
                                                                          \
        pair[bit] = SHUFFLE(pair[0], pair[bit], BIT_SET, bit);            \
        pair[0] = clear;                                                  \
    }

INLINE void transpose(vector *rows){SWAP_BIT(rows, 1) SWAP_BIT(rows, 2) SWAP_BIT(rows, 4) SWAP_BIT(rows, 8)}

INLINE complex_vector plus(complex_vector a, complex_vector b)
{
    return (complex_vector){a.re + b.re, a.im + b.im};
}

INLINE complex_vector minus(complex_vector a, complex_vector b)
{
    return (complex_vector){a.re - b.re, a.im - b.im};
}

INLINE complex_vector conjugate(complex_vector a)
{
    return (complex_vector){a.re, -a.im};
}

INLINE complex_vector times(complex_vector a, real re, real im)
{
    return (complex_vector){a.re * re - a.im * im, a.re * im + a.im * re};
}

/** By the complex number at that @p index of a @p table. */
INLINE complex_vector times_entry(complex_vector a, const real *table, int64_t index)
{
    return times(a, table[2 * index], table[2 * index + 1]);
}

INLINE complex_vector times_conjugate_entry(complex_vector a, const real *table, int64_t index)
{
    return times(a, table[2 * index], -table[2 * index + 1]);
}

#endif
