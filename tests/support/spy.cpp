#include "tests/support/spy.h"

#include "tests/support/internal.h"

#include <mpi.h>

namespace
{

const Spy *spy = nullptr;

void saw(const void *buffer)
{
    if (spy != nullptr && spy->on_buffer)
        spy->on_buffer(buffer);
}

bool may_join()
{
    return spy == nullptr || !spy->on_collective || spy->on_collective();
}

bool may_reduce()
{
    if (spy != nullptr && spy->on_agreement)
        spy->on_agreement();
    return may_join();
}

/** The first message of pgas_mpi_least() goes to the next rank. */
bool begins_agreement(int target, int tag, MPI_Comm comm)
{
    int rank = 0;
    int ranks = 0;

    MPI_Comm_rank(comm, &rank);
    MPI_Comm_size(comm, &ranks);
    return tag == PGAS_TAG_LEAST && target == (rank + 1) % ranks;
}

} // namespace

Spy::Spy()
{
    spy = this;
}

Spy::~Spy()
{
    spy = nullptr;
}

// NOLINTBEGIN(readability-inconsistent-declaration-parameter-name): each MPI has names of its own
int MPI_Isend(const void *buffer, int count, MPI_Datatype type, int rank, int tag, MPI_Comm comm,
              MPI_Request *request)
{
    saw(buffer);
    if (begins_agreement(rank, tag, comm) && !may_reduce())
        return MPI_ERR_OTHER;
    return PMPI_Isend(buffer, count, type, rank, tag, comm, request);
}

int MPI_Irecv(void *buffer, int count, MPI_Datatype type, int rank, int tag, MPI_Comm comm,
              MPI_Request *request)
{
    saw(buffer);
    return PMPI_Irecv(buffer, count, type, rank, tag, comm, request);
}

int MPI_Ialltoallv(const void *from, const int sent[], const int from_offsets[], MPI_Datatype from_type,
                   void *to, const int received[], const int to_offsets[], MPI_Datatype to_type,
                   MPI_Comm comm, MPI_Request *request)
{
    int ranks = 0;
    int unit = 0;

    saw(from);
    saw(to);
    MPI_Comm_size(comm, &ranks);
    MPI_Type_size(from_type, &unit);
    for (int rank = 0; rank < ranks && spy != nullptr && spy->on_alltoall; rank++)
        if (sent[rank] > 0)
            spy->on_alltoall(static_cast<char *>(const_cast<void *>(from)) + long(from_offsets[rank]) * unit);
    return PMPI_Ialltoallv(from, sent, from_offsets, from_type, to, received, to_offsets, to_type, comm,
                           request);
}

int MPI_Iallreduce(const void *from, void *to, int count, MPI_Datatype type, MPI_Op op, MPI_Comm comm,
                   MPI_Request *request)
{
    saw(to);
    return may_reduce() ? PMPI_Iallreduce(from, to, count, type, op, comm, request) : MPI_ERR_OTHER;
}

int MPI_Ibcast(void *buffer, int count, MPI_Datatype type, int root, MPI_Comm comm, MPI_Request *request)
{
    return may_join() ? PMPI_Ibcast(buffer, count, type, root, comm, request) : MPI_ERR_OTHER;
}

int MPI_Iallgather(const void *from, int sent, MPI_Datatype from_type, void *to, int received,
                   MPI_Datatype to_type, MPI_Comm comm, MPI_Request *request)
{
    return may_join() ? PMPI_Iallgather(from, sent, from_type, to, received, to_type, comm, request)
                      : MPI_ERR_OTHER;
}

int MPI_Ibarrier(MPI_Comm comm, MPI_Request *request)
{
    return may_join() ? PMPI_Ibarrier(comm, request) : MPI_ERR_OTHER;
}
// NOLINTEND(readability-inconsistent-declaration-parameter-name)
