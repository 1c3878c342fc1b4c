#include "decomp/copy/cuda.h"

#include "decomp/copy/tiles.cuh"
#include "pgas/device/launch.cuh"

namespace
{

template <typename Unit, bool Converts>
__global__ void __launch_bounds__(GROUP_THREADS, MOST_GROUPS)
    copy_kernel(const __grid_constant__ copy_launch launch)
{
    if (launch.call_failed != nullptr && *launch.call_failed != 0)
        return;
    tiles::copy_section<Unit, Converts>(
        launch.section, launch.fields, nullptr, false, [&](int, int field) -> tiles::bases {
            return {static_cast<const char *>(launch.from[field]), static_cast<char *>(launch.to[field])};
        });
}

auto copy_kernel_for(const tile_list *list)
{
    return tiles::with_unit(list->unit, list->converts, [](auto unit, auto converts) {
        return copy_kernel<decltype(unit), decltype(converts)::value>;
    });
}

/** A thread for each number of each field. */
__global__ void sums_kernel(const __grid_constant__ sums_run run)
{
    const sums &table = run.table;
    const int field = blockIdx.y;
    int64_t index = int64_t(blockIdx.x) * blockDim.x + threadIdx.x;
    int64_t low = 0;

    if (index >= table.numbers || (run.call_failed != nullptr && *run.call_failed != 0))
        return;
    for (int64_t high = table.patch_count - 1; low < high;) {
        const int64_t middle = (low + high + 1) / 2;

        if (table.patches[middle].numbers_before <= index)
            low = middle;
        else
            high = middle - 1;
    }

    const patch &mine = table.patches[low];
    int64_t at[4];
    index -= mine.numbers_before;
#pragma unroll
    for (int d = 0; d < 4; d++) {
        at[d] = index % mine.extent[d];
        index /= mine.extent[d];
    }
    sum_one(&table, &mine, at, static_cast<char *>(run.arrays[field]), run.buffer + field * run.field_bytes);
}

} // namespace

cudaError_t sums_kernel_launch(const sums_run *run, cudaStream_t stream)
{
    constexpr unsigned threads = 256;
    const dim3 blocks(unsigned(run->table.numbers / threads + 1), run->fields);

    return pgas::launch(sums_kernel, blocks, threads, 0, stream, *run);
}

cudaError_t copy_kernels_load(const tile_list *list)
{
    return pgas::load(copy_kernel_for(list), sums_kernel);
}

cudaError_t copy_kernel_launch(const tile_list *list, const copy_launch *launch, cudaStream_t stream)
{
    return pgas::launch(copy_kernel_for(list), launch->section.tiles * launch->fields, GROUP_THREADS,
                        list->permutes ? GROUP_SHARED_BYTES : 0, stream, *launch);
}
