/* Which rounds each staged link takes. Links are dealt into *batches* of a few peers, by the distance from
 * the sender's rank to the receiver's, so that every receiver has a few senders at a time. The batches follow
 * one another, and each has the same number of rounds. */
#ifndef DECOMP_BACKENDS_PGAS_ROUNDS_H
#define DECOMP_BACKENDS_PGAS_ROUNDS_H

#include "decomp/backends/backend.h"
#include "decomp/backends/pgas/protocol.h"

/** Below this, a network's cost for each message outweighs that of its bytes. */
enum { LEAST_PUT_BYTES = 64 << 10 };

/** What one rank asks for. All ranks take the largest of each member. */
struct round_needs {
    int64_t ring_bytes;
    int64_t rounds; /* that would let its cells pass through a ring of that size */
    int64_t peers;
    int64_t span;      /* from the lowest rank of its links to the highest */
    int64_t closeness; /* INT32_MAX, less the smallest step between two of them */
    int64_t has_short_rows;
};

struct rounds {
    int count; /* 0 if no call can be staged */
    int batches;
    int64_t span;
    int64_t step;
    bool is_regular;     /* the ranks of the links are a step apart */
    bool has_short_rows; /* on some rank, so every call is staged */
    int64_t least_put_bytes;
};

static inline bool link_is_remote(const struct exchange *exchange, const struct link *link)
{
    return pgas_local_rank(&exchange->platform->team.node, link->rank) < 0;
}

/** Whether some call may pass the link's cells through a ring. */
bool link_is_staged(const struct exchange *exchange, bool has_short_rows, const struct link *link);

/** @p ring_bytes suits the memory space, and yields to the setting. */
struct round_needs rounds_needed(const struct exchange *exchange, int64_t ring_bytes);

struct rounds rounds_for(struct round_needs agreed);

/** The rounds in which this rank @p sends the link's cells, or receives them. The peer finds the same. */
struct round_range rounds_of_link(const struct rounds *rounds, const struct exchange *exchange,
                                  const struct link *link, bool sends);

#endif
