/* How a place in a rank's heap is reached, by mapping or over the network, and the checks on the way. */
#ifndef PGAS_RMA_PATH_H
#define PGAS_RMA_PATH_H

#include "pgas/team.h"

struct pgas_path {
    struct pgas_team *team;
    int rank;
    int lane;
    int local_rank;         /* -1 if the rank is not mapped */
    struct pgas_peer *peer; /* over the network; for a mapped rank, only to a pinned block or for an atomic */
    pgas_address address;
    void *stream; /* on which a GPU makes its calls over the network */
};

/* These fail once the team has. */

/** To the rank alone, with no address. */
penna_status pgas_path_to_rank(struct pgas_team *team, int rank, int lane, struct pgas_path *path);

/** To where @p bytes at @p memory are on the rank. */
penna_status pgas_path_to_bytes(struct pgas_team *team, int rank, int lane, const void *memory, size_t bytes,
                                struct pgas_path *path);

/** To a @p word that is only ever stored to, or else, if @p atomic, only changed by atomics. */
penna_status pgas_path_to_word(struct pgas_team *team, int rank, int lane, const uint64_t *word, bool atomic,
                               struct pgas_path *path);

/** The @p bytes from the start of a box to its end, on the side with those @p strides. 0 if it is empty. */
penna_status pgas_box_span(const struct pgas_box *box, const size_t strides[2], size_t *bytes);

#endif
