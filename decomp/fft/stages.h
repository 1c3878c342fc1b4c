/* The route of a distributed FFT: which axes are transformed in which layout. Pure geometry. */
#ifndef DECOMP_FFT_STAGES_H
#define DECOMP_FFT_STAGES_H

#include "decomp/fft/engine.h"

struct fft_problem {
    const struct layout *input;
    const struct layout *output; /* NULL if the planner may choose */
    bool axes[3];
    int real_axis;
    bool single;
    const struct fft_engine *engine;
};

struct stage {
    struct layout sides[2]; /* dense, and the same but for the real axis */
    bool axes[3];
};

/** An exchange lies between any two stages, and at each end that is not local. */
struct route {
    struct stage stages[3];
    int count;
    bool local[2]; /* the first stage has the input's tiling, and the last the output's */
};

void fft_spectral_dims(const struct fft_problem *problem, int64_t dims[3]);

/** The same on all ranks. Release the route even after a failure. */
penna_status route_create(const struct fft_problem *problem, struct route *route);
void route_release(struct route *route);

/** The stage's transform of an array of @p extent cells. */
struct fft_shape stage_shape(const struct fft_problem *problem, const struct stage *stage,
                             const int64_t extent[3]);

#endif
