/* Real fields whose cells follow from their global indices by a formula. */
#ifndef BENCHMARKS_FORMULA_H
#define BENCHMARKS_FORMULA_H

#include "benchmarks/fields.h"

struct formula {
    double (*at)(const void *data, const int64_t cell[3]);
    const void *data;
};

/** Between -1 and 1, and unrelated to its neighbours. */
double noise_at(const int64_t cell[3]);

/** Sets the interior of every field. */
void formula_write(const struct bench *bench, const penna_layout_info *info, struct formula formula,
                   const struct fields *fields);

/** Collective. The relative error of the interiors, in the 2-norm. */
double formula_error(const struct bench *bench, const penna_layout_info *info, struct formula formula,
                     const struct fields *fields);

#endif
