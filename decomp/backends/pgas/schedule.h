/* What the "pgas" backend plans, in either memory space: mailboxes, rings, and the copies of each step. */
#ifndef DECOMP_BACKENDS_PGAS_SCHEDULE_H
#define DECOMP_BACKENDS_PGAS_SCHEDULE_H

#include "decomp/backends/backend.h"
#include "decomp/backends/pgas/protocol.h"

#define PGAS_BACKEND_SUMMARY "senders store straight into the receiver's memory"

/** A link to another node. It is always staged, and is packed into a ring of this rank's, to be put from
 * there. */
struct far_link {
    struct pgas_peer *peer; /* NULL if the link is not one */
    int64_t offset;         /* of that ring in the staging */
    int64_t slot_bytes;
};

struct schedule {
    struct pgas_block *mailboxes;
    struct channel *channels; /* one for each link */
    struct far_link *far;     /* likewise */
    bool any_far;
    int rounds;              /* the same on all ranks; 0 if no call can be staged */
    struct copy_list copies; /* a section for each step */
};

/** Collective. @p ring_bytes is the staging that suits the memory space. Release it even after a failure,
 *  unless it is NULL, as it may be if @p status, the caller's so far, is one. */
penna_status schedule_create(struct schedule *schedule, struct exchange *exchange, int64_t ring_bytes,
                             penna_status status);
void schedule_release(struct schedule *schedule, struct exchange *exchange);

/** Of each field, in a ring. */
static inline int64_t schedule_slots(const struct schedule *schedule)
{
    return min64(RING_SLOTS, schedule->rounds);
}

/** How the call in hand arrives. Sets the exchange's route to match. */
enum arrival schedule_arrival(const struct schedule *schedule, struct exchange *exchange);

#endif
