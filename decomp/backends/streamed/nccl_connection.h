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

/** Bumps the counter of progress.h, before an exchange's first transfer and after its last, to time them. */
penna_status nccl_progress(const struct platform *platform, bool inside, void *stream);

#endif
