/* A stage's transform on a GPU: its Fourier axes, and then each DCT or DST axis in place. The last pass
 * scales the result, and stores it to the destination boxes if there are any. */
#ifndef DECOMP_FFT_CUDA_TRANSFORM_H
#define DECOMP_FFT_CUDA_TRANSFORM_H

#include "decomp/fft/cuda/cosine.h"
#include "decomp/fft/cuda/fourier.h"

/** Start it zeroed. */
struct transform {
    struct fft_shape shape;
    const struct pgas_device *device;
    int64_t scratch_bytes;
    struct fourier fourier;
    struct cosine cosines[3];
    int cosine_count;
    bool fills_gaps; /* a verified load callback reads a compact input */
};

/** Release it even after a failure. */
penna_status transform_prepare(struct transform *transform, const struct fft_shape *shape,
                               const struct pgas_device *device);
void transform_release(struct transform *transform);

/** As pass_fuse(), for each pass of the run. The scratch cannot grow, so no plan that needs more is made. */
penna_status transform_fuse(struct transform *transform, const struct fft_run *run);

/** Lists its passes, and counts them. */
int transform_passes(struct transform *transform, struct pass *passes[4]);

penna_status transform_run(const struct transform *transform, const struct fft_run *run);

#endif
