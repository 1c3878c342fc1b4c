/* A context's NCCL communicator. */
#ifndef DECOMP_BACKENDS_STREAMED_NCCL_CONNECTION_H
#define DECOMP_BACKENDS_STREAMED_NCCL_CONNECTION_H

#include "decomp/backends/backend.h"
#include "decomp/backends/streamed/nccl_calls.h"

/* A backend's `probe` and `connect`. */
penna_status nccl_probe(const struct platform *platform);
penna_status nccl_connect(struct platform *platform);

/** After nccl_connect(). */
ncclComm_t nccl_communicator(const struct platform *platform);
struct attachment *nccl_attachment(const struct platform *platform);

/** Collective. They go around an exchange's first transfer, which was @p posted to @p stream with that
 * status, and the second waits for it. After a failure no new plan takes NCCL. */
void nccl_begin_warm_up(const struct platform *platform);
penna_status nccl_end_warm_up(struct platform *platform, penna_status posted, bool has_peers, void *stream);

/** Local. Releases an exchange whose warm-up succeeded. */
void nccl_forget_exchange(const struct platform *platform);

/** Bumps the counter of progress.h, before an exchange's first transfer and after its last, to time them. */
penna_status nccl_progress(const struct platform *platform, bool inside, void *stream);

#endif
