/* Ordering on a queue pair.
 *
 * One write may be placed before an earlier one, as with adaptive routing or relaxed ordering on PCIe. Only a
 * later atomic shows that it is there (the InfiniBand specification, o9-20). So a signal after a write is a
 * fetch-add of zero, and then a fenced write. Whatever follows an atomic or a read has IBV_SEND_FENCE.
 *
 * Only puts use a registration with relaxed ordering. All else uses a second one without it, so that on PCIe
 * it passes no earlier write. */
#ifndef PGAS_TRANSPORTS_VERBS_LANE_H
#define PGAS_TRANSPORTS_VERBS_LANE_H

#include "pgas/transports/net_transport.h"
#include "pgas/transports/verbs_port.h"

/* Work that does not fit the send queue waits in the backlog. That holds three rounds of PENNA_MAX_FIELDS
 * fields, which is all that an exchange has in flight. */
enum { QUEUE_DEPTH = 64, BACKLOG = 512 };

/** The two are the same if nothing is relaxed. */
struct region {
    struct ibv_mr *ordered;
    struct ibv_mr *for_puts;
};

/** A region's remote keys. A target holds them in the place of its pointer. */
struct rkeys {
    uint32_t ordered;
    uint32_t for_puts;
};

struct work {
    enum ibv_wr_opcode opcode;
    uint32_t local_key;
    struct pgas_target target;
    uintptr_t local; /* 0 for a signal */
    size_t bytes;    /* that are left */
    uint64_t value;
};

struct lane {
    struct pgas_lane base;
    struct adapter *adapter;
    struct lane *next;
    struct ibv_cq *cq;
    struct ibv_qp *qp;
    uint32_t max_msg; /* the longest that both ends take */
    bool has_atomics; /* at both ends */
    int in_queue;
    enum ibv_wr_opcode last; /* that was posted */
    bool write_pending;      /* a write has been queued since the last atomic */

    struct work backlog[BACKLOG];
    unsigned posted;
    unsigned queued;
};

struct adapter {
    struct verbs_port port;
    struct ibv_pd *pd;
    unsigned access;   /* that peers have */
    uint8_t rd_atomic; /* reads and atomics that a lane has outstanding, or serves, at once */
    bool relaxed_ordering;
    struct lane *lanes;
    uint64_t sink; /* for results that nobody reads */
    struct ibv_mr *sink_region;
};

/* As struct pgas_net_ops has them. */
penna_status verbs_progress(void *state, int *lost_rank);
penna_status verbs_put(struct pgas_lane *lane, struct pgas_target target, const void *source, void *region,
                       size_t bytes);
penna_status verbs_get(struct pgas_lane *lane, struct pgas_target source, void *into, void *region,
                       size_t bytes);
penna_status verbs_fetch_add(struct pgas_lane *lane, struct pgas_target target, uint64_t value, uint64_t *old,
                             void *region);
penna_status verbs_signal(struct pgas_lane *lane, struct pgas_target target, uint64_t value);
penna_status verbs_flush(struct pgas_lane *lane);
bool verbs_is_idle(const struct pgas_lane *base);
bool verbs_has_room(const struct pgas_lane *base);

#endif
