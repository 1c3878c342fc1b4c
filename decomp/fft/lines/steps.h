/* An FFT's stages by Penna's own line kernel. */
#ifndef DECOMP_FFT_LINES_STEPS_H
#define DECOMP_FFT_LINES_STEPS_H

#include "decomp/fft/steps.h"

extern const struct fft_method fft_method_lines;

/** Local. Chooses the pass of each stage and direction, with any operation in one if @p fuses_operation.
 *  False if the kernel cannot do some pass. */
bool lines_choose_passes(struct fft_plan *fft, const struct fft_problem *problem,
                         const struct stage_list *list, bool fuses_operation);

/** Local. Writes the programs of those passes. */
penna_status lines_describe_passes(struct fft_plan *fft, const struct fft_problem *problem,
                                   const struct stage_list *list);

#endif
