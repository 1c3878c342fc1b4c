/* An FFT as lists of steps: transforms, the exchanges between them, and a copy at either end if the engine
 * cannot use the caller's array. */
#ifndef DECOMP_FFT_STEPS_H
#define DECOMP_FFT_STEPS_H

#include "decomp/fft/plan.h"

/** Local. Makes the plan's lists, with the fusions that the engine has ready. */
void fft_list_steps(struct fft_plan *fft);

/** Local, once the exchanges have a backend. Has the engine make ready the fusions that this allows, and
 * lists the steps again. */
penna_status fft_fuse_steps(penna_plan *plan);

#endif
