/* An FFT as lists of steps: transforms, the exchanges between them, and a copy at either end if the engine
 * cannot use the caller's array. */
#ifndef DECOMP_FFT_STEPS_H
#define DECOMP_FFT_STEPS_H

#include "decomp/fft/plan.h"

/** Local. Makes the plan's step lists, fusing only where the engine is already prepared for it. */
void fft_list_steps(struct fft_plan *fft);

/** Local, once the plan is bound. Has the engine prepare each possible fusion, and lists the steps again. */
penna_status fft_fuse_steps(penna_plan *plan);

#endif
