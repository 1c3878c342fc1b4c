/* MPI counts in int, so messages are counted in units that are large enough for the whole buffer. */
#ifndef DECOMP_BACKENDS_MPI_UNIT_H
#define DECOMP_BACKENDS_MPI_UNIT_H

#include "decomp/backends/backend.h"

/** Start it zeroed. */
struct mpi_unit {
    int64_t bytes;
    MPI_Datatype type;
};

/** Collective, so that all ranks have the same. @p status is the caller's so far. */
penna_status mpi_unit_create(struct mpi_unit *unit, const struct exchange *exchange, penna_status status);
void mpi_unit_release(struct mpi_unit *unit);

static inline int mpi_units(const struct mpi_unit *unit, int64_t bytes)
{
    return (int)(bytes / unit->bytes);
}

#endif
