/* A stage's Fourier axes. cuFFT batches along one dimension, so a call takes a dense array's fastest axes, or
 * its slowest ones. A stage is one such call, or one of each. */
#ifndef DECOMP_FFT_CUDA_FOURIER_H
#define DECOMP_FFT_CUDA_FOURIER_H

#include "decomp/fft/cuda/call.h"
#include "decomp/fft/cuda/scatter.h"

/** Start it zeroed. */
struct fourier {
    const struct fft_shape *shape;
    struct batch batches[2];
    int count;
    struct fft_call calls[2];
    struct fft_call to_real;
    struct fft_call fused;   /* the last of the calls, storing by the map */
    struct fft_call filling; /* the way back in one call, which takes the gaps for zeros as it loads */
    struct map *map;
};

bool fourier_accepts(const struct fft_shape *shape);

/** Raises @p scratch_bytes to what it needs. Release it even after a failure. */
penna_status fourier_prepare(struct fourier *fourier, const struct fft_shape *shape, int64_t *scratch_bytes);
void fourier_release(struct fourier *fourier);

/** Makes the calls with callbacks, unless the array is too large for a map. */
penna_status fourier_fuse(struct fourier *fourier);

/** As course_create(), with any axis as the key. */
penna_status fourier_course(const struct fourier *fourier, const struct outlets *outlets,
                            const struct pgas_device *device, struct course **course);

penna_status fourier_run(const struct fourier *fourier, const struct fft_run *run);

#endif
