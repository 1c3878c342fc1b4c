/* Blocking forms of the calls that would make a simulation too slow, put in by the linker's --wrap.
 *
 * SMPI's non-blocking collectives send a message between every two ranks, each poll is an event, and each
 * event takes time in proportion to the messages in flight. Blocking is safe for a program that has one call
 * in flight: on the host, Penna's MPI backends post all their receives, then their sends, and only then test
 * any. */
#include <mpi.h>

enum { SENDS_IN_FLIGHT = 8 };

/* The latest sends since the last test. SMPI gives each rank its own copy of these. */
static MPI_Request *sends[SENDS_IN_FLIGHT];
static unsigned posted;

// NOLINTBEGIN(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp): the linker sets these names
int __real_MPI_Isend(const void *from, int count, MPI_Datatype type, int rank, int tag, MPI_Comm comm,
                     MPI_Request *request);

int __wrap_MPI_Isend(const void *from, int count, MPI_Datatype type, int rank, int tag, MPI_Comm comm,
                     MPI_Request *request)
{
    MPI_Request **slot = &sends[posted % SENDS_IN_FLIGHT];
    const int result = posted++ < SENDS_IN_FLIGHT ? MPI_SUCCESS : MPI_Wait(*slot, MPI_STATUS_IGNORE);

    *slot = request;
    return result == MPI_SUCCESS ? __real_MPI_Isend(from, count, type, rank, tag, comm, request) : result;
}

int __wrap_MPI_Ialltoallv(const void *from, const int sent_counts[], const int sent_offsets[],
                          MPI_Datatype sent_type, void *to, const int received_counts[],
                          const int received_offsets[], MPI_Datatype received_type, MPI_Comm comm,
                          MPI_Request *request)
{
    *request = MPI_REQUEST_NULL;
    return MPI_Alltoallv(from, sent_counts, sent_offsets, sent_type, to, received_counts, received_offsets,
                         received_type, comm);
}

int __wrap_MPI_Iallreduce(const void *from, void *to, int count, MPI_Datatype type, MPI_Op op, MPI_Comm comm,
                          MPI_Request *request)
{
    *request = MPI_REQUEST_NULL;
    return MPI_Allreduce(from, to, count, type, op, comm);
}

int __wrap_MPI_Iallgather(const void *from, int sent, MPI_Datatype sent_type, void *to, int received,
                          MPI_Datatype received_type, MPI_Comm comm, MPI_Request *request)
{
    *request = MPI_REQUEST_NULL;
    return MPI_Allgather(from, sent, sent_type, to, received, received_type, comm);
}

int __wrap_MPI_Ibarrier(MPI_Comm comm, MPI_Request *request)
{
    *request = MPI_REQUEST_NULL;
    return MPI_Barrier(comm);
}

int __wrap_MPI_Test(MPI_Request *request, int *done, MPI_Status *status)
{
    posted = 0;
    *done = 1;
    return MPI_Wait(request, status);
}

int __wrap_MPI_Testall(int count, MPI_Request requests[], int *done, MPI_Status statuses[])
{
    posted = 0;
    *done = 1;
    return MPI_Waitall(count, requests, statuses);
}
// NOLINTEND(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp)
