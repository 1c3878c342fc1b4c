/* The list of boxes: everything that one rank sends and receives in an exchange. */
#ifndef DECOMP_GEOMETRY_TRAFFIC_H
#define DECOMP_GEOMETRY_TRAFFIC_H

#include "decomp/geometry/layout.h"

/** A box on its way from the sender's array to the receiver's. Both ranks work out the same one. */
struct move {
    int64_t extent[3];
    struct view from;
    struct view to;
};

/** Start it zeroed, and free `moves`. */
struct move_list {
    struct move *moves;
    size_t count;
    size_t capacity;
    int64_t cells;
};

/** What passes between this rank and one other, or stays with it. */
struct link {
    int rank;
    struct move_list sends;
    struct move_list receives;
};

/** Links are in the order of rank. Each has its twin on the peer, and this rank always has one. */
struct traffic {
    struct link *links;
    int count;
    int self; /* the link of this rank */
};

/** Lists the moves from @p sender's array to @p receiver's, in an empty @p list. */
typedef penna_status move_lister(const void *operation, int sender, int receiver, struct move_list *list);

/** The move of @p box, which spans no gap, between two arrays. */
static inline struct move move_of(const struct box *box, const struct array *from, const struct array *to)
{
    return (struct move){{box->extent[0], box->extent[1], box->extent[2]},
                         array_view(from, box->start),
                         array_view(to, box->start)};
}

/** Adds the moves of @p box between two arrays, of which one at most has gaps. */
penna_status move_list_add(struct move_list *list, const struct box *box, const struct array *from,
                           const struct array *to);

/** Makes @p rank's traffic with those of the @p candidates that it trades with. They are tidied. */
penna_status traffic_create(move_lister *list_moves, const void *operation, int rank,
                            struct rank_list *candidates, struct traffic *traffic);

/** The traffic that takes every cell from one layout to another of the same size. */
penna_status traffic_of_transpose(const struct layout *from, const struct layout *to, int rank,
                                  struct traffic *traffic);

/** Takes zeroed or half-made traffic too. */
void traffic_release(struct traffic *traffic);

#endif
