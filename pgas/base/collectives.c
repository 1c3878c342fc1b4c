#include "pgas/base/collectives.h"

#include <stdlib.h>
#include <string.h>

static penna_status conclude(struct pgas_group *group, int result, const char *call, MPI_Request *request)
{
    return result == MPI_SUCCESS ? pgas_mpi_waitall(group, 1, request) : pgas_mpi(result, call);
}

/** The scratch buffer is MPI's for good once the group is abandoned. */
static penna_status check_usable(const struct pgas_group *group)
{
    return group->abandoned ? pgas_group_health(group) : PENNA_OK;
}

static size_t piece_of(size_t left, size_t element)
{
    return left < PGAS_SCRATCH_BYTES ? left : PGAS_SCRATCH_BYTES / element * element;
}

penna_status pgas_mpi_bcast(struct pgas_group *group, MPI_Comm comm, int root, void *data, size_t bytes)
{
    penna_status status = check_usable(group);

    for (size_t done = 0; done < bytes && status == PENNA_OK; done += PGAS_SCRATCH_BYTES) {
        const size_t piece = piece_of(bytes - done, 1);
        MPI_Request request = MPI_REQUEST_NULL;

        memcpy(group->scratch, (char *)data + done, piece);
        status = conclude(group, MPI_Ibcast(group->scratch, (int)piece, MPI_BYTE, root, comm, &request),
                          "MPI_Ibcast", &request);
        if (status == PENNA_OK)
            memcpy((char *)data + done, group->scratch, piece);
    }
    return status;
}

penna_status pgas_mpi_allreduce(struct pgas_group *group, MPI_Comm comm, void *values, int count,
                                MPI_Datatype type, MPI_Op op)
{
    penna_status status = check_usable(group);
    MPI_Aint start = 0;
    MPI_Aint extent = 1;

    MPI_Type_get_extent(type, &start, &extent);

    const size_t bytes = (size_t)count * (size_t)extent;
    for (size_t done = 0, piece = 0; done < bytes && status == PENNA_OK; done += piece) {
        MPI_Request request = MPI_REQUEST_NULL;

        piece = piece_of(bytes - done, (size_t)extent);
        memcpy(group->scratch, (char *)values + done, piece);

        const int result = MPI_Iallreduce(MPI_IN_PLACE, group->scratch, (int)(piece / (size_t)extent), type,
                                          op, comm, &request);
        status = conclude(group, result, "MPI_Iallreduce", &request);
        if (status == PENNA_OK)
            memcpy((char *)values + done, group->scratch, piece);
    }
    return status;
}

/* By dissemination, which takes half the time of MPI_Iallreduce. With check_calls, every call makes one. */
penna_status pgas_mpi_least(struct pgas_group *group, int64_t values[], int count)
{
    int64_t *const sent = group->scratch;
    int64_t *const received = sent + count;
    penna_status status = check_usable(group);

    for (int64_t distance = 1; distance < group->size && status == PENNA_OK; distance *= 2) {
        const int above = (int)((group->rank + distance) % group->size);
        const int below = (int)((group->rank + group->size - distance) % group->size);
        MPI_Request requests[2] = {MPI_REQUEST_NULL, MPI_REQUEST_NULL};

        memcpy(sent, values, (size_t)count * sizeof *values);

        int result = MPI_Isend(sent, count, MPI_INT64_T, above, PGAS_TAG_LEAST, group->comm, &requests[0]);
        if (result == MPI_SUCCESS)
            result =
                MPI_Irecv(received, count, MPI_INT64_T, below, PGAS_TAG_LEAST, group->comm, &requests[1]);
        status = result == MPI_SUCCESS ? pgas_mpi_waitall(group, 2, requests)
                                       : pgas_mpi(result, "sending to a peer");
        for (int i = 0; i < count && status == PENNA_OK; i++)
            values[i] = received[i] < values[i] ? received[i] : values[i];
    }
    return status;
}

/** Collective. All ranks of @p comm fail if one cannot. */
static penna_status widen_scratch(struct pgas_group *group, MPI_Comm comm, size_t bytes)
{
    if (bytes <= PGAS_SCRATCH_BYTES)
        return check_usable(group);

    void *wider = pgas_calloc(1, bytes);
    int lacking = !wider;
    const penna_status status = pgas_mpi_allreduce(group, comm, &lacking, 1, MPI_INT, MPI_MAX);
    if (status != PENNA_OK || lacking || !wider) {
        free(wider);
        return status != PENNA_OK ? status : PGAS_FAIL(PENNA_NO_MEMORY, "a rank is out of host memory");
    }
    free(group->scratch);
    group->scratch = wider;
    return PENNA_OK;
}

penna_status pgas_mpi_allgather(struct pgas_group *group, MPI_Comm comm, const void *mine, void *all,
                                size_t bytes)
{
    MPI_Request request = MPI_REQUEST_NULL;
    int rank = 0;
    int size = 0;

    MPI_Comm_rank(comm, &rank);
    MPI_Comm_size(comm, &size);

    penna_status status = widen_scratch(group, comm, (size_t)size * bytes);
    if (status != PENNA_OK)
        return status;
    memcpy((char *)group->scratch + (size_t)rank * bytes, mine, bytes);
    status = conclude(
        group,
        MPI_Iallgather(MPI_IN_PLACE, 0, MPI_BYTE, group->scratch, (int)bytes, MPI_BYTE, comm, &request),
        "MPI_Iallgather", &request);
    if (status == PENNA_OK)
        memcpy(all, group->scratch, (size_t)size * bytes);
    return status;
}

penna_status pgas_mpi_barrier(struct pgas_group *group, MPI_Comm comm)
{
    const penna_status status = check_usable(group);
    MPI_Request request = MPI_REQUEST_NULL;

    return status == PENNA_OK ? conclude(group, MPI_Ibarrier(comm, &request), "MPI_Ibarrier", &request)
                              : status;
}

penna_status pgas_mpi_split(struct pgas_group *group, int colour, int key, MPI_Comm *part)
{
    const penna_status status = pgas_mpi_barrier(group, group->comm);

    return status == PENNA_OK ? pgas_mpi(MPI_Comm_split(group->comm, colour, key, part), "MPI_Comm_split")
                              : status;
}
