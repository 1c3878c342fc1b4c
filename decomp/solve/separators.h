/* Factorising each line's system of separators, on the rank that joins it. */
#ifndef DECOMP_SOLVE_SEPARATORS_H
#define DECOMP_SOLVE_SEPARATORS_H

#include "decomp/solve/lines.h"

#include <float.h>

/** What is left of a segment once its interior is eliminated. */
struct coupling {
    /* Its separator's row: the factors of the separator before, of itself, and of the next segment's first
     * value. */
    double lower;
    double diagonal;
    double upper;
    /* What its first value gains from the separator before, and from its own. */
    double first_by_before;
    double first_by_own;

    /* To first order, the most that the rounding of the coefficients can change these by. */
    double diagonal_error;
    double first_error;    /* of first_by_before */
    double relative_error; /* of the product of the interior's pivots, and so of lower and first_by_own */
};

/** Whether a pivot could be 0 but for rounding, or has no finite inverse. */
static inline bool is_zero_pivot(double pivot, double error, bool is_float)
{
    return !(fabs(pivot) > error && fabs(pivot) > (is_float ? (double)FLT_MIN : DBL_MIN));
}

static inline bool has_first_line(const struct box *box, const int axes[3])
{
    return !box_is_empty(box) && box->start[axes[LINE_FAST]] == 0 && box->start[axes[LINE_SLOW]] == 0;
}

/** Collective, with a local result. Takes this rank's @p couplings, by segment and line, and fills in the
 *  @p join factors of its table. @p status is the caller's so far. */
penna_status separators_factorise(const struct line_solver *solver, struct pgas_group *group,
                                  const struct coupling couplings[], bool is_singular, double join[],
                                  penna_status status);

#endif
