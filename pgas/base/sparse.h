/* Exchanges by MPI in which only the senders know their peers. Their time does not grow with the other ranks'
 * number, but for a barrier's. */
#ifndef PGAS_BASE_SPARSE_H
#define PGAS_BASE_SPARSE_H

#include "pgas/base/agree.h"

struct pgas_piece {
    int rank;
    int count;     /* of items; never 0 */
    int64_t first; /* of the items in the sender's buffer */
};

/** How a buffer's items divide among peers, in the order of rank. Start it zeroed, and free `pieces`. */
struct pgas_pieces {
    struct pgas_piece *pieces;
    size_t count;
    size_t capacity;
    int64_t items;
};

/** Adds so many items, which may be none, for a @p rank that is no lower than the last. */
penna_status pgas_pieces_add(struct pgas_pieces *pieces, int rank, int64_t count);

penna_status pgas_trade_counts(struct pgas_group *group, penna_status status, const struct pgas_pieces *sent,
                               struct pgas_pieces *received);

/** Collective. Agrees on @p status, then fills an empty list of what is @p received with what the ranks have
 *  @p sent to this one. That may fail on this rank alone. */
static inline penna_status pgas_find_senders(struct pgas_group *group, penna_status status,
                                             const struct pgas_pieces *sent, struct pgas_pieces *received)
{
    const penna_status found = pgas_trade_counts(group, status, sent, received);

    return found != PENNA_OK ? found : status; /* as in pgas_agree_on() */
}

/** A buffer of items that are sent, and one for those that are received. */
struct pgas_items {
    void *from;
    void *to;
    int64_t bytes; /* of each */
};

penna_status pgas_trade_items(struct pgas_group *group, penna_status status, const struct pgas_pieces *sent,
                              const struct pgas_pieces *received, const struct pgas_items items[], int kinds);

/** Collective. Agrees on @p status, then moves the pieces of so many @p kinds of @p items. */
static inline penna_status pgas_trade(struct pgas_group *group, penna_status status,
                                      const struct pgas_pieces *sent, const struct pgas_pieces *received,
                                      const struct pgas_items items[], int kinds)
{
    const penna_status traded = pgas_trade_items(group, status, sent, received, items, kinds);

    return traded != PENNA_OK ? traded : status;
}

/** Frees a buffer that was given to either call, unless MPI may still use it. */
void pgas_free_traded(const struct pgas_group *group, void *buffer);

#endif
