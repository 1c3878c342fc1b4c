/* What `penna-bench check` finds out about a job. */
#ifndef BENCHMARKS_CHECK_FINDINGS_H
#define BENCHMARKS_CHECK_FINDINGS_H

#include "pgas/base/status.h"

#include <sched.h>

enum { MOST_ROWS = 64, NAME_BYTES = 32, TEXT_BYTES = 4 * PGAS_MESSAGE_BYTES };

/** Where the ranks' outcomes differ, the latest in this list is the row's. */
enum outcome { ROW_NOT_RUN, ROW_PASSED, ROW_UNAVAILABLE, ROW_FAILED, ROW_TIMED_OUT, ROW_WRONG, ROW_HUNG };

/** A node is the ranks that map each other's heaps. */
enum peers { PEERS_MAPPED, PEERS_REMOTE };

/** One backend on one route. */
struct row {
    int memory; /* one of PENNA_MEMORY_* */
    enum peers peers;
    int arrays;                 /* one of PENNA_ARRAYS_* */
    char backend[NAME_BYTES];   /* for the default, "auto" until a plan has chosen */
    char route[NAME_BYTES];     /* a transport, or the library that the backend calls */
    char transport[NAME_BYTES]; /* PENNA_TRANSPORT in its context */
    bool is_default;            /* it has the job's own settings */
    bool is_required;           /* the job names its backend or transport, so it may not be unavailable */

    enum outcome outcome;
    double latency;   /* seconds */
    double bandwidth; /* bytes a second out of a rank; 0 if nothing leaves one */
    char detail[PGAS_MESSAGE_BYTES];
};

static inline bool row_has_failed(const struct row *row)
{
    return row->outcome >= ROW_FAILED;
}

enum { LIMIT_LOCKED, LIMIT_DESCRIPTORS, LIMIT_ADDRESS_SPACE, LIMIT_FILE_SIZE, LIMITS };
enum { UNLIMITED = -1 };

/** Where a rank runs, and under which limits. */
struct placement {
    char host[64];
    int machine; /* the lowest rank that shares its memory */
    int threads;
    cpu_set_t cores;
    int64_t limits[LIMITS]; /* soft ones, in bytes or descriptors, or UNLIMITED */
    int visible_gpus;
    char gpu[80]; /* empty if it uses none */
    unsigned char gpu_id[16];
};

/** What a rank's transport says of its adapter. */
struct adapter {
    char text[160];
};

struct job_findings {
    int ranks;
    struct placement *placements; /* by rank; these two are on rank 0 alone */
    struct adapter *adapters;
    struct row rows[MOST_ROWS];
    int row_count;
};

#endif
