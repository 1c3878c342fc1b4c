#ifndef AUTOTUNE_CHECKER_KERNEL_H
#define AUTOTUNE_CHECKER_KERNEL_H

#include "autotune/pattern.h"

#include <cuda_runtime_api.h>

#ifdef __cplusplus
extern "C" {
#endif

cudaError_t probe_kernel_load(void);
cudaError_t probe_kernel_launch(const struct probe *probe, void *array, uint64_t *wrong);

#ifdef __cplusplus
}
#endif

#endif
