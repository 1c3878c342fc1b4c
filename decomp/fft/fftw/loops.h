/* The loops over slabs, passes and blocks, and their division among threads. */
#ifndef DECOMP_FFT_FFTW_LOOPS_H
#define DECOMP_FFT_FFTW_LOOPS_H

#include "decomp/fft/fftw/passes.h"

void loops_run(const struct transform *transform, const struct fft_run *run);

#endif
