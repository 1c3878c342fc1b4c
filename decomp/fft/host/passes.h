/* A transform on the host. Each axis is one pass: a block of lines is gathered into cache, unless it is
 * contiguous, transformed, and scattered. So any strides will do, and planning measures only a small block.
 */
#ifndef DECOMP_FFT_HOST_PASSES_H
#define DECOMP_FFT_HOST_PASSES_H

#include "decomp/fft/engine.h"

/** One side of a pass. */
struct side {
    size_t element;
    int64_t extent[3]; /* of the array, less its gaps */
    struct gaps gaps;  /* along the axes that have been transformed, so that no line in one is */
    int64_t block[3];
    struct view view; /* of the block, which has the gap along the pass's own axis */
};

struct pass {
    int axis;
    struct side sides[2];
    void *plans[2]; /* forward and backward, from one buffer to the other */
};

/** A thread's own: a block is transformed from one into the other. */
struct block_buffers {
    void *in;
    void *out;
};

struct transform {
    struct fft_shape shape;
    const struct copy_engine *copy;
    struct pass passes[3]; /* in forward order */
    int count;
    int slab_axis; /* all passes take one slab of it before the next, while that is in cache; or NO_AXIS */
    size_t block_bytes;
    int threads;
    struct block_buffers buffers[]; /* by thread */
};

/** Cuts the shape into passes and blocks. They do not depend on the threads, and so neither does a result. */
void passes_shape(struct transform *transform);

#endif
