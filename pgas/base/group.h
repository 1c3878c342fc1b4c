/* A group of ranks, and how one of them waits for the others. */
#ifndef PGAS_BASE_GROUP_H
#define PGAS_BASE_GROUP_H

#include "pgas/base/status.h"

/** A rank is silent if a wait for it misses the deadline. This stands for one that a collective does not
 * name. */
enum { PGAS_UNKNOWN_RANK = INT32_MAX };

/** Set in the failure word, above the rank, if the network has lost that rank before any deadline. */
#define PGAS_FAILURE_LOST (UINT64_C(1) << 32)

/** Whether a failure word is set, and blames a rank. Only such a one is passed on to others. */
static inline bool pgas_failure_names_a_rank(uint64_t failure)
{
    return failure != 0 && (uint32_t)failure - 1 != PGAS_UNKNOWN_RANK;
}

/** The tags of messages on a group's communicator. */
enum { PGAS_TAG_SET_UP = 1, PGAS_TAG_REDUCTION, PGAS_TAG_EXCHANGE, PGAS_TAG_COUNT, PGAS_TAG_LEAST };

/** The ranks of a communicator, with their deadline and failure state. A team adds a heap to it. */
struct pgas_group {
    MPI_Comm comm;
    int rank;
    int size;
    double timeout; /* seconds; 0 for none */

    /* The failure word: 1 + the rank that missed a deadline, or 0. Kernels and peers set it too, so read it
     * atomically. Once set, it ends every wait, and is never cleared. */
    uint64_t *failure;
    uint64_t own_failure; /* what `failure` points to while there is no heap */

    /* MPI still holds a request that was given up on, so its communicator and buffers are never freed. */
    bool abandoned;
    void *scratch; /* the buffer of the group's own collectives, of PGAS_SCRATCH_BYTES at least */

    /* Called in set-up's waits, for the peers that wait on work in flight here. */
    void (*progress)(void *owner);
    void *owner;

    /* Called in every wait, if there is a transport that needs it. */
    void (*poll)(void *network);
    void *network;
    struct pgas_error cause; /* why the failure word was set, if not for a deadline */
};

enum { PGAS_SCRATCH_BYTES = 2048 };

/** A failure before MPI_Init() and after MPI_Finalize(), when a call of MPI would end the process.
 *  PENNA_UNSUPPORTED if the program's MPI is of another family than Penna's, and would not know its handles.
 */
penna_status pgas_check_mpi(void);

/** The same, and a failure unless @p comm is an intracommunicator. */
penna_status pgas_check_comm(MPI_Comm comm);

/** Collective. Duplicates @p comm. @p status is the caller's so far; all ranks fail if any has. */
penna_status pgas_group_open(struct pgas_group *group, MPI_Comm comm, penna_status status);
void pgas_group_close(struct pgas_group *group);

/** Frees the group's communicator or a part of it, if there is one and it is safe to. */
void pgas_group_free_comm(const struct pgas_group *group, MPI_Comm *comm);

/** A failure, with a message, once the failure word is set. */
penna_status pgas_group_health(const struct pgas_group *group);

/** Sets the failure word, unless it is set already, and returns the group's health. */
penna_status pgas_group_fail(struct pgas_group *group, int silent_rank);

/** Sets the failure word to @p value, unless it is set already. */
void pgas_group_set_failure(struct pgas_group *group, uint64_t value);

/** Sets the failure word for another cause: @p status, this thread's message, and any rank that is lost. */
void pgas_group_fail_with(struct pgas_group *group, penna_status status, int lost_rank);

/** The state of one wait. Start it zeroed, and zero it again whenever the awaited work advances. */
struct pgas_backoff {
    unsigned spins;
    double since;
};

/** Backs off once: spins at first, then yields and lets MPI progress. False once the deadline is past. */
bool pgas_pause(const struct pgas_group *group, struct pgas_backoff *backoff);

/** Seconds, but for the first spins. */
double pgas_waited(const struct pgas_backoff *backoff);

/** Waits for MPI requests, until the deadline. */
penna_status pgas_mpi_waitall(struct pgas_group *group, int count, MPI_Request requests[]);

#endif
