/* The constraints and effort of a tuning: the caller's options, or else the PENNA_TUNE_* settings. */
#ifndef AUTOTUNE_RULES_H
#define AUTOTUNE_RULES_H

#include "decomp/backends/backend.h"

/** A bit for each row of `backends`. */
typedef uint32_t backend_set;
enum { MOST_BACKENDS = 16, MOST_TRIALS = 1000 };

struct rules {
    pgas_range parts[2]; /* rows and columns */
    bool even_splits;
    bool keep_rank_order;
    bool exhaustive;
    int trials;
    bool stops_when_steady; /* after fewer trials, if they agree and the caller set no number */
    double seconds;         /* 0 for no limit */
    backend_set backends;
    const char *cache; /* a path, "auto" or "off" */
    void (*report)(const penna_candidate *candidate, void *data);
    void *data;
};

/** Local. Adds to the @p signature all that the ranks must share. */
penna_status rules_read(const struct platform *platform, const penna_tune_options *given, struct rules *rules,
                        struct pgas_signature *signature);

/** Local. The backends of this memory space that @p list admits, which must be one at least.
 *  A failure's message calls the list @p name. */
penna_status backends_listed(const struct platform *platform, const char *name, const char *list,
                             backend_set *set);

/** The row of `backends` in @p set that is called @p name, or -1. */
int backend_called(backend_set set, const char *name);

#endif
