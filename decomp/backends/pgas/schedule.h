/* What the "pgas" backend plans, in either memory space: mailboxes, rings, and the copies of each phase. */
#ifndef DECOMP_BACKENDS_PGAS_SCHEDULE_H
#define DECOMP_BACKENDS_PGAS_SCHEDULE_H

#include "decomp/backends/pgas/mailboxes.h"
#include "decomp/backends/pgas/phase_links.h"

#define PGAS_BACKEND_SUMMARY "senders store straight into the receiver's memory"

enum {
    HOST_RING_BYTES = 3 << 20, /* stays in cache between the sender's store and the receiver's load */
    CUDA_RING_BYTES = 48 << 20 /* each round costs a system-wide fence, and smaller ones are slower */
};

struct schedule {
    struct mailboxes mailboxes;
    struct channel *channels;   /* one for each link */
    struct remote_link *remote; /* likewise */
    int64_t *put_bytes; /* of a field, in each round of each remote link; NULL if there is no such link */
    int64_t puts;
    int rounds;            /* the same on all ranks; 0 if no call can be staged */
    bool has_short_rows;   /* likewise: every call is staged */
    int64_t slot_bytes[2]; /* likewise: of the ring for mapped peers, and of the two for remote ones */
    struct phase_links phase_links;
    struct copy_list copies; /* a section for each phase */
};

/** Collective. @p ring_bytes is the staging that suits the memory space. @p status is the caller's so
 *  far. Release the schedule even after a failure. */
penna_status schedule_create(struct schedule *schedule, const struct exchange *exchange,
                             struct prepared *prepared, int64_t ring_bytes, penna_status status);

/** Local. The same, if no rank needs more than this one, but with no mailboxes and no copy engine. Of the
 *  platform it reads only the settings, the node's members and whether the space is a GPU's. */
penna_status schedule_predict(struct schedule *schedule, const struct exchange *exchange,
                              struct prepared *prepared, int64_t ring_bytes);

void schedule_release(struct schedule *schedule, const struct exchange *exchange);

/** How the call's outputs arrive. Sets its route to match. */
enum arrival schedule_arrival(const struct schedule *schedule, struct call *call);

#endif
