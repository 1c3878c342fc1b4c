/* The order of what goes on a queue pair.
 *
 * One write may be placed before an earlier one, as with adaptive routing or relaxed ordering on PCIe. Only a
 * later atomic shows that it is there (the InfiniBand specification, o9-20). So a signal that follows a write
 * is an atomic that adds nothing, and then a write. Whatever follows an atomic or a read is fenced. */
#ifndef PGAS_TRANSPORTS_VERBS_LANE_H
#define PGAS_TRANSPORTS_VERBS_LANE_H

#include "pgas/transports/verbs_port.h"
#include "pgas/transports/wire.h"

/* What the send queue has no room for waits in the backlog. That holds three rounds of the most fields,
 * which is all that an exchange has on its way. */
enum { QUEUE_DEPTH = 64, BACKLOG = 512 };

struct work {
    enum ibv_wr_opcode opcode;
    uint32_t local_key;
    struct pgas_target target;
    uintptr_t local; /* 0 for a signal */
    size_t bytes;    /* that are left */
    uint64_t value;
    uint64_t expected;
};

struct lane {
    struct pgas_lane base;
    struct adapter *adapter;
    struct lane *next;
    struct ibv_cq *completions;
    struct ibv_qp *pair;
    uint32_t longest; /* message that both ends take */
    bool has_atomics; /* at both ends */
    int in_queue;
    enum ibv_wr_opcode last; /* that was posted */
    bool unsettled;          /* a write has been queued since the last atomic */

    struct work backlog[BACKLOG];
    unsigned posted;
    unsigned queued;
};

struct adapter {
    struct verbs_port port;
    struct ibv_pd *domain;
    unsigned access; /* that peers have */
    uint8_t fetches; /* that a lane has on their way, or serves, at once */
    struct lane *lanes;
    uint64_t sink; /* for answers that nobody reads */
    struct ibv_mr *sink_region;
};

/* As struct pgas_wire has them. */
penna_status verbs_progress(void *state, int *lost_rank);
penna_status verbs_put(struct pgas_lane *lane, struct pgas_target target, const void *source, void *region,
                       size_t bytes);
penna_status verbs_get(struct pgas_lane *lane, struct pgas_target source, void *into, void *region,
                       size_t bytes);
penna_status verbs_atomic(struct pgas_lane *lane, struct pgas_target target, struct pgas_atomic atomic,
                          uint64_t *old, void *region);
penna_status verbs_signal(struct pgas_lane *lane, struct pgas_target target, uint64_t value);
penna_status verbs_flush(struct pgas_lane *lane);
bool verbs_is_idle(const struct pgas_lane *base);
bool verbs_has_room(const struct pgas_lane *base);

#endif
