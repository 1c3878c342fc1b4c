/* A cosine or sine transform along one axis, as complex Fourier transforms of twice the length (see struct
 * mirror). With callbacks that is one pass over the array, and otherwise the long lines are written out. */
#ifndef DECOMP_FFT_CUDA_COSINE_H
#define DECOMP_FFT_CUDA_COSINE_H

#include "decomp/fft/cuda/call.h"
#include "decomp/fft/cuda/scatter.h"

/** Start it zeroed. */
struct cosine {
    int axes[3]; /* its own, and then the others from the fastest */
    int64_t extent[3];
    bool paired;
    size_t element;

    /* The lines go in chunks, for which there is room at the start of the scratch. */
    struct batch batch;
    int64_t chunk_bytes;
    struct fft_call plain;
    struct fft_call fused;

    struct map maps[2]; /* by direction, as far as a plan can know */
    struct map *place;
    void *twiddles;
};

/** Raises @p scratch_bytes to what it needs. Release it even after a failure. */
penna_status cosine_prepare(struct cosine *cosine, const struct fft_shape *shape, int axis,
                            const struct pgas_device *device, int64_t *scratch_bytes);
void cosine_release(struct cosine *cosine);

/** Makes the `fused` call. */
penna_status cosine_fuse(struct cosine *cosine);

penna_status cosine_run(const struct cosine *cosine, const struct fft_run *run);

#endif
