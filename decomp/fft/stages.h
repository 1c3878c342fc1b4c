/* Splits a distributed FFT into *stages*: local transforms, each in a layout that has its axes unsplit. */
#ifndef DECOMP_FFT_STAGES_H
#define DECOMP_FFT_STAGES_H

#include "decomp/fft/problem.h"

struct stage {
    struct layout sides[2]; /* PHYSICAL and SPECTRAL: dense, and different only along `axes` */
    bool axes[3];           /* that the stage transforms */
    int axis;               /* the first of them, if a stage has few; any that have one cell are left out */
    int second_axis;        /* or NO_AXIS */
    bool stays_real;
    bool follows_directly; /* it reads the array that the stage before writes, with no exchange between */
};

/** In forward order. An exchange lies between two stages, and at each end that is not `local`. */
struct stage_list {
    struct stage stages[3];
    int count;
    struct layout spectrum;
    bool local[2]; /* the first stage has the input's tiling, and the last the output's */
};

/** Gives the same result on all ranks. Release the list even after a failure. */
penna_status stage_list_create(const struct fft_problem *problem, struct stage_list *list);
void stage_list_release(struct stage_list *list);

/** The stage's transform of an array of @p extent cells. */
struct fft_shape stage_shape(const struct fft_problem *problem, const struct stage *stage,
                             const int64_t extent[3]);

#endif
