/* Copies, signals, waits, fetch-adds and reductions on a stream, as small kernels. */
#ifndef PGAS_DEVICE_LAUNCH_H
#define PGAS_DEVICE_LAUNCH_H

#include "pgas/device/reduction.h"
#include "pgas/device/work_queue.h"

#include <cuda_runtime_api.h>

#ifdef __cplusplus
extern "C" {
#endif

cudaError_t pgas_kernels_load(void);

cudaError_t pgas_launch_signal(const struct pgas_view *view, int local_rank, pgas_address flag,
                               uint64_t value, cudaStream_t stream);
cudaError_t pgas_launch_wait(const struct pgas_view *view, pgas_address flag, uint64_t value, int rank,
                             cudaStream_t stream);
cudaError_t pgas_launch_copy(const struct pgas_view *view, void *target, const void *source, size_t bytes,
                             cudaStream_t stream);
cudaError_t pgas_launch_fetch_add(const struct pgas_view *view, uint64_t *word, uint64_t value, uint64_t *old,
                                  cudaStream_t stream);
cudaError_t pgas_launch_remote(const struct pgas_view *view, const struct pgas_remote_call *call,
                               cudaStream_t stream);
cudaError_t pgas_launch_reduce(const struct pgas_view *view, const struct pgas_reduction *reduction,
                               cudaStream_t stream);

#ifdef __cplusplus
}
#endif

#endif
