/* A stage's Fourier axes. cuFFT batches along one dimension only, so a call transforms a dense array's
 * fastest axes or its slowest ones. A stage is one such call, or one of each. */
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
    struct pass pass; /* the last call, which alone may have an index map */
};

bool fourier_accepts(const struct fft_shape *shape);

/** Raises @p scratch_bytes to what it needs. Release it even after a failure. */
penna_status fourier_prepare(struct fourier *fourier, const struct fft_shape *shape, int64_t *scratch_bytes);
void fourier_release(struct fourier *fourier);

/** As pass_fuse(), if the run scatters, scales or fills gaps, and the array is below MAP_LIMIT. */
penna_status fourier_fuse(struct fourier *fourier, const struct fft_run *run, int64_t scratch_bytes);
bool fourier_is_fused(const struct fourier *fourier, const struct fft_run *run);

/** Whether a backward run can load zeros for the gaps through its index map, and whether this one does. */
bool fourier_can_fill(const struct fourier *fourier);
bool fourier_fills(const struct fourier *fourier, const struct fft_run *run);

/** As scatter_map_create(), trying each axis as the key. */
penna_status fourier_scatter_map(const struct fourier *fourier, const struct dest_list *dests,
                                 const struct pgas_device *device, struct scatter_map **scatter);

penna_status fourier_run(const struct fourier *fourier, const struct fft_run *run);

#endif
