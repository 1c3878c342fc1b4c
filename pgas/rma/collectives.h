/* Barriers and broadcasts over a team, by puts and signals between ranks a power of two apart. */
#ifndef PGAS_RMA_COLLECTIVES_H
#define PGAS_RMA_COLLECTIVES_H

#include "pgas/team.h"

struct pgas_collectives {
    struct pgas_team *team;
    struct pgas_block *flags;
    uint64_t epoch; /* of the last call */
};

/** Collective. PENNA_UNSUPPORTED if some ranks cannot reach each other. Close them even after a failure. */
penna_status pgas_collectives_open(struct pgas_collectives *collectives, struct pgas_team *team);

/** Made by all ranks, once none of them is still in a call. Takes zeroed ones too. */
void pgas_collectives_close(struct pgas_collectives *collectives);

/** Collective. Returns once all ranks have called it, and all their work on any lane has taken effect. */
penna_status pgas_barrier(struct pgas_collectives *collectives);

/** Collective, with the same arguments on all ranks. Copies the @p root's @p bytes at @p memory, on the heap,
 * to the same place on the others. No rank's are touched before it has called, or once it has returned. */
penna_status pgas_broadcast(struct pgas_collectives *collectives, int root, void *memory, size_t bytes);

#endif
