/* One block, which combines the maxima and sums that the blocks of an operation have left. */
#include "parameters.h"

#include "decomp/fft/pointwise/reduce.cuh"
#include "pgas/device/predecessor.cuh"

extern "C" __global__ void __launch_bounds__(BLOCK_THREADS) entry(const total_arguments totals)
{
    reductions reduced;

    pgas::await_predecessor();
    for (int64_t i = threadIdx.x; i < totals.count; i += BLOCK_THREADS)
        reduced.add(totals.partials + i * reductions::count,
                    totals.partials + i * reductions::count + MAXIMA);
    reduced.store(totals.maxima, totals.sums);
}
