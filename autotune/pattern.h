/* Numbers that tell where they came from, to check a candidate's answer with. Kernels use these too.
 *
 * An array is taken as words of 1, 4 or 8 bytes. Each holds a whole number, as a signed char, a float or a
 * double, that is drawn from a seed and the word's index. */
#ifndef AUTOTUNE_PATTERN_H
#define AUTOTUNE_PATTERN_H

#include "pgas/device/view.h"

struct pattern {
    uint64_t seed;
    int32_t word_bytes;
};

/** The bits of a word's number, with its sign. */
PGAS_ANYWHERE int pattern_bits(int word_bytes)
{
    if (word_bytes == 1)
        return 8;
    return word_bytes == 4 ? 24 : 53;
}

PGAS_ANYWHERE uint64_t pattern_mix(uint64_t bits)
{
    bits *= UINT64_C(0x9e3779b97f4a7c15);
    return (bits ^ bits >> 32) * UINT64_C(0xd6e8feb86659fd93);
}

PGAS_ANYWHERE int64_t pattern_number(struct pattern pattern, int64_t word)
{
    return (int64_t)pattern_mix(pattern.seed + (uint64_t)word) >> (64 - pattern_bits(pattern.word_bytes));
}

PGAS_ANYWHERE void pattern_store(struct pattern pattern, void *array, int64_t word)
{
    const int64_t number = pattern_number(pattern, word);

    if (pattern.word_bytes == 8)
        ((double *)array)[word] = (double)number;
    else if (pattern.word_bytes == 4)
        ((float *)array)[word] = (float)number;
    else
        ((signed char *)array)[word] = (signed char)number;
}

/** A box of an array, and the box of a patterned array that it should equal. In words, the fastest axis
 * first. */
struct probe {
    struct pattern pattern;
    int64_t run; /* words that follow each other in both arrays */
    int64_t extent[3];
    int64_t offset[2]; /* in the array, and in the source */
    int64_t stride[2][3];
    double gain;      /* that the numbers have been multiplied by */
    double tolerance; /* 0 if they were only moved */
};

PGAS_ANYWHERE bool probe_word_is_wrong(const struct probe *probe, const void *array, int64_t word,
                                       int64_t source)
{
    const double expected = probe->gain * (double)pattern_number(probe->pattern, source);
    double found = 0;

    if (probe->pattern.word_bytes == 8)
        found = ((const double *)array)[word];
    else if (probe->pattern.word_bytes == 4)
        found = (double)((const float *)array)[word];
    else
        found = ((const signed char *)array)[word];
    return !(found - expected <= probe->tolerance && expected - found <= probe->tolerance); /* a NaN too */
}

/** Looks at every @p step th run of a row, from the @p first. There are `extent[1] * extent[2]` rows. */
PGAS_ANYWHERE bool probe_row_is_wrong(const struct probe *probe, const void *array, int64_t row,
                                      int64_t first, int64_t step)
{
    int64_t starts[2];
    bool wrong = false;

    for (int side = 0; side < 2; side++)
        starts[side] = probe->offset[side] + row % probe->extent[1] * probe->stride[side][1] +
                       row / probe->extent[1] * probe->stride[side][2];
    for (int64_t i = first; i < probe->extent[0]; i += step)
        for (int64_t word = 0; word < probe->run; word++)
            wrong |= probe_word_is_wrong(probe, array, starts[0] + i * probe->stride[0][0] + word,
                                         starts[1] + i * probe->stride[1][0] + word);
    return wrong;
}

#endif
