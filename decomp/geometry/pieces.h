/* A move cut into smaller boxes, so that it can pass through a bounded staging buffer in several rounds. */
#ifndef DECOMP_GEOMETRY_PIECES_H
#define DECOMP_GEOMETRY_PIECES_H

#include "decomp/geometry/traffic.h"

/** The pieces of one round, from `next` up to `end`. Sender and receiver cut alike. */
struct pieces {
    const struct move *move;
    int64_t size[3]; /* of a whole piece */
    int64_t next;
    int64_t end;
};

/** The pieces of @p move in @p round. Over all @p rounds, they hold each of its cells once. */
struct pieces pieces_of_round(const struct move *move, int round, int rounds);

/** Takes the next piece, if there is one. */
bool pieces_take(struct pieces *pieces, struct move *piece);

/** The view of @p piece in a buffer, at @p offset. It is in the receiver's order: the sender permutes. */
struct view packed_view(const struct move *piece, int64_t offset);

#endif
