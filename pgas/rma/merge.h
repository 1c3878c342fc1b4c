/* A reduction's passes over a chunk in host memory, each shared among the rank's threads if it is long. */
#ifndef PGAS_RMA_MERGE_H
#define PGAS_RMA_MERGE_H

#include "pgas/device/reduction.h"

/** Runs @p items tasks on up to @p threads, and orders their stores before the caller's next. */
typedef void pgas_parallel_for(int threads, int64_t items,
                               void (*task)(const void *data, int thread, int64_t index), const void *data);

struct pgas_threads {
    int count;
    pgas_parallel_for *parallel_for;
};

void pgas_copy_values(const struct pgas_threads *threads, char *to, const char *from, size_t bytes);

/** Merges @p bytes of a peer's values into this rank's @p own, as the reduction's kernel would. */
void pgas_merge_values(const struct pgas_threads *threads, const struct pgas_reduction *reduction,
                       enum pgas_merge merge, char *own, const char *arrived, size_t bytes);

#endif
