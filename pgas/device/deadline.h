/* When a wait for one rank has lasted too long, for the host and for kernels alike.
 *
 * A rank that waits changes its heartbeat word, on its node and its peers, PGAS_BEATS times per timeout. It
 * is only blocked itself, so those that wait for it count the timeout from its last heartbeat. The first to
 * time out is thus one that waits directly for the failed rank.
 *
 * Ranks that wait for each other in a circle would never time out so. A heartbeat therefore holds a *depth*,
 * one more than that of the awaited rank, which is passed on at once. Only in a circle does it pass the
 * number of ranks, and the wait then ends after twice the timeout. */
#ifndef PGAS_DEVICE_DEADLINE_H
#define PGAS_DEVICE_DEADLINE_H

#include "pgas/device/view.h"

enum { PGAS_BEATS = 16, PGAS_DEPTH_BITS = 16, PGAS_DEPTH_MASK = (1 << PGAS_DEPTH_BITS) - 1 };

/** The state of one wait. Start it zeroed. */
struct pgas_deadline {
    uint64_t heard; /* the awaited rank's heartbeat */
    int32_t beats;
    int32_t spared; /* beats that do not count, since that rank was waiting too */
    int32_t depth;
};

/** Takes the awaited rank's @p heartbeat. True if this rank's depth has risen, and is to be sent. */
PGAS_ANYWHERE bool pgas_deadline_hear(struct pgas_deadline *deadline, uint64_t heartbeat, int ranks)
{
    const int32_t most = ranks < PGAS_MOST_HEARTBEATS ? ranks : PGAS_MOST_HEARTBEATS;
    const int32_t depth = (int32_t)(heartbeat & PGAS_DEPTH_MASK) + 1;
    const bool is_news = deadline->beats > 0 && heartbeat != deadline->heard;

    deadline->heard = heartbeat;
    if (!is_news || deadline->depth >= most)
        return false;
    deadline->spared = deadline->beats + 2; /* it may wait for one more beat, and this one is partly over */
    if (depth <= deadline->depth)
        return false;
    deadline->depth = depth;
    if (depth >= most)
        deadline->spared = PGAS_BEATS;
    return true;
}

/** Counts a beat. False if the deadline has passed. */
PGAS_ANYWHERE bool pgas_deadline_beat(struct pgas_deadline *deadline)
{
    return ++deadline->beats - deadline->spared < PGAS_BEATS;
}

/** This rank's next heartbeat, after its @p last. */
PGAS_ANYWHERE uint64_t pgas_next_heartbeat(const struct pgas_deadline *deadline, uint64_t last)
{
    return ((last >> PGAS_DEPTH_BITS) + 1) << PGAS_DEPTH_BITS | (uint64_t)deadline->depth;
}

/** A heartbeat that changes whenever either does. */
PGAS_ANYWHERE uint64_t pgas_merge_heartbeats(uint64_t a, uint64_t b)
{
    const uint64_t depths[] = {a & PGAS_DEPTH_MASK, b & PGAS_DEPTH_MASK};

    return a + b - (depths[0] < depths[1] ? depths[0] : depths[1]);
}

#endif
