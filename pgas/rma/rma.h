/* One-sided calls on the host. In pgas/device, thread_group.cuh and remote.cuh have them for kernels.
 *
 * A put's target, a get's source, a flag or a word is a pointer into this rank's heap, and stands for the
 * same place in the peer's. The other side is anywhere in the team's memory space. A flag only rises: it has
 * one writer that sets it, or any number that add to it.
 *
 * Over the network, that place is in a block from pgas_heap_allocate_for_network(), as every block is in host
 * memory. If such a block is pinned, mapped ranks reach it over the network too.
 *
 * The atomics and adds on a word exclude each other, whichever ranks make them and by whichever paths, but
 * not puts, signals or the owner's own stores. Over UCX, the peer may have to be waiting in some call. */
#ifndef PGAS_RMA_RMA_H
#define PGAS_RMA_RMA_H

#include "pgas/team.h"

/** Collective. Makes the @p ranks reachable for good; each names this rank too. Mapped ranks, and this one,
 * need naming only for pinned blocks, and for atomics and adds: where there is a network, all go over it. */
penna_status pgas_connect(struct pgas_team *team, const int ranks[], size_t count);

/* These take effect in the order of @p stream. In host memory they have done so when they return, except that
 * a signal over the network may still be on its way. */

penna_status pgas_put_on_stream(struct pgas_team *team, int rank, void *target, const void *source,
                                size_t bytes, void *stream);
penna_status pgas_get_on_stream(struct pgas_team *team, int rank, void *target, const void *source,
                                size_t bytes, void *stream);

/** The target's rows do not overlap. */
penna_status pgas_put_box_on_stream(struct pgas_team *team, int rank, void *target, const void *source,
                                    const struct pgas_box *box, void *stream);
penna_status pgas_get_box_on_stream(struct pgas_team *team, int rank, void *target, const void *source,
                                    const struct pgas_box *box, void *stream);

/** Whoever sees @p value in the flag, or added to it, also sees the data. */
penna_status pgas_put_signal_on_stream(struct pgas_team *team, int rank, void *target, const void *source,
                                       size_t bytes, uint64_t *flag, uint64_t value, void *stream);
penna_status pgas_put_signal_add_on_stream(struct pgas_team *team, int rank, void *target, const void *source,
                                           size_t bytes, uint64_t *flag, uint64_t value, void *stream);

/** Waits, until the deadline, for @p rank to raise this rank's @p flag to @p value or more. */
penna_status pgas_wait_on_stream(struct pgas_team *team, int rank, uint64_t *flag, uint64_t value,
                                 void *stream);

/** Performs the @p atomic on @p word. @p old, for what it held, is in the team's memory space, or NULL. */
penna_status pgas_atomic_op_on_stream(struct pgas_team *team, int rank, uint64_t *word,
                                      struct pgas_atomic atomic, uint64_t *old, void *stream);

/* These block: in either memory space, they return as those above do in host memory. */

penna_status pgas_put(struct pgas_team *team, int rank, void *target, const void *source, size_t bytes);
penna_status pgas_get(struct pgas_team *team, int rank, void *target, const void *source, size_t bytes);
penna_status pgas_put_box(struct pgas_team *team, int rank, void *target, const void *source,
                          const struct pgas_box *box);
penna_status pgas_get_box(struct pgas_team *team, int rank, void *target, const void *source,
                          const struct pgas_box *box);
penna_status pgas_put_signal(struct pgas_team *team, int rank, void *target, const void *source, size_t bytes,
                             uint64_t *flag, uint64_t value);
penna_status pgas_put_signal_add(struct pgas_team *team, int rank, void *target, const void *source,
                                 size_t bytes, uint64_t *flag, uint64_t value);
penna_status pgas_wait(struct pgas_team *team, int rank, uint64_t *flag, uint64_t value);

/** @p old is in host memory, or NULL. */
penna_status pgas_atomic_op(struct pgas_team *team, int rank, uint64_t *word, struct pgas_atomic atomic,
                            uint64_t *old);

/* Non-blocking, on one of the PGAS_LANES connections to the rank; those above use lane 0. Until pgas_quiet()
 * they may need this rank's progress, a source must not change, and a get's target is undefined. */

penna_status pgas_put_on_lane(struct pgas_team *team, int rank, int lane, void *target, const void *source,
                              const struct pgas_box *box);
penna_status pgas_get_on_lane(struct pgas_team *team, int rank, int lane, void *target, const void *source,
                              const struct pgas_box *box);

/** Follows earlier work on the lane to blocks of the flag's kind (pinned or not). All else needs a fence. */
penna_status pgas_signal_on_lane(struct pgas_team *team, int rank, int lane, uint64_t *flag, uint64_t value);

/** What comes after it on the lane takes effect after what came before. On a network, it waits. */
penna_status pgas_fence(struct pgas_team *team, int rank, int lane);

/** Waits until all that is on the lane has taken effect. */
penna_status pgas_quiet(struct pgas_team *team, int rank, int lane);

#endif
