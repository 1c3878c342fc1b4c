/* The particles of scatter and migrate: one in each of a rank's cells, which are of unit size, in no order.
 */
#ifndef BENCHMARKS_ATOMS_H
#define BENCHMARKS_ATOMS_H

#include "benchmarks/fields.h"

struct atoms {
    penna_layout_info info;
    bool is_float;
    int64_t count;
    int64_t capacity;
    void *positions; /* on the host, with x, y and z side by side; the caller frees them */
};

/** Collective. Ends the program if the type is not real, or a rank's bytes would be too many for MPI. */
void atoms_create(const struct bench *bench, const penna_layout_info *info, int64_t capacity,
                  struct atoms *atoms);

/** The number at that index of the positions. */
static inline double atoms_coordinate(const struct atoms *atoms, int64_t index)
{
    return atoms->is_float ? (double)((const float *)atoms->positions)[index]
                           : ((const double *)atoms->positions)[index];
}

static inline void atoms_set_coordinate(const struct atoms *atoms, int64_t index, double value)
{
    if (atoms->is_float)
        ((float *)atoms->positions)[index] = (float)value;
    else
        ((double *)atoms->positions)[index] = value;
}

/** The next of a sequence of random numbers. */
static inline uint32_t next_random(uint64_t *state)
{
    *state = *state * UINT64_C(6364136223846793005) + UINT64_C(1442695040888963407);
    return (uint32_t)(*state >> 32);
}

#endif
