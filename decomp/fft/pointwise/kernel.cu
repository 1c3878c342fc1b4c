/* An operation in a pass of its own, over fields in the workspace. AXES are those of the arrays, fastest
 * first. */
#include "decomp/fft/pointwise/body.cuh"
// and only then
#include "parameters.h"

#include "decomp/fft/pointwise/point.cuh"
#include "pgas/device/predecessor.cuh"

struct alignas(sizeof(VALUE)) aligned_value {
    VALUE value;
};

extern "C" __global__ void __launch_bounds__(BLOCK_THREADS)
    entry(const __grid_constant__ cell_arguments cells, const __grid_constant__ point_arguments arguments)
{
    constexpr int axes[] = {AXES};
    const uint64_t count = cells.extent[0] * cells.extent[1] * cells.extent[2];
    reductions reduced;

    pgas::await_predecessor();
    for (uint64_t i = uint64_t(blockIdx.x) * BLOCK_THREADS + threadIdx.x; i < count;
         i += uint64_t(gridDim.x) * BLOCK_THREADS) {
        const int64_t row = i / cells.extent[0];
        const int64_t plane = uint64_t(row) / cells.extent[1];
        const int64_t place[] = {int64_t(i) - row * cells.extent[0], row - plane * cells.extent[1], plane};
        const int64_t offset = cell_offset(&cells, place);
        const auto at = [&](char *fields, int field) -> aligned_value & {
            return reinterpret_cast<aligned_value *>(fields + field * cells.field_bytes)[offset];
        };
        int64_t local[3];

#pragma unroll
        for (int j = 0; j < 3; j++)
            local[axes[j]] = place[j];
        for (int set = 0; set < cells.sets; set++) {
            VALUE in[INPUTS];
            VALUE out[OUTPUTS] = {};

#pragma unroll
            for (int field = 0; field < INPUTS; field++)
                in[field] = aligned_value(at(cells.from, set * INPUTS + field)).value;
            if (!arguments.skips)
                operation::apply(arguments, local, in, out, reduced);
#pragma unroll
            for (int field = 0; field < OUTPUTS; field++)
                at(cells.to, set * OUTPUTS + field) = {out[field]};
        }
    }
    reduced.store_partial(arguments.partials);
}
