/* Applying the caller's operation in a kernel. It needs REAL, VALUE, INPUTS and OUTPUTS, and what reduce.cuh
 * does. */
#pragma once

#include "decomp/fft/pointwise/body.cuh"
#include "decomp/fft/pointwise/reduce.cuh"

namespace operation
{

/** Sets @p out, which is zeros, from @p in, at the point that is at @p local among this rank's. */
__forceinline__ void apply(const point_arguments &arguments, const int64_t local[3], const VALUE in[],
                           VALUE out[], reductions &reduced)
{
    double maxima[PENNA_MAX_REDUCTIONS];
    double sums[PENNA_MAX_REDUCTIONS];
    point_in_c point;

#pragma unroll
    for (int i = 0; i < PENNA_MAX_REDUCTIONS; i++) {
        maxima[i] = -INFINITY;
        sums[i] = 0;
    }
    point_locate(&arguments.map, local, &point);
    point.parameters = arguments.parameters;
    point.arrays = reinterpret_cast<const any_pointer *>(arguments.arrays);
    point.maxima = maxima;
    point.sums = sums;
    body<REAL>(&point, in, out);
    reduced.add(maxima, sums);
}

} // namespace operation
