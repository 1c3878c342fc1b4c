#ifndef DECOMP_FFT_SCALE_H
#define DECOMP_FFT_SCALE_H

#include <cuda_runtime_api.h>
#include <stdbool.h>

#ifdef __cplusplus
extern "C" {
#endif

cudaError_t scale_kernels_load(void);

/** Multiplies @p bytes of floats, or of doubles, by @p factor. */
cudaError_t scale_launch(void *numbers, size_t bytes, bool single, double factor, cudaStream_t stream);

#ifdef __cplusplus
}
#endif

#endif
