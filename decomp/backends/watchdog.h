/* Another library's kernels (NCCL's) wait for a dead rank for ever, and the solver may be waiting for them
 * where Penna does not run. So a thread watches each such library, and aborts it at the deadline. */
#ifndef DECOMP_BACKENDS_WATCHDOG_H
#define DECOMP_BACKENDS_WATCHDOG_H

#include "decomp/backends/backend.h"

#include <pthread.h>

/** A backend's state for the whole context, such as an NCCL communicator, at the start of a struct of its
 * own. */
struct attachment {
    struct attachment *next;
    struct pgas_group *group;
    const char *name; /* of the library */
    /** The progress counter, which the stream raises as it enters the library's kernels and leaves them, so
     *  that it is odd meanwhile. While it is even, the thread reads nothing else that the GPU can reach. */
    const uint64_t *progress;
    /** Any error that the library has met. Never called during another call of the library. */
    penna_status (*health)(struct attachment *attachment);
    /** Ends the kernels. The thread calls it, at most once, and it may take until `release` to return. */
    void (*abort)(struct attachment *attachment);
    void (*release)(struct attachment *attachment, bool failed);

    /* The rest is the watchdog's, and zero at first. */
    pthread_t thread;
    pthread_mutex_t lock;
    bool is_watched;
    bool is_stopping;
    bool is_on_trial;
    bool is_in_call;
    bool is_aborted;           /* or will be at the thread's next check */
    struct pgas_error failure; /* that calls for an abort */
    uint64_t seen;             /* the counter at the latest check, */
    double since;              /* and when that was first seen */
    double failed_at;
};

/** Local. */
penna_status watchdog_start(struct attachment *attachment);

/** Ends the thread, if it has started. True if the library has been aborted, as it is if it has @p failed. */
bool watchdog_stop(struct attachment *attachment, bool failed);

/** Go around the library's calls, which an abort waits for unless they are stuck. Make none after a failure
 *  to enter. */
penna_status watchdog_enter(struct attachment *attachment);
void watchdog_leave(struct attachment *attachment);

/** A call of the library has returned @p status. A failure, which the peers would wait on, fails the group
 * now, with this thread's message, and the library is aborted soon after. Returns @p status. */
penna_status watchdog_report(struct attachment *attachment, penna_status status);

/** Aborts the library for the failure @p status, with this thread's message. Does not wait. */
void watchdog_abort(struct attachment *attachment, penna_status status);

/** A library is on trial while no plan depends on it. Its failure then leaves the group healthy, and it has
 *  half the deadline, so that the ranks can still agree to do without it. */
void watchdog_begin_trial(struct attachment *attachment);
/** PENNA_SYSTEM_ERROR if it failed. */
penna_status watchdog_end_trial(struct attachment *attachment);

/** Waits for @p stream. An error that a library has met by then has failed the group. */
penna_status watchdog_wait(struct platform *platform, void *stream);

#endif
