#include "decomp/kernels/cuda.h"

#include "decomp/kernels/line_sweeps.h"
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

template <line_task Task, bool IsFloat, int Sharing>
__global__ void __launch_bounds__(256, 2) sweep_kernel(const __grid_constant__ line_run run)
{
    if (item_of_thread() < sweep_threads(&run.table) && !pgas::is_set(run.call_failed))
        sweep_one(&run, Task, IsFloat, Sharing, blockIdx.y, item_of_thread());
}

template <line_task Task, bool IsFloat>
auto sweep_kernel_for(int sharing)
{
    if (sharing == FACTORS_OWN)
        return sweep_kernel<Task, IsFloat, FACTORS_OWN>;
    return sharing == FACTORS_SHARED ? sweep_kernel<Task, IsFloat, FACTORS_SHARED>
                                     : sweep_kernel<Task, IsFloat, FACTORS_OWN_PIVOTS>;
}

template <line_task Task>
auto sweep_kernel_for(bool is_float, int sharing)
{
    return is_float ? sweep_kernel_for<Task, true>(sharing) : sweep_kernel_for<Task, false>(sharing);
}

/** A warp for each segment. */
__global__ void weigh_kernel(const __grid_constant__ line_run run)
{
    double sums[2];

    weigh_rows(&run, blockIdx.y, blockIdx.x, threadIdx.x, 32, sums);
    for (int which = 0; which < 2; which++) {
        for (int distance = 16; distance > 0; distance /= 2)
            sums[which] += __shfl_down_sync(~0U, sums[which], distance);
        if (threadIdx.x == 0)
            set_number(run.ends[blockIdx.y], run.table.is_float, extra_at(&run.table, blockIdx.x, which),
                       sums[which]);
    }
}

} // namespace

cudaError_t local_kernels_load()
{
    cudaError_t error = pgas::load(wall_kernel, fold_kernel, lines_kernel, weigh_kernel);

    for (const bool is_float : {false, true})
        for (int sharing = FACTORS_SHARED; sharing <= FACTORS_OWN && error == cudaSuccess; sharing++)
            error = pgas::load(sweep_kernel_for<LINES_REDUCE>(is_float, sharing),
                               sweep_kernel_for<LINES_FINISH>(is_float, sharing));
    return error;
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
    const line_table &table = run->table;

    if (run->task == LINES_WEIGH)
        return pgas::launch(weigh_kernel, dim3(table.segments, run->fields), 32, 0, stream, *run);
    if (run->task == LINES_REDUCE || run->task == LINES_FINISH)
        return pgas::launch_for_each(run->task == LINES_REDUCE
                                         ? sweep_kernel_for<LINES_REDUCE>(table.is_float, table.sharing)
                                         : sweep_kernel_for<LINES_FINISH>(table.is_float, table.sharing),
                                     sweep_threads(&table), run->fields, stream, *run);
    return pgas::launch_for_each(lines_kernel, line_threads(run), run->fields, stream, *run);
}
