/* Adding boxes from a buffer into an array, in a fixed order. Kernels read these structs.
 *
 * The array is cut into patches, each covered wholly or not at all by every box. So one thread can make a
 * number's whole sum, and nothing is left to the order in which threads run. */
#ifndef DECOMP_COPY_SUMS_H
#define DECOMP_COPY_SUMS_H

#include "pgas/device/numbers.h"

#include <penna.h>

/** Where a box or patch lies, in bytes. Dimension 0 is a cell's numbers; the axes follow, fastest first. */
struct term {
    int64_t offset;
    int64_t stride[4];
};

struct patch {
    struct term target;
    int64_t extent[4];
    int64_t numbers_before;
    int64_t first_term;
    int64_t term_count; /* 0: the patch is set to zero */
};

struct sums {
    const struct patch *patches;
    const struct term *terms;
    int64_t patch_count;
    int64_t numbers;
    enum pgas_number number;
};

struct sums_run {
    struct sums table;
    const uint64_t *call_failed; /* if set and nonzero, the buffer was not filled, and nothing is done */
    const char *buffer;
    int64_t field_bytes;
    int fields;
    int threads; /* that may share the work, on the host */
    void *arrays[PENNA_MAX_FIELDS];
};

PGAS_ANYWHERE int64_t term_place(const struct term *term, const int64_t at[4])
{
    return term->offset + at[0] * term->stride[0] + at[1] * term->stride[1] + at[2] * term->stride[2] +
           at[3] * term->stride[3];
}

PGAS_ANYWHERE void sum_one(const struct sums *table, const struct patch *patch, const int64_t at[4],
                           char *array, const char *buffer)
{
    char *target = array + term_place(&patch->target, at);

    if (patch->term_count == 0 && pgas_number_bytes(table->number) == sizeof(uint32_t))
        *(uint32_t *)target = 0;
    else if (patch->term_count == 0)
        *(uint64_t *)target = 0;
    for (int64_t i = patch->first_term; i < patch->first_term + patch->term_count; i++)
        pgas_combine(table->number, PGAS_SUM, target, target, buffer + term_place(&table->terms[i], at));
}

#endif
