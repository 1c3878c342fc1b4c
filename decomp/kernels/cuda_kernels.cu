#include "decomp/kernels/cuda.h"

#include "pgas/device/launch.cuh"

namespace
{

using pgas::item_of_thread;

__global__ void wall_kernel(const __grid_constant__ wall_run run)
{
    if (item_of_thread() < run.table.cells && !pgas::is_set(run.call_failed))
        fill_wall_cell(&run, blockIdx.y, item_of_thread());
}

__global__ void fold_kernel(const __grid_constant__ fold_run run)
{
    if (item_of_thread() < fold_targets(&run.fold))
        fold_one(&run, blockIdx.y, item_of_thread());
}

__global__ void lines_kernel(const __grid_constant__ line_run run)
{
    if (item_of_thread() < line_threads(&run) && !pgas::is_set(run.call_failed))
        line_task_one(&run, blockIdx.y, item_of_thread());
}

} // namespace

cudaError_t local_kernels_load()
{
    return pgas::load(wall_kernel, fold_kernel, lines_kernel);
}

cudaError_t wall_kernel_launch(const wall_run *run, cudaStream_t stream)
{
    return pgas::launch_for_each(wall_kernel, run->table.cells, run->fields, stream, *run);
}

cudaError_t fold_kernel_launch(const fold_run *run, cudaStream_t stream)
{
    return pgas::launch_for_each(fold_kernel, fold_targets(&run->fold), run->fields, stream, *run);
}

cudaError_t lines_kernel_launch(const line_run *run, cudaStream_t stream)
{
    return pgas::launch_for_each(lines_kernel, line_threads(run), run->fields, stream, *run);
}
