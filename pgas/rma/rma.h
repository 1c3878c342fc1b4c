/* Puts, signals and waits, called on the host. pgas/device/rma.cuh has them for use inside kernels.
 *
 * A target or flag is a pointer into this rank's heap, and stands for the same place in the peer's. A
 * flag has one writer, and its value only rises. A source is in the team's memory space. */
#ifndef PGAS_RMA_RMA_H
#define PGAS_RMA_RMA_H

#include "pgas/team.h"

/* These take effect in the order of @p stream. In host memory they have done so when they return. */

penna_status pgas_put_on_stream(struct pgas_team *team, int rank, void *target, const void *source,
                                size_t bytes, void *stream);

/** Whoever sees @p value in the flag also sees the data. */
penna_status pgas_put_signal_on_stream(struct pgas_team *team, int rank, void *target, const void *source,
                                       size_t bytes, uint64_t *flag, uint64_t value, void *stream);

/** Waits, until the deadline, for @p rank to raise this rank's @p flag to @p value or more. */
penna_status pgas_wait_on_stream(struct pgas_team *team, int rank, uint64_t *flag, uint64_t value,
                                 void *stream);

/* These have taken effect when they return, in either memory space. */

penna_status pgas_put(struct pgas_team *team, int rank, void *target, const void *source, size_t bytes);
penna_status pgas_put_signal(struct pgas_team *team, int rank, void *target, const void *source, size_t bytes,
                             uint64_t *flag, uint64_t value);
penna_status pgas_wait(struct pgas_team *team, int rank, uint64_t *flag, uint64_t value);

#endif
