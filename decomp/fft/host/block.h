/* Takes one block through a pass. */
#ifndef DECOMP_FFT_HOST_BLOCK_H
#define DECOMP_FFT_HOST_BLOCK_H

#include "decomp/fft/host/passes.h"

/** One pass over an array, or over one slab of it. */
struct sweep {
    const struct transform *transform;
    const struct pass *pass;
    struct fft_run run;
    int64_t slab;
    bool streaming;
};

/** Transforms the block at @p start, through the buffers where it is not contiguous. No other block has any
 * of its cells. The copy engine fences what it streams, so whatever orders this thread's plain stores orders
 * all of them. */
void block_run(const struct sweep *sweep, const struct block_buffers *buffers, const int64_t start[3]);

#endif
