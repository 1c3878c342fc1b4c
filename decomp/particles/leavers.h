/* A rank's *leavers* are its particles that have another owner, or that must be wrapped. One that is only
 * wrapped is sent to its own rank. */
#ifndef DECOMP_PARTICLES_LEAVERS_H
#define DECOMP_PARTICLES_LEAVERS_H

#include "decomp/particles/domain.h"
#include "decomp/particles/records.h"
#include "pgas/base/sparse.h"

/** Start it zeroed, and pgas_free_traded() the pieces. The lists are the domain's, and are filled in the
 * order of the stream. */
struct leavers {
    const uint32_t *rising; /* their indices */
    const uint32_t *packed; /* the same by owner, and for each owner rising */
    struct pgas_pieces owners;
};

/** A migration's work in one memory space. */
struct particle_kernels {
    penna_status (*load)(penna_domain *domain); /* when it is made; may be NULL */
    /** Local. Waits for @p stream. Fails if a position is not finite. */
    penna_status (*find_leavers)(penna_domain *domain, const penna_particles *particles, void *stream,
                                 struct leavers *leavers);
    penna_status (*copy_records)(const struct record_run *run, void *stream);
};

/** The host's `find_leavers`, which can take a GPU's particles too. */
penna_status leavers_find_on_host(penna_domain *domain, const penna_particles *particles, void *stream,
                                  struct leavers *leavers);

#endif
