/* The kernels around cuFFT's. Numbers are floats if `single`, and else doubles. */
#ifndef DECOMP_FFT_CUDA_KERNELS_H
#define DECOMP_FFT_CUDA_KERNELS_H

#include "decomp/fft/cuda/map.h"

#include <cuda_runtime_api.h>
#include <stdbool.h>

/** What a small kernel does ahead of each call with a map: it stores the bearings and the destinations. */
struct aim {
    struct bearings bearings;
    struct bearings *place;
    const struct landing *landings; /* NULL if all are as the first but for the key's stride */
    struct landing first;
    int64_t key_stride;
    char *const *arrays; /* by link; NULL if there is only the one */
    char *array;
    uint32_t keys;
    uint32_t element;
};

/** What a callback would do, to so many of the elements of cuFFT's array. */
struct following {
    struct map map;
    const struct bearings *bearings;
    void *elements;
    uint32_t count;
    bool stores;
};

#ifdef __cplusplus
extern "C" {
#endif

cudaError_t fft_kernels_load(void);

cudaError_t aim_launch(const struct aim *aim, cudaStream_t stream);
cudaError_t follow_launch(const struct following *following, bool single, cudaStream_t stream);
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
