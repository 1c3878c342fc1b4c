/* The search for a grid, backends and recipes. It runs nothing itself and knows no backend by name: it asks a
 * laboratory. Every answer of that is the same on all ranks, and so is every decision here. */
#ifndef AUTOTUNE_SEARCH_H
#define AUTOTUNE_SEARCH_H

#include "autotune/model.h"
#include "decomp/context/workspace.h"

/** An operation on the grid in hand. */
struct traits {
    int family;          /* backends that suit one operation of a family suit the others of about its size */
    int64_t sent_bytes;  /* by a rank in a call, at most */
    int64_t array_bytes; /* that its arrays take from the heap */
};

/** PENNA_TIMED_OUT from any of these ends the search. */
struct laboratory {
    /** Plans every operation on a grid. `leave` follows even a failure. */
    penna_status (*enter)(struct laboratory *laboratory, const struct division *division,
                          struct traits traits[]);
    /** Allocates none of what it reports. */
    penna_status (*size)(struct laboratory *laboratory, int operation, int backend, int recipe,
                         struct footprint *needs);
    /** Makes a candidate ready, and checks its answer. `finish` follows even a failure.
     *  @p live gets the bits of its recipe that would change something if they were flipped. */
    penna_status (*prepare)(struct laboratory *laboratory, int operation, int backend, int recipe, int *live);
    /** One trial: the time of a call on the slowest rank. */
    penna_status (*time)(struct laboratory *laboratory, double *seconds);
    void (*finish)(struct laboratory *laboratory);
    void (*leave)(struct laboratory *laboratory);
    /** Seconds since the tuning began. */
    double (*elapsed)(struct laboratory *laboratory);
    /** Its speed has slow and fast spells that outlast a candidate's trials, as shared processors' does. */
    bool drifts;
};

struct problem {
    const struct rules *rules;
    const struct usage *usages;
    int operations;
    const struct prospect *prospects;
    int prospect_count;
    int64_t heap_limit;    /* 0 for none */
    struct footprint held; /* by the context already */
};

struct solution {
    struct division division;
    int backends[PENNA_MAX_OPERATIONS]; /* rows of `backends` */
    int recipes[PENNA_MAX_OPERATIONS];
    double seconds;
    int64_t heap_bytes;
    int64_t workspace_bytes;
    /* A grid or backend that was expected to be faster met a failure that may pass, such as a full GPU. */
    bool provisional;
};

penna_status search(const struct problem *problem, struct laboratory *laboratory, struct solution *solution);

#endif
