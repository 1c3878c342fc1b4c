#include "decomp/backends/streamed/tally.h"

#include "pgas/device/launch.cuh"
#include "pgas/device/rma.cuh"

namespace
{

__global__ void tally_kernel(uint64_t *tally, bool inside)
{
    pgas::word(*tally).store((pgas::peek(tally) | 1) + (inside ? 2 : 1), cuda::memory_order_relaxed);
}

} // namespace

cudaError_t tally_kernel_load(void)
{
    return pgas::load(tally_kernel);
}

cudaError_t tally_kernel_launch(uint64_t *tally, bool inside, cudaStream_t stream)
{
    return pgas::launch(tally_kernel, 1, 1, 0, stream, tally, inside);
}
