/* What an FFT plan is asked for. */
#ifndef DECOMP_FFT_PROBLEM_H
#define DECOMP_FFT_PROBLEM_H

#include "decomp/fft/engine.h"

struct fft_problem {
    const struct layout *input;
    const struct layout *output; /* NULL if the planner may choose */
    int kinds[3];
    bool open[3];
    int64_t lengths[3]; /* of the transforms: twice the cells of an open axis */
    int64_t modes[3];   /* that are kept: the length, unless some are dropped */
    int64_t spectral_dims[3];
    int real_axis;
    bool real;
    bool single;
    bool other_order; /* RECIPE_OTHER_ORDER: swaps the choice of contiguous or strided lines */
    bool on_input_ranks;
    bool work_in_output;
    int fields;                        /* the most in any step */
    const struct pointwise *pointwise; /* NULL if it has no operation */
    const void *for_middle;            /* what any other steps in the middle are planned from */
    const struct fft_engine *engine;
    bool runs_kernels;     /* the memory space can run compiled ones */
    bool by_passes;        /* Penna's own kernels are to do the transforms, in place of the engine */
    int64_t largest_plane; /* as in struct fft_method */
};

/** Fills in what follows from the options and the input's @p dims, or says what is wrong with them. */
penna_status fft_problem_read(penna_type type, const penna_fft_options *options, const int64_t dims[3],
                              struct fft_problem *problem);

static inline bool is_transform(int kind)
{
    return kind != PENNA_FFT_NONE && kind != PENNA_FFT_WHOLE;
}

static inline bool fft_is_open(const struct fft_problem *problem)
{
    return problem->open[0] || problem->open[1] || problem->open[2];
}

/** Sets the gap that the dropped modes of that @p axis leave. */
void fft_drop_modes(const struct fft_problem *problem, int axis, struct gaps *gaps);

/** The factor by which a forward and a backward transform, unscaled, multiply the data. */
double fft_normalisation(const struct fft_problem *problem);

#endif
