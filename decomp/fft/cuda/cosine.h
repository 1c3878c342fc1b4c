/* A cosine or sine transform along one axis, as complex Fourier transforms: of the same length for types II
 * and III, and of twice that for the others (see enum form). */
#ifndef DECOMP_FFT_CUDA_COSINE_H
#define DECOMP_FFT_CUDA_COSINE_H

#include "decomp/fft/cuda/pass.h"

/** Start it zeroed. The lines go in chunks, for which there is room at the start of the scratch. */
struct cosine {
    int axes[3]; /* its own, and then the others from the fastest */
    int64_t chunk_bytes;
    struct map maps[2]; /* by direction, but for where the results go */
    struct fft_call plain;
    struct pass pass;
};

/** Raises @p scratch_bytes to what it needs. Release it even after a failure. */
penna_status cosine_prepare(struct cosine *cosine, const struct fft_shape *shape, int axis,
                            const struct pgas_device *device, int64_t *scratch_bytes);
void cosine_release(struct cosine *cosine);

/** As pass_fuse(). */
penna_status cosine_fuse(struct cosine *cosine, const struct fft_run *run, int64_t scratch_bytes);

penna_status cosine_run(const struct cosine *cosine, const struct fft_run *run);

#endif
