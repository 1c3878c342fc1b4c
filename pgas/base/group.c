#include "pgas/base/group.h"

#include "pgas/base/clock.h"

#include <sched.h>
#include <stdlib.h>
#include <string.h>

enum { SPINS_BEFORE_YIELDING = 256 };

/* How long a failed group still waits in a collective, so that live ranks can tell each other why. */
static const double grace_seconds = 2;

/* Open MPI's handles are pointers, and those of MPICH and its derivatives are integers. */
#if defined(OPEN_MPI)
static const char built_with[] = "Open MPI";
#elif defined(MPICH_NAME)
static const char built_with[] = "MPICH";
#else
static const char built_with[] = "";
#endif

enum { LONGEST_VERSION = 8192 }; /* MPICH's MPI_MAX_LIBRARY_VERSION_STRING */

/** The program's MPI takes Penna's calls too. This one has no handle among its arguments, so any MPI can. */
static penna_status check_library(void)
{
    static bool is_same;
    char version[MPI_MAX_LIBRARY_VERSION_STRING + LONGEST_VERSION];
    int length = 0;

    if (__atomic_load_n(&is_same, __ATOMIC_RELAXED) || !*built_with)
        return PENNA_OK;
    MPI_Get_library_version(version, &length);
    version[strcspn(version, ",\n")] = '\0';

    const bool is_mpich = strstr(version, "MPICH") || strstr(version, "MVAPICH") || strstr(version, "Intel");
    if (strcmp(built_with, "MPICH") == 0 ? strstr(version, "Open MPI") != NULL : is_mpich)
        return PGAS_FAIL(
            PENNA_UNSUPPORTED,
            "Penna was built with %s, and the program is linked to another MPI (%.100s); build both with one",
            built_with, version);
    __atomic_store_n(&is_same, true, __ATOMIC_RELAXED);
    return PENNA_OK;
}

penna_status pgas_check_mpi(void)
{
    const penna_status status = check_library();
    int started = 0;
    int ended = 0;

    if (status != PENNA_OK)
        return status;
    MPI_Initialized(&started);
    MPI_Finalized(&ended);
    return started && !ended ? PENNA_OK : PGAS_FAIL(PENNA_INVALID_ARGUMENT, "MPI is not running");
}

penna_status pgas_check_comm(MPI_Comm comm)
{
    const penna_status status = pgas_check_mpi();
    int between_groups = 0;

    if (status != PENNA_OK)
        return status;
    /* MPI_Comm_f2c() gives this for the other family's MPI_COMM_WORLD. */
    if (comm != MPI_COMM_NULL && !comm && *built_with)
        return PGAS_FAIL(PENNA_INVALID_ARGUMENT,
                         "comm is not a communicator of %s, which Penna was built with; the program may be "
                         "linked to another MPI",
                         built_with);
    if (comm != MPI_COMM_NULL)
        MPI_Comm_test_inter(comm, &between_groups);
    if (comm == MPI_COMM_NULL || between_groups)
        return PGAS_FAIL(PENNA_INVALID_ARGUMENT, "comm is MPI_COMM_NULL or an intercommunicator");
    return PENNA_OK;
}

penna_status pgas_group_open(struct pgas_group *group, MPI_Comm comm, penna_status status)
{
    *group = (struct pgas_group){.comm = MPI_COMM_NULL, .failure = &group->own_failure};
    if (status == PENNA_OK) {
        group->scratch = pgas_calloc(1, PGAS_SCRATCH_BYTES);
        status = group->scratch ? PENNA_OK : PENNA_NO_MEMORY;
    }

    int failed = status != PENNA_OK;
    status = pgas_mpi(MPI_Allreduce(MPI_IN_PLACE, &failed, 1, MPI_INT, MPI_MAX, comm), "MPI_Allreduce");
    if (status == PENNA_OK && failed)
        status = PGAS_FAIL(PENNA_NO_MEMORY, "a rank is out of host memory for the context");
    if (status == PENNA_OK)
        status = pgas_mpi(MPI_Comm_dup(comm, &group->comm), "MPI_Comm_dup");
    if (status != PENNA_OK)
        return status;
    MPI_Comm_set_errhandler(group->comm, MPI_ERRORS_RETURN);
    MPI_Comm_rank(group->comm, &group->rank);
    MPI_Comm_size(group->comm, &group->size);
    return PENNA_OK;
}

