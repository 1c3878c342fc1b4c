/* A box of space that is divided among the ranks, and which of them a position belongs to. */
#ifndef DECOMP_PARTICLES_DOMAIN_H
#define DECOMP_PARTICLES_DOMAIN_H

#include "decomp/context/layout.h"

/** Memory that only grows, and keeps nothing when it does. Start it zeroed. */
struct scratch {
    void *memory;
    int64_t bytes;
};

/** The first is in the memory space. The others are on the host, where a GPU's kernels can use them too. */
enum { SCRATCH_FOUND, SCRATCH_BORDER, SCRATCH_SENT, SCRATCH_RECEIVED, SCRATCH_LIST, SCRATCHES };

struct penna_domain {
    struct object object;
    enum pgas_number number; /* of a coordinate */
    int components;
    int64_t dims[3];
    double origin[3];
    double lengths[3];
    double cells_per_length[3];
    bool periodic[3];
    struct box own;
    struct box_tree owners;
    struct scratch scratch[SCRATCHES];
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

/** Wraps a finite position into the box along the periodic axes, to numbers of the domain's type. Says
 * whether that changed it. */
bool domain_wrap(const penna_domain *domain, double position[3]);

/** Of a finite position that has been wrapped. */
int domain_owner(const penna_domain *domain, const double position[3]);

#endif
