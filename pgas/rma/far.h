/* The calls of rma.h on a route over the network. Every wait here, for room on a lane too,
 * has the deadline. */
#ifndef PGAS_RMA_FAR_H
#define PGAS_RMA_FAR_H

#include "pgas/rma/route.h"

/* These leave their work on the lane. Memory that is not on the heap goes through the bounce buffer, and then
 * they wait for it to arrive. A box has a byte or more. */

penna_status pgas_far_put(const struct pgas_route *route, const void *source, const struct pgas_box *box);
penna_status pgas_far_get(const struct pgas_route *route, void *target, const struct pgas_box *box);
penna_status pgas_far_signal(const struct pgas_route *route, uint64_t value);
penna_status pgas_far_add(const struct pgas_route *route, uint64_t value);

/** Waits for the @p old value. Not for PGAS_ADD. */
penna_status pgas_far_fetch(const struct pgas_route *route, struct pgas_atomic atomic, uint64_t *old);

/** Waits until the lane's signals will arrive with no more help from this rank. It does not wait for them to
 *  arrive, since a peer that has seen one may leave, and never answer. */
penna_status pgas_far_send(const struct pgas_route *route);

penna_status pgas_far_quiet(const struct pgas_route *route);

#endif
