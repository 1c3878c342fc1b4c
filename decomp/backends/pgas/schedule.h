/* What the "pgas" backend plans, in either memory space: mailboxes, rings, and the copies of each phase. */
#ifndef DECOMP_BACKENDS_PGAS_SCHEDULE_H
#define DECOMP_BACKENDS_PGAS_SCHEDULE_H

#include "decomp/backends/pgas/mailboxes.h"

#define PGAS_BACKEND_SUMMARY "senders store straight into the receiver's memory"

struct schedule {
    struct mailboxes mailboxes;
    struct channel *channels;   /* one for each link */
    struct remote_link *remote; /* likewise */
    int64_t *put_bytes;         /* [link][round], of a field; NULL if no peer is remote */
    int rounds;                 /* the same on all ranks; 0 if no call can be staged */
    struct copy_list copies;    /* a section for each phase */
};

/** Collective. @p ring_bytes is the staging that suits the memory space. @p status is the caller's so
 *  far. Release the schedule even after a failure. */
penna_status schedule_create(struct schedule *schedule, const struct exchange *exchange,
                             struct prepared *prepared, int64_t ring_bytes, penna_status status);
void schedule_release(struct schedule *schedule, const struct exchange *exchange);

/** How the call's outputs arrive. Sets its route to match. */
enum arrival schedule_arrival(const struct schedule *schedule, struct call *call);

#endif
