/* How many of a rank's threads a pass over host memory is worth. */
#ifndef PGAS_BASE_SHARES_H
#define PGAS_BASE_SHARES_H

#include "pgas/base/arithmetic.h"

/* Copying this much takes about as long as waking a thread. */
enum { PGAS_LEAST_SHARE_BYTES = 128 << 10 };

/** From 1 to @p threads. */
static inline int pgas_shares(int threads, int64_t bytes)
{
    return (int)max64(1, min64(threads, bytes / PGAS_LEAST_SHARE_BYTES));
}

#endif
