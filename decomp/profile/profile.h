/* The profile: a record for each plan of a context, which outlives the plan until it has been printed. */
#ifndef DECOMP_PROFILE_PROFILE_H
#define DECOMP_PROFILE_PROFILE_H

#include "decomp/backends/backend.h"
#include "decomp/profile/stopwatch.h"

struct record {
    struct record *next; /* the one before it */
    int64_t number;      /* from 1, in the order that the plans were made */
    bool retired;        /* its plan is gone */
    const char *operation;
    char type[24];
    int64_t dims[3];
    char name[64];      /* for a tracing tool */
    int64_t sent_bytes; /* to other ranks, for each field of a call */

    /* Of the latest call. */
    const char *backend;
    int route;

    /* Since the profile was last printed. */
    int64_t fields; /* summed over the calls */
    struct stopwatch calls;
    struct stopwatch finishes;
};

/** All ranks have the same list. */
struct profile {
    struct platform *platform;
    struct record *records; /* the newest first */
    int64_t numbers;
};

/** Collective. A new record, or NULL if the profile is off. */
penna_status profile_add(struct profile *profile, struct record **record);

void profile_name(struct record *record, const char *operation, const char *type, const int64_t dims[3]);

/** Local, when the record's plan goes. Takes NULL. */
void profile_retire(struct record *record);

/** Local. Frees the records that are retired. */
void profile_free_retired(struct profile *profile);

/** Collective. Prints the records of plans that have been called, and starts counting again. */
penna_status profile_print(struct profile *profile);

#endif
