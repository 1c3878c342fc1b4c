/* What the module needs of MPI. It is in C, so that the module builds with a compiler for which MPI has no
 * Fortran modules. The callers are in c_calls.f90. */
#include <penna.h>
#include <stdbool.h>
#include <threads.h>

penna_status penna_fortran_context_create(int comm, const penna_context_options *options,
                                          penna_context **context);
penna_status penna_fortran_grid_communicators(const penna_grid *grid, int *row, int *column);
void penna_fortran_abort(void);

static bool mpi_is_running(void)
{
    int started = 0;
    int ended = 0;

    MPI_Initialized(&started);
    MPI_Finalized(&ended);
    return started && !ended;
}

/** Whether the program's MPI is another than Penna's. With no communicator, that call fails at once either
 * way. */
static bool mpi_is_foreign(void)
{
    return penna_context_create(MPI_COMM_NULL, NULL, NULL) == PENNA_UNSUPPORTED;
}

penna_status penna_fortran_context_create(int comm, const penna_context_options *options,
                                          penna_context **context)
{
    const bool converts = mpi_is_running() && !mpi_is_foreign();

    return penna_context_create(converts ? MPI_Comm_f2c(comm) : MPI_COMM_NULL, options, context);
}

penna_status penna_fortran_grid_communicators(const penna_grid *grid, int *row, int *column)
{
    MPI_Comm lines[2] = {MPI_COMM_NULL, MPI_COMM_NULL};
    const penna_status status = penna_grid_communicators(grid, &lines[0], &lines[1]);

    if (mpi_is_running()) {
        *row = MPI_Comm_c2f(lines[0]);
        *column = MPI_Comm_c2f(lines[1]);
    }
    return status;
}

/** Ends all ranks, if MPI runs. A peer may be about to print the cause of what this rank met, so it waits. */
void penna_fortran_abort(void)
{
    if (!mpi_is_running() || mpi_is_foreign())
        return;
    thrd_sleep(&(struct timespec){.tv_nsec = 300000000}, NULL);
    MPI_Abort(MPI_COMM_WORLD, 1);
}
