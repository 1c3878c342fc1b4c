/* The steps of an operation that is not fused with a transform, and the one that totals its maxima and sums.
 */
#ifndef DECOMP_FFT_POINTWISE_STEPS_H
#define DECOMP_FFT_POINTWISE_STEPS_H

#include "decomp/fft/plan.h"

/** Local. Writes the programs that those steps need. The arrays of the middle have that @p order. */
penna_status pointwise_describe_steps(struct fft_plan *fft, const int order[3]);

/** Local, once the programs are loaded and the passes prepared. @p array is this rank's in the middle. */
penna_status pointwise_prepare_steps(struct fft_plan *fft, const struct array *array);

extern const struct step_kind pointwise_step, totals_step;

#endif
