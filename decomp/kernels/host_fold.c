/* The host reads the source once, in memory order, and combines each row into its place in the target. */
#include "decomp/kernels/host.h"

static inline __attribute__((always_inline)) void combine_row(double *restrict to, const void *from,
                                                              int64_t first, const struct fold *fold,
                                                              enum pgas_op op, bool is_float)
{
    for (int64_t done = 0; done < fold->extent[0]; done += fold->period[0]) {
        const int64_t count = min64(fold->period[0], fold->extent[0] - done);

        for (int64_t i = 0; i < count; i++)
            to[i] = fold_pair(op, to[i], number_at(from, is_float, first + done + i));
    }
}

static void fold_row(double *to, const void *from, int64_t first, const struct fold *fold)
{
    if (fold->op == PGAS_SUM && fold->is_float)
        combine_row(to, from, first, fold, PGAS_SUM, true);
    else if (fold->op == PGAS_SUM)
        combine_row(to, from, first, fold, PGAS_SUM, false);
    else if (fold->op == PGAS_MIN)
        combine_row(to, from, first, fold, PGAS_MIN, fold->is_float);
    else
        combine_row(to, from, first, fold, PGAS_MAX, fold->is_float);
}

struct shared_fold {
    const struct fold_run *run;
    int axis; /* along which the shares divide the results */
    int shares;
};

static void fold_share(const void *data, int thread, int64_t share)
{
    const struct shared_fold *shared = data;
    const struct fold *fold = &shared->run->fold;
    const int64_t first = fold->period[shared->axis] * share / shared->shares;
    const int64_t end = fold->period[shared->axis] * (share + 1) / shared->shares;

    (void)thread;
    for (int field = 0; field < shared->run->fields; field++) {
        for (int64_t k = 0; k < fold->extent[2]; k++) {
            for (int64_t j = 0; j < fold->extent[1]; j++) {
                const int64_t place[] = {0, j % fold->period[1], k % fold->period[2]};
                const int64_t row =
                    fold->start[1] + place[1] + fold->target_extent[1] * (fold->start[2] + place[2]);

                if (place[shared->axis] >= first && place[shared->axis] < end)
                    fold_row((double *)shared->run->to[field] + fold->start[0] + row * fold->target_extent[0],
                             shared->run->from[field],
                             fold->first + j * fold->stride[1] + k * fold->stride[2], fold);
            }
        }
    }
}

penna_status host_fold(const struct fold_run *run, void *stream)
{
    const struct fold *fold = &run->fold;
    const int64_t bytes =
        fold->extent[0] * fold->extent[1] * fold->extent[2] * run->fields * (int64_t)sizeof(float);
    const struct shared_fold shared = {run, fold->period[1] > fold->period[2] ? 1 : 2,
                                       pgas_shares(run->threads, bytes)};

    (void)stream;
    for (int field = 0; field < run->fields; field++)
        for (int64_t i = 0; i < fold_targets(fold); i++)
            ((double *)run->to[field])[i] = fold_of_none(fold->op);
    threads_parallel_for(run->threads, shared.shares, fold_share, &shared);
    return PENNA_OK;
}
