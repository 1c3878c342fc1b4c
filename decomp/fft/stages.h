/* The route of a distributed FFT: which axes are transformed in which layout. Pure geometry. */
#ifndef DECOMP_FFT_STAGES_H
#define DECOMP_FFT_STAGES_H

#include "decomp/fft/problem.h"

struct stage {
    struct layout sides[2]; /* dense, and the same but along the stage's own axes */
    bool axes[3];
    bool stays_real;
};

/** An exchange lies between any two stages, and at each end that is not local. */
struct route {
    struct stage stages[3];
    int count;
    struct layout spectrum;
    bool local[2]; /* the first stage has the input's tiling, and the last the output's */
};

/** The same on all ranks. Release the route even after a failure. */
penna_status route_create(const struct fft_problem *problem, struct route *route);
void route_release(struct route *route);

/** The stage's transform of an array of @p extent cells. */
struct fft_shape stage_shape(const struct fft_problem *problem, const struct stage *stage,
                             const int64_t extent[3]);

#endif
