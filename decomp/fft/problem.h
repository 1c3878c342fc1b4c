/* What an FFT plan is asked for. */
#ifndef DECOMP_FFT_PROBLEM_H
#define DECOMP_FFT_PROBLEM_H

#include "decomp/fft/engine.h"

struct fft_problem {
    const struct layout *input;
    const struct layout *output; /* NULL if the planner may choose */
    int kinds[3];
    int64_t modes[3]; /* m, which is n unless some are dropped */
    int64_t spectral_dims[3];
    int real_axis;
    bool real;
    bool single;
    bool turns_lines; /* the other way than the rule has them */
    const struct fft_engine *engine;
};

/** Sets all of @p problem that follows from the options and the input's @p dims, or says what is wrong with
 * them. */
penna_status fft_problem_read(penna_type type, const penna_fft_options *options, const int64_t dims[3],
                              struct fft_problem *problem);

static inline bool is_transform(int kind)
{
    return kind != PENNA_FFT_NONE && kind != PENNA_FFT_WHOLE;
}

/** N, as penna_fft_info has it. */
double fft_normalisation(const struct fft_problem *problem);

#endif
