/* Reductions over all ranks of a team. pgas/device/reduction.h has the method. */
#ifndef PGAS_RMA_REDUCE_H
#define PGAS_RMA_REDUCE_H

#include "pgas/rma/merge.h"
#include "pgas/team.h"

struct pgas_reducer {
    struct pgas_team *team;
    bool by_puts; /* every rank maps or has connected its peers; if not, chunks go by MPI */
    struct pgas_reduction reduction; /* the caller sets the second half before each run */
    struct pgas_threads threads;
    size_t chunk_bytes;     /* the most bytes of values in a chunk, the same on all ranks */
    char *chunks;           /* on the host: this rank's partial result, and one for MPI to fill */
    struct pgas_block *own; /* the first of those instead, where the host sends it over the network */
};

/** Collective. Close the reducer even after a failure. Its heap memory goes with the team's.
 *  @p parallel_for runs work on the threads of the team's device. */
penna_status pgas_reducer_open(struct pgas_reducer *reducer, struct pgas_team *team,
                               pgas_parallel_for *parallel_for);

/** Collective, before the first run. Connects the remote peers, if there is a network. Where one cannot be
 *  reached, all ranks keep to MPI. */
penna_status pgas_reducer_connect(struct pgas_reducer *reducer);

/** Local. Takes a zeroed reducer too. */
void pgas_reducer_close(struct pgas_reducer *reducer);

/** Whether a run only enqueues work, and so can be captured in a graph. */
static inline bool pgas_reducer_only_enqueues(const struct pgas_reducer *reducer)
{
    return reducer->by_puts && reducer->team->transport->reduce;
}

/** Collective. Carries out the reducer's reduction, in the order of @p stream. */
penna_status pgas_reducer_run(struct pgas_reducer *reducer, void *stream);

#endif
