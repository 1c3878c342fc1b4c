/* What an FFT plan is asked for. */
#ifndef DECOMP_FFT_PROBLEM_H
#define DECOMP_FFT_PROBLEM_H

#include "decomp/fft/engine.h"

struct fft_problem {
    const struct layout *input;
    const struct layout *output; /* NULL if the planner may choose */
    int kinds[3];
    int64_t modes[3]; /* that are kept: the axis's length, unless some are dropped */
    int64_t spectral_dims[3];
    int real_axis;
    bool real;
    bool single;
    bool other_order; /* RECIPE_OTHER_ORDER: swaps the choice of contiguous or strided lines */
    const struct fft_engine *engine;
};

/** Fills in what follows from the options and the input's @p dims, or says what is wrong with them. */
penna_status fft_problem_read(penna_type type, const penna_fft_options *options, const int64_t dims[3],
                              struct fft_problem *problem);

static inline bool is_transform(int kind)
{
    return kind != PENNA_FFT_NONE && kind != PENNA_FFT_WHOLE;
}

/** The factor by which a forward and a backward transform, unscaled, multiply the data. */
double fft_normalisation(const struct fft_problem *problem);

#endif
