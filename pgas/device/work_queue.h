/* The work queue: a ring in pinned host memory, where kernels post requests for the proxy thread to send.
 *
 * A kernel takes sequence number n by a fetch-add: slot n % PGAS_SLOTS, generation n / PGAS_SLOTS. The slot's
 * `state` word only rises, and says who owns it. The proxy sends in sequence order. */
#ifndef PGAS_DEVICE_WORK_QUEUE_H
#define PGAS_DEVICE_WORK_QUEUE_H

#include "pgas/device/view.h"

#include <stddef.h>

enum pgas_wr_kind {
    PGAS_WR_PUT,
    PGAS_WR_GET, /* into the slot's inline buffer */
    PGAS_WR_SIGNAL,
    PGAS_WR_FETCH_ADD, /* the old value comes back in the inline buffer */
    PGAS_WR_WAIT_SENT, /* completes once the lane's signals have been sent, and so the puts before them */
    PGAS_WR_QUIET      /* completes once everything on the lane has taken effect */
};

struct pgas_work_request {
    enum pgas_wr_kind kind;
    int32_t rank; /* a connected peer */
    int32_t lane; /* see net_transport.h */
    pgas_address remote;
    pgas_address source; /* of a put, on the heap; 0 for the inline buffer */
    uint64_t bytes;
    uint64_t value; /* of a signal or a fetch-add */
};

enum { PGAS_SLOTS = 64, PGAS_INLINE_BYTES = 16 << 10 };

/** A request that is not blocking goes from POSTED straight to the next generation's FREE. */
enum pgas_slot_state { PGAS_SLOT_FREE, PGAS_SLOT_POSTED, PGAS_SLOT_COMPLETE, PGAS_SLOT_STATES };

struct pgas_slot {
    uint64_t state; /* see pgas_state_word() */
    struct pgas_work_request wr;
    char unused[120 - sizeof(struct pgas_work_request)];
    uint64_t data[PGAS_INLINE_BYTES / sizeof(uint64_t)]; /* the inline buffer */
};

/** A whole call that the host enqueues as a kernel. A put or get may take many requests. */
struct pgas_remote_call {
    struct pgas_work_request wr;
    void *target; /* on this rank: of a get, or of a fetch-add's old value */
    const void *source;
};

struct pgas_work_queue {
    struct pgas_slot slots[PGAS_SLOTS];
    /* A second set of the control words of view.h, which peers on other nodes write. */
    uint64_t control[PGAS_HEARTBEATS / sizeof(uint64_t) + PGAS_MOST_HEARTBEATS];
    /* Counts the proxy's polls. A kernel outlives a stopped process, and then hears from no remote peer. */
    uint64_t polls;
};

PGAS_ANYWHERE uint64_t pgas_state_word(uint64_t seq, enum pgas_slot_state state)
{
    return seq / PGAS_SLOTS * PGAS_SLOT_STATES + (uint64_t)state;
}

/** Whether the kernel waits for the request to complete, and then frees the slot itself. */
PGAS_ANYWHERE bool pgas_is_blocking(const struct pgas_work_request *wr)
{
    return wr->kind != PGAS_WR_PUT && wr->kind != PGAS_WR_SIGNAL;
}

#endif
