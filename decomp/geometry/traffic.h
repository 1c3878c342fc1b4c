/* A rank's *traffic* is the list of boxes that it sends and receives in one exchange, grouped by peer. */
#ifndef DECOMP_GEOMETRY_TRAFFIC_H
#define DECOMP_GEOMETRY_TRAFFIC_H

#include "decomp/geometry/layout.h"

/** The copy of one box from the sender's array to the receiver's. Both ranks compute the same one. */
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

/** All the moves between this rank and one peer, which may be itself. */
struct link {
    int rank;
    struct move_list sends;
    struct move_list receives;
};

/** Links are sorted by rank. The peer has a matching link, and there is always one to this rank itself. */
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

penna_status move_list_append(struct move_list *list, struct move move);

/** Adds the moves of @p box between two arrays, of which one at most has gaps. */
penna_status move_list_add(struct move_list *list, const struct box *box, const struct array *from,
                           const struct array *to);

/** Makes @p rank's traffic with those @p candidates that it exchanges cells with. It sorts that list. */
penna_status traffic_create(move_lister *list_moves, const void *operation, int rank,
                            struct rank_list *candidates, struct traffic *traffic);

/** The traffic that takes every cell from one layout to another of the same size. */
penna_status traffic_of_transpose(const struct layout *from, const struct layout *to, int rank,
                                  struct traffic *traffic);

/** A part of each rank's box: from @p first to @p end, of so many equal @p parts along an axis. */
struct rows {
    int axis;
    int first;
    int end;
    int parts;
};

/** The first index of a @p part of the @p rows, in a box of that @p extent along their axis. */
static inline int64_t rows_start(struct rows rows, int part, int64_t extent)
{
    return extent * part / rows.parts;
}

/** The same, for only the cells that lie in some @p rows of both the sender and the receiver. */
penna_status traffic_of_rows(const struct layout *from, const struct layout *to, const struct rows rows[2],
                             int rank, struct traffic *traffic);

/** Takes zeroed or half-made traffic too. */
void traffic_release(struct traffic *traffic);

#endif
