/* The kernels around cuFFT's. Numbers are floats if `single`, and else doubles. */
#ifndef DECOMP_FFT_CUDA_KERNELS_H
#define DECOMP_FFT_CUDA_KERNELS_H

#include "decomp/fft/cuda/map.h"

#include <cuda_runtime_api.h>
#include <stdbool.h>

/** Before each call with an index map, a small kernel writes the callback arguments, and turns the scatter
 * map's entries into pointers. The peers' addresses are known only on the GPU, once they have signalled
 * `ready`. */
struct set_args {
    struct callback_args args;
    struct callback_args *device_args;
    const struct scatter_entry *entries; /* NULL: key k has `first`, plus k * key_stride */
    struct scatter_entry first;
    int64_t key_stride;
    char *const *arrays; /* by link; NULL if there is only the one */
    char *array;
    uint32_t keys;
    uint32_t element;
};

/** For a kernel that does a load or store callback's work, on `count` elements of cuFFT's array. */
struct apply_map {
    struct index_map map;
    const struct callback_args *args;
    void *elements;
    uint32_t count;
    bool stores;
};

#ifdef __cplusplus
extern "C" {
#endif

cudaError_t fft_kernels_load(void);

cudaError_t set_args_launch(const struct set_args *params, cudaStream_t stream);
cudaError_t apply_map_launch(const struct apply_map *params, bool single, cudaStream_t stream);
cudaError_t scale_launch(void *numbers, size_t bytes, bool single, double factor, cudaStream_t stream);

/** Fills the array with the same random numbers every time. */
cudaError_t noise_launch(void *numbers, size_t bytes, bool single, cudaStream_t stream);

/** Adds to sums[0] the numbers times fixed random weights, and to sums[1] their squares. */
cudaError_t checksum_launch(const void *numbers, size_t bytes, bool single, double sums[2],
                            cudaStream_t stream);

#ifdef __cplusplus
}
#endif

#endif
