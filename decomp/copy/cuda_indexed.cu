#include "decomp/copy/cuda.h"

#include "pgas/device/launch.cuh"

namespace
{

using pgas::item_of_thread;

__global__ void indexed_copy_kernel(const __grid_constant__ indexed_copy run)
{
    if (item_of_thread() < indexed_copy_units(&run) && !pgas::is_set(run.call_failed))
        indexed_copy_one(&run, blockIdx.y, item_of_thread());
}

__global__ void indexed_sums_kernel(const __grid_constant__ indexed_sums run)
{
    if (item_of_thread() < indexed_sums_numbers(&run) && !pgas::is_set(run.call_failed))
        indexed_sum_one(&run, blockIdx.y, item_of_thread());
}

__global__ void outside_search_kernel(const __grid_constant__ outside_search run)
{
    if (item_of_thread() < run.count && is_outside(&run, item_of_thread()))
        run.found[1 + atomicAdd(run.found, 1U)] = uint32_t(item_of_thread());
}

} // namespace

cudaError_t index_kernels_load()
{
    return pgas::load(indexed_copy_kernel, indexed_sums_kernel, outside_search_kernel);
}

cudaError_t indexed_copy_launch(const indexed_copy *run, cudaStream_t stream)
{
    return pgas::launch_for_each(indexed_copy_kernel, indexed_copy_units(run), run->fields, stream, *run);
}

cudaError_t indexed_sums_launch(const indexed_sums *run, cudaStream_t stream)
{
    return pgas::launch_for_each(indexed_sums_kernel, indexed_sums_numbers(run), run->fields, stream, *run);
}

cudaError_t outside_search_launch(const outside_search *run, cudaStream_t stream)
{
    return pgas::launch_for_each(outside_search_kernel, run->count, 1, stream, *run);
}
