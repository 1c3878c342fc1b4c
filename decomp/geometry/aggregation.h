/* An exchange of many small pieces, as three of fewer and larger ones. Ranks of a node form a *group*, which
 * has one *aggregator* for each group that it exchanges cells with. Pieces are gathered in the sender's
 * aggregator, go across to the receiver's as one message, and are scattered from there. */
#ifndef DECOMP_GEOMETRY_AGGREGATION_H
#define DECOMP_GEOMETRY_AGGREGATION_H

#include "decomp/geometry/traffic.h"

enum { GATHER, ACROSS, SCATTER, LEVEL_EXCHANGES };
enum { LARGEST_GROUP = 16 };

struct rank_group {
    int ranks[LARGEST_GROUP]; /* rising; the first names the group */
    int count;
};

/** Where a group takes the message from another. */
struct group_port {
    int32_t group;
    int32_t aggregator;
    int64_t offset; /* in cells, in that rank's receive buffer */
};

/** A move that a member of a group sends or receives. */
struct group_move {
    struct move move;
    int32_t member;
    int32_t link; /* in the member's traffic */
    int32_t peer;
    int32_t index; /* in the link's list */
    bool receives;
    bool is_mapped; /* the peer is on this node */
    struct group_port theirs;

    /* aggregation_assign() sets these. */
    struct group_port ours;
    int64_t place; /* in cells, in our aggregator's send or receive buffer */
};

/** The moves of a rank's @p traffic, given the port of each link's peer. With no @p moves, only their count.
 */
size_t aggregation_list(const struct traffic *traffic, const struct group_port theirs[],
                        struct group_move moves[]);

/** Sorts the moves of all of a @p group's members, and deals the other groups out to them in turn, those on
 * other nodes first. Of `theirs`, it needs only the group. */
void aggregation_assign(const struct rank_group *group, struct group_move moves[], size_t count);

/** From assigned @p moves, makes the zeroed traffics of the member @p rank, which are to be released even
 * after a failure. Sets the @p cells of its send and receive buffers. */
penna_status aggregation_traffics(const struct rank_group *group, const struct group_move moves[],
                                  size_t count, int rank, struct traffic traffics[LEVEL_EXCHANGES],
                                  int64_t cells[2]);

#endif
