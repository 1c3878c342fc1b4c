/* One-sided calls on the host, which block. In pgas/device, peer.cuh has them for kernels. Reductions use
 * those with signals, and `penna-bench pgas` times all.
 *
 * A put's target, a get's source, a flag or a word is a pointer into this rank's heap, and stands for the
 * same place in the peer's. The other side is anywhere in the team's memory space. A flag only rises, and has
 * one writer.
 *
 * Over the network, that place is in a block from pgas_heap_allocate_for_network(), as every block is in host
 * memory. If such a block is pinned, mapped ranks reach it over the network too. Over UCX, the peer may have
 * to be waiting in some call. */
#ifndef PGAS_RMA_RMA_H
#define PGAS_RMA_RMA_H

#include "pgas/team.h"

/** Collective. Makes the @p ranks reachable, and retains them in the network; each names this rank too.
 * Mapped ranks, and this one, need naming only for pinned blocks and for fetch-adds. */
penna_status pgas_connect(struct pgas_team *team, const int ranks[], size_t count);

penna_status pgas_put(struct pgas_team *team, int rank, void *target, const void *source, size_t bytes);
penna_status pgas_get(struct pgas_team *team, int rank, void *target, const void *source, size_t bytes);

/** Whoever sees @p value in the flag also sees the data. Over the network, both may still be on their way. */
penna_status pgas_put_signal(struct pgas_team *team, int rank, void *target, const void *source, size_t bytes,
                             uint64_t *flag, uint64_t value);

/** Waits, until the deadline, for @p rank to raise this rank's @p flag to @p value or more. */
penna_status pgas_wait(struct pgas_team *team, int rank, uint64_t *flag, uint64_t value);

/** Those on a word exclude each other, whichever ranks make them, but not puts, signals or the owner's own
 *  stores. @p old is in host memory. */
penna_status pgas_fetch_add(struct pgas_team *team, int rank, uint64_t *word, uint64_t value, uint64_t *old);

#endif
