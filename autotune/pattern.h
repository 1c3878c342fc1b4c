/* Numbers that tell where they came from, to check a candidate's answer with. Kernels use these too.
 * An array is taken as words of 1, 4 or 8 bytes, each drawn from a seed and its index. */
#ifndef AUTOTUNE_PATTERN_H
#define AUTOTUNE_PATTERN_H

#include "pgas/device/view.h"

struct pattern {
    uint64_t seed;
    int32_t word_bytes;
};

PGAS_ANYWHERE uint64_t pattern_mix(uint64_t bits)
{
    bits *= UINT64_C(0x9e3779b97f4a7c15);
    return (bits ^ bits >> 32) * UINT64_C(0xd6e8feb86659fd93);
}

PGAS_ANYWHERE uint64_t pattern_word(struct pattern pattern, int64_t index)
{
    return pattern_mix(pattern.seed + (uint64_t)index) >> (64 - 8 * pattern.word_bytes);
}

PGAS_ANYWHERE void pattern_store(struct pattern pattern, void *array, int64_t index)
{
    if (pattern.word_bytes == 8)
        ((uint64_t *)array)[index] = pattern_word(pattern, index);
    else if (pattern.word_bytes == 4)
        ((uint32_t *)array)[index] = (uint32_t)pattern_word(pattern, index);
    else
        ((uint8_t *)array)[index] = (uint8_t)pattern_word(pattern, index);
}

PGAS_ANYWHERE uint64_t pattern_load(struct pattern pattern, const void *array, int64_t index)
{
    if (pattern.word_bytes == 8)
        return ((const uint64_t *)array)[index];
    return pattern.word_bytes == 4 ? ((const uint32_t *)array)[index] : ((const uint8_t *)array)[index];
}

/** A box of an array, and the box of a patterned array that it should equal. In words, the fastest axis
 * first. */
struct probe {
    struct pattern pattern;
    int64_t run; /* words that follow each other in both arrays */
    int64_t extent[3];
    int64_t offset[2]; /* in the array, and in the source */
    int64_t stride[2][3];
};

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
            wrong |= pattern_load(probe->pattern, array, starts[0] + i * probe->stride[0][0] + word) !=
                     pattern_word(probe->pattern, starts[1] + i * probe->stride[1][0] + word);
    return wrong;
}

#endif
