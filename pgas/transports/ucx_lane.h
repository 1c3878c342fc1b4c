/* Ordering on a UCP endpoint. UCP does not order puts, gets and atomics, so a signal or an atomic is queued
 * behind a flush of those. On TCP, puts and signals are active messages (`uses_am`), which need no flush. */
#ifndef PGAS_TRANSPORTS_UCX_LANE_H
#define PGAS_TRANSPORTS_UCX_LANE_H

#include "pgas/transports/net_transport.h"
#include "pgas/transports/ucx_messages.h"

enum { UCX_QUEUE_LENGTH = 64 }; /* it has room while under a quarter is taken */

struct ucx_task {
    enum { UCX_PUT, UCX_SIGNAL, UCX_ATOMIC, UCX_FLUSH } kind;
    struct pgas_target target;
    uint64_t value; /* of a signal or a fetch-add */
    uint64_t *old;
    const char *source;
    size_t bytes; /* that a put has yet to send */
};

struct ucx_lane {
    struct pgas_lane base;
    struct ucx_worker *worker;
    struct ucx_lane *next;
    uint32_t number; /* among its worker's */
    ucp_ep_h endpoint;
    ucs_status_t broken;
    bool uses_am;
    struct ucx_messages messages;
    bool unflushed; /* a put, get or atomic of UCP's has been started since the last flush was */
    int detached;   /* such puts and gets since the last flush was queued */

    struct ucx_task tasks[UCX_QUEUE_LENGTH];
    unsigned done;
    unsigned queued;
    enum { UCX_TO_FLUSH, UCX_TO_ACK, UCX_TO_SEND, UCX_SENDING } phase; /* of the oldest task */
    void *request;
};

penna_status ucx_failure(const struct ucx_lane *lane, ucs_status_t status);

/** Advances the lane's tasks until one has to wait. */
penna_status ucx_advance(struct ucx_lane *lane);

/* Members of struct pgas_net_ops. */
penna_status ucx_put(struct pgas_lane *base, struct pgas_target target, const void *source, void *region,
                     size_t bytes);
penna_status ucx_get(struct pgas_lane *base, struct pgas_target source, void *into, void *region,
                     size_t bytes);
penna_status ucx_fetch_add(struct pgas_lane *base, struct pgas_target target, uint64_t value, uint64_t *old,
                           void *region);
penna_status ucx_signal(struct pgas_lane *base, struct pgas_target target, uint64_t value);
penna_status ucx_flush(struct pgas_lane *base);
bool ucx_is_idle(const struct pgas_lane *base);
bool ucx_has_room(const struct pgas_lane *base);

#endif
