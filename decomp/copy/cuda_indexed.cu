#include "decomp/copy/cuda.h"

#include "pgas/device/launch.cuh"

namespace
{

constexpr unsigned threads = 256;

__device__ int64_t thread_index()
{
    return int64_t(blockIdx.x) * blockDim.x + threadIdx.x;
}

/** A thread for each of so many @p items of each field. */
dim3 blocks_for(int64_t items, int fields)
{
    return {unsigned((items + threads - 1) / threads), unsigned(fields)};
}

__global__ void indexed_copy_kernel(const __grid_constant__ indexed_copy run)
{
    if (thread_index() < indexed_copy_units(&run) && (run.call_failed == nullptr || *run.call_failed == 0))
        indexed_copy_one(&run, blockIdx.y, thread_index());
}

__global__ void indexed_sums_kernel(const __grid_constant__ indexed_sums run)
{
    if (thread_index() < indexed_sums_numbers(&run) && (run.call_failed == nullptr || *run.call_failed == 0))
        indexed_sum_one(&run, blockIdx.y, thread_index());
}

__global__ void outside_search_kernel(const __grid_constant__ outside_search run)
{
    if (thread_index() < run.count && is_outside(&run, thread_index()))
        run.found[1 + atomicAdd(run.found, 1U)] = uint32_t(thread_index());
}

} // namespace

cudaError_t index_kernels_load()
{
    return pgas::load(indexed_copy_kernel, indexed_sums_kernel, outside_search_kernel);
}

cudaError_t indexed_copy_launch(const indexed_copy *run, cudaStream_t stream)
{
    return pgas::launch(indexed_copy_kernel, blocks_for(indexed_copy_units(run), run->fields), threads, 0,
                        stream, *run);
}

cudaError_t indexed_sums_launch(const indexed_sums *run, cudaStream_t stream)
{
    return pgas::launch(indexed_sums_kernel, blocks_for(indexed_sums_numbers(run), run->fields), threads, 0,
                        stream, *run);
}

cudaError_t outside_search_launch(const outside_search *run, cudaStream_t stream)
{
    return pgas::launch(outside_search_kernel, blocks_for(run->count, 1), threads, 0, stream, *run);
}
