/* The kernels around cuFFT's. Numbers are floats if `single`, and else doubles. */
#ifndef DECOMP_FFT_CUDA_KERNELS_H
#define DECOMP_FFT_CUDA_KERNELS_H

#include "decomp/fft/cuda/map.h"

#include <cuda_runtime_api.h>

/** What the callbacks of a mirror do, for a cuFFT call that has none. */
struct mirror_pass {
    const struct map *map;
    void *elements;
    uint32_t count;
    bool single;
    bool paired;
    bool stores;
};

#ifdef __cplusplus
extern "C" {
#endif

cudaError_t fft_kernels_load(void);

cudaError_t aim_launch(const struct aim *aim, cudaStream_t stream);
cudaError_t mirror_launch(const struct mirror_pass *pass, cudaStream_t stream);
cudaError_t scale_launch(void *numbers, size_t bytes, bool single, double factor, cudaStream_t stream);

/** Fills the array with the same random numbers every time. */
cudaError_t noise_launch(void *numbers, size_t bytes, bool single, cudaStream_t stream);

/** Adds to the first of the @p sums the numbers times random weights, and to the second their squares. */
cudaError_t digest_launch(const void *numbers, size_t bytes, bool single, double sums[2],
                          cudaStream_t stream);

#ifdef __cplusplus
}
#endif

#endif