/* After a failure it may hold messages that nobody took, and MPICH aborts on freeing such a one. */
void pgas_group_free_comm(const struct pgas_group *group, MPI_Comm *comm)
{
    if (*comm != MPI_COMM_NULL && __atomic_load_n(group->failure, __ATOMIC_RELAXED) == 0)
        MPI_Comm_free(comm);
}

void pgas_group_close(struct pgas_group *group)
{
    pgas_group_free_comm(group, &group->comm);
    if (!group->abandoned)
        free(group->scratch);
}

penna_status pgas_group_health(const struct pgas_group *group)
{
    const uint64_t failure = __atomic_load_n(group->failure, __ATOMIC_ACQUIRE);

    if (failure == 0)
        return PENNA_OK;
    if (group->cause.status != PENNA_OK)
        return PGAS_FAIL(group->cause.status, "%s", group->cause.message);
    if (failure & PGAS_FAILURE_LOST)
        return PGAS_FAIL(PENNA_SYSTEM_ERROR, "a peer could not reach rank %d over the network",
                         (int)((uint32_t)failure - 1));
    if (failure - 1 == PGAS_UNKNOWN_RANK)
        return PGAS_FAIL(PENNA_TIMED_OUT,
                         "some rank did not join a collective call within %g s (PENNA_TIMEOUT)",
                         group->timeout);
    return PGAS_FAIL(PENNA_TIMED_OUT, "rank %d was silent for %g s (PENNA_TIMEOUT)", (int)(failure - 1),
                     group->timeout);
}

void pgas_group_set_failure(struct pgas_group *group, uint64_t value)
{
    uint64_t none = 0;

    __atomic_compare_exchange_n(group->failure, &none, value, false, __ATOMIC_RELEASE, __ATOMIC_RELAXED);
}

penna_status pgas_group_fail(struct pgas_group *group, int silent_rank)
{
    pgas_group_set_failure(group, (uint64_t)silent_rank + 1);
    return pgas_group_health(group);
}

void pgas_group_fail_with(struct pgas_group *group, penna_status status, int lost_rank)
{
    if (__atomic_load_n(group->failure, __ATOMIC_RELAXED) == 0)
        pgas_error_keep(&group->cause, status);
    pgas_group_set_failure(group, PGAS_FAILURE_LOST | ((uint64_t)lost_rank + 1));
}

static void relax(void)
{
#if defined(__x86_64__)
    __builtin_ia32_pause();
#elif defined(__aarch64__)
    __asm__ volatile("yield");
#endif
}

bool pgas_pause(const struct pgas_group *group, struct pgas_backoff *backoff)
{
    int arrived = 0;

    if (group->poll)
        group->poll(group->network);
    if (backoff->spins < SPINS_BEFORE_YIELDING) {
        if (++backoff->spins == SPINS_BEFORE_YIELDING)
            backoff->since = pgas_now();
        relax();
        return true;
    }
    /* A peer may be blocked in an MPI call of the solver's that needs this rank's library to run. */
    MPI_Iprobe(MPI_ANY_SOURCE, MPI_ANY_TAG, group->comm, &arrived, MPI_STATUS_IGNORE);
    sched_yield();
    return group->timeout == 0 || pgas_waited(backoff) < group->timeout;
}

double pgas_waited(const struct pgas_backoff *backoff)
{
    return backoff->spins < SPINS_BEFORE_YIELDING ? 0 : pgas_now() - backoff->since;
}

penna_status pgas_mpi_waitall(struct pgas_group *group, int count, MPI_Request requests[])
{
    struct pgas_backoff backoff = {0};
    double failed_at = 0;

    for (;;) {
        int done = 0;
        const int result = MPI_Testall(count, requests, &done, MPI_STATUSES_IGNORE);

        if (result != MPI_SUCCESS || done)
            return pgas_mpi(result, "MPI_Testall");
        if (group->progress)
            group->progress(group->owner);
        if (failed_at == 0 && __atomic_load_n(group->failure, __ATOMIC_RELAXED))
            failed_at = pgas_now();
        if (!pgas_pause(group, &backoff) || (failed_at > 0 && pgas_now() - failed_at > grace_seconds)) {
            group->abandoned = true;
            return pgas_group_fail(group, PGAS_UNKNOWN_RANK);
        }
    }
}
