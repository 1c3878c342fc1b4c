/* A stage's Fourier axes. cuFFT batches along one dimension, so a call takes a dense array's fastest axes, or
 * its slowest ones. A stage is one such call, or one of each. */
#ifndef DECOMP_FFT_CUDA_FOURIER_H
#define DECOMP_FFT_CUDA_FOURIER_H

#include "decomp/fft/cuda/pass.h"

/** Start it zeroed. */
struct fourier {
    const struct fft_shape *shape;
    struct batch batches[2];
    int count;
    struct fft_call calls[2];
    struct fft_call to_real;
    struct pass pass; /* the last of the calls */
};

bool fourier_accepts(const struct fft_shape *shape);

/** Raises @p scratch_bytes to what it needs. Release it even after a failure. */
penna_status fourier_prepare(struct fourier *fourier, const struct fft_shape *shape, int64_t *scratch_bytes);
void fourier_release(struct fourier *fourier);

/** As pass_fuse(), if the run has a use for a map, and the array is not too large for one. */
penna_status fourier_fuse(struct fourier *fourier, const struct fft_run *run, int64_t scratch_bytes);
bool fourier_is_fused(const struct fourier *fourier, const struct fft_run *run);

/** Whether a run backward can take the gaps for zeros as it loads, and whether this one does. */
bool fourier_can_fill(const struct fourier *fourier);
bool fourier_fills(const struct fourier *fourier, const struct fft_run *run);

/** As course_create(), with any axis as the key. */
penna_status fourier_course(const struct fourier *fourier, const struct outlets *outlets,
                            const struct pgas_device *device, struct course **course);

penna_status fourier_run(const struct fourier *fourier, const struct fft_run *run);

#endif
