/* A rank's threads, which are OpenMP's. */
#ifndef DECOMP_PLATFORM_THREADS_H
#define DECOMP_PLATFORM_THREADS_H

#include <stdint.h>

/** Does the item at @p index. No two calls at once have the same @p thread. It must not call MPI. */
typedef void threads_task(const void *data, int thread, int64_t index);

/** The number that PENNA_THREADS stands for. */
int threads_count(int64_t setting);

/** Runs @p items tasks, a contiguous range per thread. Thread numbers are below @p threads and @p items. On
 * return, their stores are ordered before the caller's next, so its signal to a peer covers them. */
void threads_parallel_for(int threads, int64_t items, threads_task *task, const void *data);

#endif
