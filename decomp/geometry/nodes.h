/* How ranks lie on nodes, and what an exchange along a side of a process grid then sends between them. */
#ifndef DECOMP_GEOMETRY_NODES_H
#define DECOMP_GEOMETRY_NODES_H

#include <stdbool.h>

/** Nodes that are uneven, or in no regular order, are taken to be all like the largest and most scattered.
 *  Zeroed, it is one node of any size. */
struct nodes {
    int size;   /* ranks that map each other's memory */
    int stride; /* from one of them to the next: 1, or the number of nodes if ranks are dealt round-robin */
};

static inline bool nodes_are_several(struct nodes nodes, int ranks)
{
    return nodes.size > 0 && nodes.size < ranks;
}

/** Of the `parts[side]` ranks that exchange with each other along a @p side of a process grid, how many are
 *  on a rank's own node, itself included. It is the mean over the ranks. */
double nodes_mapped_ranks(struct nodes nodes, const int parts[2], bool column_major, int side);

/** What a rank's link to other nodes is charged, in bytes, when it divides @p bytes among @p ranks, of which
 *  so many are @p mapped. Small messages, and many remote peers, count for more than their bytes. */
double nodes_link_bytes(struct nodes nodes, double bytes, double ranks, double mapped);

#endif
