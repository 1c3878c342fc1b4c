/* Pseudo-random test data, for verifying a candidate's exchanges, on the host and in kernels. An array is
 * taken as words of 1, 4 or 8 bytes, each a hash of a seed and its index. */
#ifndef AUTOTUNE_PATTERN_H
#define AUTOTUNE_PATTERN_H

#include "pgas/device/view.h"

/** A narrow wire needs words that are doubles, and rounds those that change rank. */
enum { PATTERN_BITS, PATTERN_DOUBLES, PATTERN_ROUNDED };

struct pattern {
    uint64_t seed;
    int32_t word_bytes;
    int32_t form; /* one of PATTERN_* */
};

PGAS_ANYWHERE uint64_t pattern_mix(uint64_t bits)
{
    bits *= UINT64_C(0x9e3779b97f4a7c15);
    return (bits ^ bits >> 32) * UINT64_C(0xd6e8feb86659fd93);
}

PGAS_ANYWHERE uint64_t pattern_word(struct pattern pattern, int64_t index)
{
    const uint64_t bits = pattern_mix(pattern.seed + (uint64_t)index);

    if (pattern.form == PATTERN_BITS)
        return bits >> (64 - 8 * pattern.word_bytes);

    /* A float from 1 to 2, and a little more that only a double holds: too little to round up. */
    const uint64_t rounded = UINT64_C(0x3ff) << 52 | bits >> 41 << 29;
    return pattern.form == PATTERN_ROUNDED ? rounded : rounded | (bits & 0xfffffff);
}

PGAS_ANYWHERE void pattern_store(struct pattern pattern, void *array, int64_t index, uint64_t word)
{
    if (pattern.word_bytes == 8)
        ((uint64_t *)array)[index] = word;
    else if (pattern.word_bytes == 4)
        ((uint32_t *)array)[index] = (uint32_t)word;
    else
        ((uint8_t *)array)[index] = (uint8_t)word;
}

PGAS_ANYWHERE uint64_t pattern_load(struct pattern pattern, const void *array, int64_t index)
{
    if (pattern.word_bytes == 8)
        return ((const uint64_t *)array)[index];
    return pattern.word_bytes == 4 ? ((const uint32_t *)array)[index] : ((const uint8_t *)array)[index];
}

/** A box to fill or check, and the sender's box that it should equal. In words, fastest axis first. */
struct probe {
    struct pattern pattern;
    int64_t run; /* words that follow each other in both arrays */
    int64_t extent[3];
    int64_t offset[2]; /* in the array, and in the source */
    int64_t stride[2][3];
};

/** Writes the source's words into every @p step th run of a row, from the @p first; or if it @p checks, says
 *  whether any differs. There are `extent[1] * extent[2]` rows. */
PGAS_ANYWHERE bool probe_row(const struct probe *probe, void *array, bool checks, int64_t row, int64_t first,
                             int64_t step)
{
    const struct pattern pattern = probe->pattern;
    const int64_t run = probe->run;
    int64_t starts[2];
    bool wrong = false;

    for (int side = 0; side < 2; side++)
        starts[side] = probe->offset[side] + row % probe->extent[1] * probe->stride[side][1] +
                       row / probe->extent[1] * probe->stride[side][2];
    for (int64_t i = first; i < probe->extent[0]; i += step) {
        const int64_t own = starts[0] + i * probe->stride[0][0];
        const int64_t source = starts[1] + i * probe->stride[1][0];

        for (int64_t word = 0; word < run && checks; word++)
            wrong |= pattern_load(pattern, array, own + word) != pattern_word(pattern, source + word);
        for (int64_t word = 0; word < run && !checks; word++)
            pattern_store(pattern, array, own + word, pattern_word(pattern, source + word));
    }
    return wrong;
}

#endif
