/* The progress counter. A stream raises it as it enters and leaves another library's kernels, so that the
 * host can tell how long it has been inside. It is odd meanwhile. */
#ifndef DECOMP_BACKENDS_STREAMED_PROGRESS_H
#define DECOMP_BACKENDS_STREAMED_PROGRESS_H

#include <cuda_runtime_api.h>
#include <stdbool.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

cudaError_t progress_kernel_load(void);

/** @p progress is the GPU's address of pinned host memory. */
cudaError_t progress_kernel_launch(uint64_t *progress, bool inside, cudaStream_t stream);

#ifdef __cplusplus
}
#endif

#endif
