/* MPI's collectives with the group's deadline, over its communicator or a part of it. All ranks must be known
 * to be in the same call. MPI cannot take a collective back, so these never hand it the caller's memory. */
#ifndef PGAS_BASE_COLLECTIVES_H
#define PGAS_BASE_COLLECTIVES_H

#include "pgas/base/group.h"

/** Gives every rank the @p root's @p data. */
penna_status pgas_mpi_bcast(struct pgas_group *group, MPI_Comm comm, int root, void *data, size_t bytes);

/** Gives every rank the @p bytes of each, in the order of @p comm. @p mine may lie in @p all. */
penna_status pgas_mpi_allgather(struct pgas_group *group, MPI_Comm comm, const void *mine, void *all,
                                size_t bytes);

/** Combines each of the @p values over the ranks. */
penna_status pgas_mpi_allreduce(struct pgas_group *group, MPI_Comm comm, void *values, int count,
                                MPI_Datatype type, MPI_Op op);

/** Returns once every rank has come. */
penna_status pgas_mpi_barrier(struct pgas_group *group, MPI_Comm comm);

/** MPI has no form of this that can be given up on. So the ranks meet first: one that came so late to the
 *  collective before that the others have left would complete that one, and then wait here for ever. */
penna_status pgas_mpi_split(struct pgas_group *group, int colour, int key, MPI_Comm *part);

/** Replaces each of a few @p values with the least on any rank of the group. */
penna_status pgas_mpi_least(struct pgas_group *group, int64_t values[], int count);

#endif
