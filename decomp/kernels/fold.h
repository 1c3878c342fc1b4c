/* A step of a reduction. It *folds* an array to a smaller one of doubles: along each axis, index i goes to i
 * modulo a period. Each result combines its terms in memory order, on either processor. */
#ifndef DECOMP_KERNELS_FOLD_H
#define DECOMP_KERNELS_FOLD_H

#include "decomp/kernels/numbers.h"

#include <math.h>

/** Axes are in memory order. */
struct fold {
    int64_t first; /* element of the source */
    int64_t extent[3];
    int64_t stride[3];
    int64_t period[3];
    /* The target is dense, and the results lie within it from `start` on. The rest of it gets no terms. */
    int64_t target_extent[3];
    int64_t start[3];
    enum pgas_op op;
    bool is_float; /* the source */
};

struct fold_run {
    struct fold fold;
    int fields;
    int threads;
    void *from[PENNA_MAX_FIELDS];
    void *to[PENNA_MAX_FIELDS];
};

PGAS_ANYWHERE int64_t fold_targets(const struct fold *fold)
{
    return fold->target_extent[0] * fold->target_extent[1] * fold->target_extent[2];
}

/** The result of no terms. */
PGAS_ANYWHERE double fold_of_none(enum pgas_op op)
{
    return op == PGAS_SUM ? 0 : op == PGAS_MIN ? (double)INFINITY : -(double)INFINITY;
}

SPECIALISED_ANYWHERE double fold_pair(enum pgas_op op, double a, double b)
{
    return op == PGAS_SUM ? a + b : pgas_prefers_real(op, a, b) ? b : a;
}

/** The work of one thread of a kernel, for an @p index of the target. */
PGAS_ANYWHERE void fold_one(const struct fold_run *run, int field, int64_t index)
{
    const struct fold *fold = &run->fold;
    double result = fold_of_none(fold->op);
    bool has_terms = true;
    int64_t first[3];
    int64_t rest = index;

    for (int axis = 0; axis < 3; rest /= fold->target_extent[axis++]) {
        first[axis] = rest % fold->target_extent[axis] - fold->start[axis];
        has_terms &= first[axis] >= 0 && first[axis] < fold->period[axis];
    }
    for (int64_t k = first[2]; k < fold->extent[2] && has_terms; k += fold->period[2])
        for (int64_t j = first[1]; j < fold->extent[1]; j += fold->period[1])
            for (int64_t i = first[0]; i < fold->extent[0]; i += fold->period[0])
                result = fold_pair(fold->op, result,
                                   number_at(run->from[field], fold->is_float,
                                             fold->first + i + j * fold->stride[1] + k * fold->stride[2]));
    ((double *)run->to[field])[index] = result;
}

#endif
