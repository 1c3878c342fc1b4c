/* A stage's transform on a GPU: its Fourier axes, and then each of its cosine and sine axes in place. The
 * last of those stores the result, wherever it is bound. */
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
    bool fills_gaps;
};

/** Release it even after a failure. */
penna_status transform_prepare(struct transform *transform, const struct fft_shape *shape,
                               const struct pgas_device *device);
void transform_release(struct transform *transform);

/** As pass_fuse(), for each pass of the run. The size of the scratch is settled, so a call that would need
 * more is not made. */
penna_status transform_fuse(struct transform *transform, const struct fft_run *run);

/** Lists its passes, and counts them. */
int transform_passes(struct transform *transform, struct pass *passes[4]);

penna_status transform_run(const struct transform *transform, const struct fft_run *run);

#endif
