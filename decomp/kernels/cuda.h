#ifndef DECOMP_KERNELS_CUDA_H
#define DECOMP_KERNELS_CUDA_H

#include "decomp/kernels/kernels.h"

#include <cuda_runtime_api.h>

#ifdef __cplusplus
extern "C" {
#endif

cudaError_t local_kernels_load(void);
cudaError_t wall_kernel_launch(const struct wall_run *run, cudaStream_t stream);
cudaError_t fold_kernel_launch(const struct fold_run *run, cudaStream_t stream);
cudaError_t lines_kernel_launch(const struct line_run *run, cudaStream_t stream);

#ifdef __cplusplus
}
#endif

#endif
