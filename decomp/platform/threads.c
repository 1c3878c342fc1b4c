#include "decomp/platform/threads.h"

#include "pgas/base/arithmetic.h"

int threads_count(int64_t setting)
{
    int count = 0;

    if (setting > 0)
        return (int)setting;
#if PENNA_HAVE_OPENMP
#pragma omp parallel reduction(+ : count)
#endif
    count++;
    return count;
}

static void run_share(int share, int shares, int64_t items, threads_task *task, const void *data)
{
    for (int64_t index = items * share / shares; index < items * (share + 1) / shares; index++)
        task(data, share, index);
}

/* A loop over shares does them all even if OpenMP grants fewer threads, as it does in a parallel region. */
void threads_parallel_for(int threads, int64_t items, threads_task *task, const void *data)
{
    const int shares = (int)min64(threads, items);

    if (shares <= 1) {
        run_share(0, 1, items, task, data);
        return;
    }
#if PENNA_HAVE_OPENMP
#pragma omp parallel for num_threads(threads) schedule(static, 1)
#endif
    for (int share = 0; share < shares; share++)
        run_share(share, shares, items, task, data);
}
