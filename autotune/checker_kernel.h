#ifndef AUTOTUNE_CHECKER_KERNEL_H
#define AUTOTUNE_CHECKER_KERNEL_H

#include "autotune/pattern.h"

#include <cuda_runtime_api.h>

#ifdef __cplusplus
extern "C" {
#endif

cudaError_t checker_kernels_load(void);
cudaError_t fill_kernel_launch(struct pattern pattern, void *array, int64_t words);
cudaError_t check_kernel_launch(const struct probe *probe, const void *array, uint64_t *wrong);

#ifdef __cplusplus
}
#endif

#endif
