/* A box of space that is divided among the ranks, and which of them a position belongs to. */
#ifndef DECOMP_PARTICLES_DOMAIN_H
#define DECOMP_PARTICLES_DOMAIN_H

#include "decomp/context/layout.h"
#include "decomp/particles/division.h"

/** Memory that only grows, and keeps nothing when it does. Start it zeroed. */
struct scratch {
    void *memory;
    int64_t bytes;
};

enum {
    /* In the memory space. */
    SCRATCH_FOUND,
    SCRATCH_LEAVERS,
    SCRATCH_NODES,
    /* On the host, where a GPU's kernels can use them too. */
    SCRATCH_BORDER,
    SCRATCH_PACKED,
    SCRATCH_SENT,
    SCRATCH_RECEIVED,
    SCRATCH_LIST,
    SCRATCHES
};

struct penna_domain {
    struct object object;
    struct division division;
    struct box own;
    struct box_tree owners;
    struct scratch scratch[SCRATCHES];
    struct pgas_block *records; /* that mapped peers take their arrivals from, or NULL */
};

/** A part of space: `low <= x < high` along each axis. */
struct region {
    double low[3];
    double high[3];
};

/** Makes one of the domain's scratch buffers hold so many @p bytes. NULL, with a message, if it cannot. */
void *domain_reserve(penna_domain *domain, int scratch, int64_t bytes);

/** The region of some @p cells, grown by @p margin on all sides. It has no end beyond an edge that is not
 *  periodic. Rounding may put a position in a cell that is off by domain_tolerance(). */
struct region domain_region(const penna_domain *domain, const struct box *cells, double margin);
double domain_tolerance(const penna_domain *domain);

#endif
