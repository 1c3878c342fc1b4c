/* A DCT or DST along one axis, which cuFFT lacks, as a complex FFT with an index map on each side: of the
 * same length for types II and III, and of twice the length for the others (see enum form). */
#ifndef DECOMP_FFT_CUDA_COSINE_H
#define DECOMP_FFT_CUDA_COSINE_H

#include "decomp/fft/cuda/pass.h"

/** Start it zeroed. The lines are transformed a chunk at a time, at the start of the scratch. */
struct cosine {
    int axes[3]; /* its own, and then the others from the fastest */
    int64_t chunk_bytes;
    struct index_map maps[2]; /* by direction; the store side is filled in for each run */
    struct fft_call plain;    /* the cuFFT plan without callbacks */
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
