/* The queue in which kernels leave errands for the proxy thread, in host memory that both can use.
 *
 * A kernel takes a ticket, which names a desk and a lap. The desk's `turn` only rises, and says who may touch
 * the desk. The proxy sends the errands in the order of their tickets, each on its lane. */
#ifndef PGAS_DEVICE_ERRANDS_H
#define PGAS_DEVICE_ERRANDS_H

#include "pgas/device/operations.h"

enum pgas_errand_kind {
    PGAS_ERRAND_PUT,
    PGAS_ERRAND_GET,    /* into the tray */
    PGAS_ERRAND_SIGNAL, /* of the atomic's value */
    PGAS_ERRAND_ATOMIC, /* the old value comes to the tray */
    PGAS_ERRAND_SEND,   /* is answered once the lane's signals have gone, and so the puts before them */
    PGAS_ERRAND_QUIET   /* is answered once all that is on the lane has taken effect */
};

struct pgas_errand {
    enum pgas_errand_kind kind;
    int32_t rank; /* a peer of the network's */
    int32_t lane;
    pgas_address remote;
    pgas_address source; /* of a put; 0 for the tray */
    uint64_t bytes;
    struct pgas_atomic atomic;
};

enum { PGAS_DESKS = 64, PGAS_TRAY_BYTES = 16 << 10 };

/** An errand that has no answer goes from posted straight to the next lap's free. */
enum pgas_desk_state { PGAS_DESK_FREE, PGAS_DESK_POSTED, PGAS_DESK_ANSWERED, PGAS_DESK_STATES };

struct pgas_desk {
    uint64_t turn;
    struct pgas_errand errand;
    char unused[120 - sizeof(struct pgas_errand)];
    uint64_t tray[PGAS_TRAY_BYTES / sizeof(uint64_t)];
};

/** A whole call that the host enqueues. A put or get has a box, which takes as many errands as it needs. */
struct pgas_far_call {
    struct pgas_errand errand;
    void *target; /* on this rank: of a get, or of an atomic's old value */
    const void *source;
    struct pgas_box box;
};

struct pgas_errands {
    struct pgas_desk desks[PGAS_DESKS];
    /* The failure word, the doormat and the pulses again, for peers on other nodes. */
    uint64_t notices[PGAS_PULSES / sizeof(uint64_t) + PGAS_MOST_PULSES];
    /* Rises while the proxy runs. A kernel outlives a process that is stopped, and then hears no far peer. */
    uint64_t polls;
};

PGAS_ANYWHERE uint64_t pgas_turn(uint64_t ticket, enum pgas_desk_state state)
{
    return ticket / PGAS_DESKS * PGAS_DESK_STATES + (uint64_t)state;
}

/** Whether the kernel waits for the errand, and then frees its desk itself. */
PGAS_ANYWHERE bool pgas_is_answered(const struct pgas_errand *errand)
{
    if (errand->kind == PGAS_ERRAND_ATOMIC)
        return errand->atomic.kind != PGAS_ADD;
    return errand->kind != PGAS_ERRAND_PUT && errand->kind != PGAS_ERRAND_SIGNAL;
}

#endif
