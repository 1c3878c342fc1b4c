/* How a cuFFT call's elements are found and put away, in a form that both C and kernels can use.
 *
 * A result has three coordinates. Its *key* picks a destination from a table, so each may be another rank's
 * array. The other two are multiplied by that destination's strides. */
#ifndef DECOMP_FFT_CUDA_MAP_H
#define DECOMP_FFT_CUDA_MAP_H

#include "pgas/device/view.h"

#include <stddef.h>

/** Indices are below this. */
#define MAP_LIMIT (INT64_C(1) << 31)

/** For dividing by multiplying. */
struct divisor {
    uint32_t value;
    uint32_t magic;
    uint32_t shift;
};

static inline struct divisor divisor_of(int64_t value)
{
    struct divisor divisor = {(uint32_t)value, 0, 0};

    while (INT64_C(1) << divisor.shift < value)
        divisor.shift++;
    divisor.magic = (uint32_t)(((MAP_LIMIT << divisor.shift) - 1) / value + 1);
    return divisor;
}

PGAS_ANYWHERE uint32_t quotient(uint32_t index, struct divisor divisor)
{
    return (uint32_t)((uint64_t)(2 * index) * divisor.magic >> 32) >> divisor.shift;
}

/** From `index` on, so many cells are `dropped`, and the rest are moved on by a `step`. */
struct bend {
    uint32_t index;
    uint32_t dropped;
    int32_t step;
};

/** Where the cells of one key go, as far as a plan can know. */
struct landing {
    int64_t offset;
    uint32_t strides[2];
    int64_t link; /* -1 if they are dropped */
};

/** The same during a call. */
struct destination {
    char *start; /* NULL if they are dropped */
    uint32_t strides[2];
};

/** A cosine or sine transform of a line is a Fourier one of the line and its mirror image, between twiddles.
 *  The key runs along the line. Two real lines, neighbours in the second coordinate, make a complex one. */
struct mirror {
    const void *twiddles[2]; /* for each element of the long line, and for each of the results */
    uint32_t length;
    uint32_t width;      /* along the second coordinate */
    uint32_t first_line; /* of those in this call */
    uint32_t lines;      /* in all calls */
    uint32_t is_strided; /* in what cuFFT sees, lines lie side by side and not one after another */
    uint32_t fold;       /* the last element before the image */
    uint32_t image;      /* the element that would be the image of the first cell */
    uint32_t leads[2];   /* elements before the first cell, and before the first result */
};

struct __attribute__((aligned(16))) map {
    /* The extents of the two fastest dimensions. For a mirror: the faster of cuFFT's two, and the lines along
     * the second coordinate. */
    struct divisor divisors[2];
    uint32_t key; /* which dimension that is, from the fastest */
    struct bend bends[2];
    uint32_t strides[3]; /* of the source: from the fastest, or for a mirror by coordinate */
    const char *source;
    struct destination *destinations;
    double scale;
    struct bend gaps[3]; /* of the source, from the fastest, where there is no mirror */
    struct mirror mirror;
};

/** What a small kernel does ahead of each cuFFT call: it stores the map, and fills in its destinations. */
struct aim {
    struct map map;
    struct map *place;
    const struct landing *landings; /* NULL if all are as the first but for the key's stride */
    struct landing first;
    int64_t key_stride;
    char *const *arrays; /* by link; NULL if there is only the one */
    char *array;
    uint32_t keys;
    uint32_t element;
};

PGAS_ANYWHERE void aim_key(const struct aim *aim, uint32_t key)
{
    const struct landing *landing = aim->landings ? &aim->landings[key] : &aim->first;
    const int64_t offset = landing->offset + (aim->landings ? 0 : key * aim->key_stride);
    char *array = aim->arrays && landing->link >= 0 ? aim->arrays[landing->link] : aim->array;
    const struct destination found = {array && landing->link >= 0 ? array + offset * aim->element : NULL,
                                      {landing->strides[0], landing->strides[1]}};

    aim->map.destinations[key] = found;
}

#endif
