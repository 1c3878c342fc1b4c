/* This rank's arrays in each stage of an FFT, and the exchanges and copies that take cells between them. */
#ifndef DECOMP_FFT_ARRAYS_H
#define DECOMP_FFT_ARRAYS_H

#include "decomp/fft/plan.h"

/** Local. Sets the plan's stages, ends and exchanges, and the bytes of a field in a buffer. */
penna_status fft_connect_arrays(struct fft_plan *fft, const struct fft_problem *problem,
                                const struct stage_list *list);

static inline const struct layout *callers_layout(const struct fft_problem *problem,
                                                  const struct stage_list *list, int side)
{
    return side == PHYSICAL ? problem->input : &list->spectrum;
}

/** The layout in which the operation finds its values: a stage's, or else a dense one of the caller's tiling,
 *  which it shares. Do not release it. */
struct layout fft_middle_layout(const struct fft_plan *fft, const struct fft_problem *problem,
                                const struct stage_list *list);

#endif
