/* The timeout of the host's wait for one rank, with the heartbeats of deadline.h, on a heap in host memory.
 */
#ifndef PGAS_TRANSPORTS_HOST_WAIT_H
#define PGAS_TRANSPORTS_HOST_WAIT_H

#include "pgas/base/group.h"
#include "pgas/device/deadline.h"

/** Start it zeroed, and zero it again whenever the awaited work advances. */
struct pgas_wait_state {
    struct pgas_backoff backoff;
    struct pgas_deadline deadline;
    int rank; /* whose heartbeat was last read */
};

/** As pgas_pause(), in a wait for that @p rank. It also sends this rank's heartbeats. */
bool pgas_wait_pause(struct pgas_group *group, const struct pgas_view *view, struct pgas_wait_state *wait,
                     int rank);

/** Blames @p silent_rank, unless the group has failed already, and tells the node and the remote peers. */
penna_status pgas_wait_fail(struct pgas_group *group, const struct pgas_view *view, int silent_rank);

#endif
