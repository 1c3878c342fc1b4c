/* The operation of a product or a convolution, as a plan keeps it. */
#ifndef DECOMP_FFT_POINTWISE_POINTWISE_H
#define DECOMP_FFT_POINTWISE_POINTWISE_H

#include "decomp/compile/programs.h"
#include "decomp/fft/pointwise/point.h"
#include "decomp/fft/problem.h"

/** Start it zeroed. */
struct pointwise {
    penna_pointwise given;                  /* with its defaults, and with the type of the plan's values */
    char *source;                           /* the plan's copy */
    int sets;                               /* of inputs and outputs in a call */
    double constants[PENNA_MAX_PARAMETERS]; /* a ready-made operation's parameters */
    struct point_map map;
    int64_t array_cells; /* of the caller's arrays in that layout, on this rank */

    /* If it has a pass of its own. */
    int order[3];
    struct cell_arguments cells;
    int threads; /* on the host */

    double *partials; /* in the memory space: see struct point_arguments */
    int64_t partial_count;
};

static inline int pointwise_reductions(const struct pointwise *pointwise)
{
    return pointwise->given.maxima + pointwise->given.sums;
}

/** Local. Checks the caller's @p operation, for that @p side of the transform, and notes it in the signature.
 */
penna_status pointwise_read(const penna_pointwise *operation, const struct fft_problem *problem, int side,
                            struct pointwise *pointwise, struct pgas_signature *signature);

/** Where this rank's @p array lies among the cells or modes on that @p side. @p lengths are as in
 *  penna_pointwise. */
struct point_map point_map_of(const struct fft_problem *problem, int side, const struct array *array,
                              const double lengths[3]);

/** Adds the operation to a @p program, whose threads are set, and whose arrays have those @p axes. */
void pointwise_describe(const struct pointwise *pointwise, const int axes[3], struct program *program,
                        penna_status *status);

/** What the operation is given in a call. With nothing @p given, it is skipped. */
void pointwise_arguments(const struct pointwise *pointwise, const penna_pointwise_arguments *given,
                         struct point_arguments *arguments);

/** Local. Checks a call's arguments. */
penna_status pointwise_check_call(const struct platform *platform, const struct pointwise *pointwise,
                                  const penna_pointwise_arguments *given);

void pointwise_release(const struct platform *platform, struct pointwise *pointwise);

#endif
