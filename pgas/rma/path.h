/* How a place in a rank's heap is reached, by mapping or over the network, and the checks on the way. */
#ifndef PGAS_RMA_PATH_H
#define PGAS_RMA_PATH_H

#include "pgas/team.h"

struct pgas_rma_path {
    struct pgas_team *team;
    int rank;
    int lane;
    int local_rank;         /* -1 if the rank is not mapped */
    struct pgas_peer *peer; /* over the network; for a mapped rank, only to a pinned block or for an atomic */
    pgas_address address;
};

/* These fail once the team has. */

/** To where @p bytes at @p memory are on the rank. */
penna_status pgas_path_to_bytes(struct pgas_team *team, int rank, const void *memory, size_t bytes,
                                struct pgas_rma_path *path);

/** To a @p word that is only ever stored to, or else, if @p atomic, only changed by atomics. */
penna_status pgas_path_to_word(struct pgas_team *team, int rank, const uint64_t *word, bool atomic,
                               struct pgas_rma_path *path);

#endif
