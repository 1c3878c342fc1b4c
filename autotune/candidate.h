/* One candidate's turn in the search: it is sized, checked, timed and reported. */
#ifndef AUTOTUNE_CANDIDATE_H
#define AUTOTUNE_CANDIDATE_H

#include "autotune/search.h"

enum { MOST_LESSONS = 64 };

/** How the backends did on one operation: each one's fastest trial over the winner's time, or 0. */
struct lesson {
    struct traits traits;
    double lags[MOST_BACKENDS];
};

struct searcher {
    const struct problem *problem;
    struct laboratory *laboratory;
    struct lesson lessons[MOST_LESSONS];
    int lesson_count;
    struct pgas_error fatal;
    struct pgas_error failure; /* the first */
    int64_t least_limit;       /* that would admit a grid, of those that did not fit */
    bool provisional;
    bool late;                          /* the time is spent */
    bool rematch;                       /* what is being timed has been reported before */
    double gains[PENNA_MAX_OPERATIONS]; /* the most times faster that a recipe has made each, or 0 */

    /* The best grid so far. */
    const struct prospect *leader;
    struct solution best;
    double leader_times[PENNA_MAX_OPERATIONS];

    /* The grid in hand. An operation that has no backend yet holds the place of its smallest. */
    const struct prospect *prospect;
    struct traits traits[PENNA_MAX_OPERATIONS];
    struct footprint places[PENNA_MAX_OPERATIONS];
    double times[PENNA_MAX_OPERATIONS]; /* 0 until then */
    int backends[PENNA_MAX_OPERATIONS];
    int recipes[PENNA_MAX_OPERATIONS];
};

/** One backend and recipe for one operation on the grid in hand. */
struct candidate {
    int operation;
    int backend;
    int recipe;
    int live; /* the bits of that which would change something */
    struct footprint needs;
    bool unlucky;  /* it failed for a reason that may pass */
    bool complete; /* it has had enough trials */
    int trials;
    double fastest;
    double median;
    double spread;
};

/** The reason is this thread's message. */
void report_candidate(const struct searcher *searcher, const struct candidate *candidate, int outcome);

/** Its trials end early if it cannot beat the @p bar. False if it cannot be used. */
bool try_candidate(struct searcher *searcher, struct candidate *candidate, double bar);

/** Whether one that has just lost its lead is timed again, in case it had met a slow spell. */
bool deserves_rematch(struct searcher *searcher);

/** Makes a @p candidate that has been tried the @p winner, if it is enough faster. A rematch ends early
 *  beyond the @p most that would do. Gives the old winner's fastest trial in that, or INFINITY. */
double challenge(struct searcher *searcher, const struct candidate *candidate, struct candidate *winner,
                 double most);

/** The heap that the context would hold with all the plans, and the arrays of any one of them.
 *  A @p candidate, which may be NULL, stands in its operation's place. */
int64_t limit_needed(const struct searcher *searcher, const struct candidate *candidate);
penna_status refuse_for_limit(int64_t needed);

void note_failure(struct searcher *searcher, penna_status status);
bool may_pass(penna_status status);
bool is_late(struct searcher *searcher);

#endif
