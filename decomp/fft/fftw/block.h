/* Gathers, transforms and scatters one block of lines. */
#ifndef DECOMP_FFT_FFTW_BLOCK_H
#define DECOMP_FFT_FFTW_BLOCK_H

#include "decomp/fft/fftw/passes.h"

/** One pass over an array, or over one slab of it. */
struct slab_pass {
    const struct transform *transform;
    const struct pass *pass;
    struct fft_run run;
    int64_t slab;
    bool streaming; /* use non-temporal stores */
};

/** Transforms the block at @p start, through the buffers where it is not contiguous. Blocks do not overlap.
 * The copy engine fences its non-temporal stores, so they are ordered like this thread's plain ones. */
void block_run(const struct slab_pass *work, const struct block_buffers *buffers, const int64_t start[3]);

#endif
