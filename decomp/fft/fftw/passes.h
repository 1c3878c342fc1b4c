/* A transform on the host, one pass per axis. A *block* is a cache-sized batch of lines: it is gathered
 * unless contiguous, transformed and scattered. So any strides work, and FFTW plans only a block. */
#ifndef DECOMP_FFT_FFTW_PASSES_H
#define DECOMP_FFT_FFTW_PASSES_H

#include "decomp/fft/engine.h"

/** The PHYSICAL or SPECTRAL side of a pass. */
struct pass_side {
    size_t element;
    int64_t extent[3]; /* of the array, less its gaps */
    struct gaps gaps;  /* along axes already transformed; lines within them are skipped */
    int64_t block[3];
    struct view view; /* of the block, which has the gap along the pass's own axis */
};

struct pass {
    int axis;
    struct pass_side sides[2];
    void *plans[2]; /* forward and backward, from one buffer to the other */
};

/** A thread's own: a block is transformed from one into the other. */
struct block_buffers {
    void *in;
    void *out;
    void *slab; /* for the results of earlier passes, in a run that has no `to` */
};

struct transform {
    struct fft_shape shape;
    const struct copy_engine *copy;
    struct pass passes[3]; /* in forward order */
    int count;
    int slab_axis;         /* all passes finish one plane (slab) of it while that is in cache; or NO_AXIS */
    struct view slab_view; /* that puts every slab in a thread's own */
    size_t slab_bytes;
    size_t block_bytes;
    int threads;
    struct block_buffers buffers[]; /* by thread */
};

/** Cuts the shape into passes and blocks. They do not depend on the threads, and so neither does a result. */
void passes_shape(struct transform *transform);

#endif
