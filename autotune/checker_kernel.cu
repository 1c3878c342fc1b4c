#include "autotune/checker_kernel.h"

#include "pgas/device/launch.cuh"

namespace
{

constexpr unsigned blocks = 2048;
constexpr unsigned threads = 256;
constexpr unsigned warp = 32;

__global__ void fill_kernel(pattern pattern, void *array, int64_t words)
{
    for (int64_t word = blockIdx.x * threads + threadIdx.x; word < words; word += blocks * threads)
        pattern_store(pattern, array, word);
}

/** A warp takes a row at a time. */
__global__ void check_kernel(probe probe, const void *array, uint64_t *wrong)
{
    const unsigned thread = blockIdx.x * threads + threadIdx.x;
    bool any = false;

    for (int64_t row = thread / warp; row < probe.extent[1] * probe.extent[2]; row += blocks * threads / warp)
        any |= probe_row_is_wrong(&probe, array, row, thread % warp, warp);
    if (any)
        *wrong = 1;
}

} // namespace

cudaError_t checker_kernels_load(void)
{
    return pgas::load(fill_kernel, check_kernel);
}

cudaError_t fill_kernel_launch(pattern pattern, void *array, int64_t words)
{
    return pgas::launch(fill_kernel, blocks, threads, 0, nullptr, pattern, array, words);
}

cudaError_t check_kernel_launch(const probe *probe, const void *array, uint64_t *wrong)
{
    return pgas::launch(check_kernel, blocks, threads, 0, nullptr, *probe, array, wrong);
}
