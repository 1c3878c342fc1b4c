/* A *trial* is one timing of a plan, on the tuner's own arrays. Collective, with one result on all ranks. */
#ifndef AUTOTUNE_TRIAL_H
#define AUTOTUNE_TRIAL_H

#include "autotune/workload.h"
#include "decomp/plan/execute.h"

/** One allocation for all of a trial's arrays. It is kept for the next trial, if that needs the same. */
struct arena {
    char *memory;
    int64_t bytes;
    int arrays; /* one of PENNA_ARRAYS_* */
    bool registered;
};

/** Start it zeroed, but for the context. */
struct trial {
    penna_context *context;
    struct arena arena;
    penna_plan *plan;
    void *in[PENNA_MAX_FIELDS];
    void *out[PENNA_MAX_FIELDS];
    int64_t calls; /* in a timing */
};

/** Local. The bytes of all the arrays of a call, given the largest input and output of any rank. */
int64_t trial_array_bytes(const penna_plan *plan, bool in_place, const int64_t largest[2]);

/** Allocates such arrays for @p plan. */
penna_status trial_open(struct trial *trial, penna_plan *plan, const struct usage *usage,
                        const int64_t largest[2]);

/** Frees the arrays. */
void trial_close(struct trial *trial);

/** Calls the bound plan once, on the legacy default stream, and then its inverse if it has one. With an
 * @p observer only the exchanges run. The status is local. */
penna_status trial_call(const struct trial *trial, struct observer *observer);

/** The time of a call on the slowest rank, from enough of them to be told apart from the clock's noise. */
penna_status trial_time(struct trial *trial, double *seconds);

#endif
