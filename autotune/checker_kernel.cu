#include "autotune/checker_kernel.h"

#include "pgas/device/launch.cuh"

namespace
{

constexpr unsigned blocks = 2048;
constexpr unsigned threads = 256;
constexpr unsigned warp = 32;

/** A warp takes a row at a time. */
__global__ void probe_kernel(probe probe, void *array, uint64_t *wrong)
{
    const unsigned thread = blockIdx.x * threads + threadIdx.x;
    bool any = false;

    for (int64_t row = thread / warp; row < probe.extent[1] * probe.extent[2]; row += blocks * threads / warp)
        any |= probe_row(&probe, array, wrong != nullptr, row, thread % warp, warp);
    if (any)
        *wrong = 1;
}

} // namespace

cudaError_t probe_kernel_load(void)
{
    return pgas::load(probe_kernel);
}

cudaError_t probe_kernel_launch(const probe *probe, void *array, uint64_t *wrong)
{
    return pgas::launch(probe_kernel, blocks, threads, 0, nullptr, *probe, array, wrong);
}
