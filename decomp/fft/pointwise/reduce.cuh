/* An operation's maxima and sums in a kernel. They are combined in a fixed order, so they repeat bit for bit.
 * It needs MAXIMA, SUMS and BLOCK_THREADS. */
#pragma once

#include "decomp/fft/pointwise/point.h"

#include <math.h>

struct reductions {
    static constexpr int count = MAXIMA + SUMS;
    double values[count + 1]; // the maxima first

    reductions()
    {
#pragma unroll
        for (int i = 0; i < count; i++)
            values[i] = i < MAXIMA ? -INFINITY : 0;
    }

    void add(const double maxima[], const double sums[])
    {
#pragma unroll
        for (int i = 0; i < count; i++)
            values[i] = reduce_pair(i < MAXIMA, values[i], i < MAXIMA ? maxima[i] : sums[i - MAXIMA]);
    }

    /** Combines those of the block's threads. */
    void store(double *maxima, double *sums) const
    {
        __shared__ double tree[count > 0 ? BLOCK_THREADS : 1];

#pragma unroll
        for (int i = 0; i < count; i++) {
            tree[threadIdx.x] = values[i];
            for (unsigned left = BLOCK_THREADS; left > 1; left = (left + 1) / 2) {
                __syncthreads();
                if (threadIdx.x < left / 2)
                    tree[threadIdx.x] =
                        reduce_pair(i < MAXIMA, tree[threadIdx.x], tree[threadIdx.x + (left + 1) / 2]);
            }
            if (threadIdx.x == 0)
                (i < MAXIMA ? maxima[i] : sums[i - MAXIMA]) = tree[0];
            __syncthreads();
        }
    }

    void store_partial(double *partials) const
    {
        store(partials + int64_t(blockIdx.x) * count, partials + int64_t(blockIdx.x) * count + MAXIMA);
    }
};
