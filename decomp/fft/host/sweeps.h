/* The order in which slabs, passes and blocks are taken, and by which threads. */
#ifndef DECOMP_FFT_HOST_SWEEPS_H
#define DECOMP_FFT_HOST_SWEEPS_H

#include "decomp/fft/host/passes.h"

void sweeps_run(const struct transform *transform, const struct fft_run *run);

#endif
