#include "decomp/backends/streamed/progress.h"

#include "pgas/device/launch.cuh"
#include "pgas/device/rma.cuh"

namespace
{

__global__ void progress_kernel(uint64_t *progress, bool inside)
{
    pgas::word(*progress).store((pgas::peek(progress) | 1) + (inside ? 2 : 1), cuda::memory_order_relaxed);
}

} // namespace

cudaError_t progress_kernel_load(void)
{
    return pgas::load(progress_kernel);
}

cudaError_t progress_kernel_launch(uint64_t *progress, bool inside, cudaStream_t stream)
{
    return pgas::launch(progress_kernel, 1, 1, 0, stream, progress, inside);
}
