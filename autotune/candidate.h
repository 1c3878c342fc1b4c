/* Evaluates one candidate of the search: it is sized, verified, timed and reported. */
#ifndef AUTOTUNE_CANDIDATE_H
#define AUTOTUNE_CANDIDATE_H

#include "autotune/search.h"

enum { MOST_HISTORIES = 64 };

/** Past results for operations like these `traits`: each backend's fastest trial over the winner's, or 0. */
struct history {
    struct traits traits;
    double slowdowns[MOST_BACKENDS];
};

struct searcher {
    const struct problem *problem;
    struct evaluator *evaluator;
    struct history histories[MOST_HISTORIES];
    int history_count;
    struct pgas_error fatal;   /* a timeout, which ends the search */
    struct pgas_error failure; /* the first */
    int64_t least_limit;       /* the least heap limit that would admit one of the grids that did not fit */
    bool provisional;
    bool out_of_time;                      /* the tuning's time limit has passed */
    bool retiming;                         /* a former winner is being timed again, and is not reported */
    double speedups[PENNA_MAX_OPERATIONS]; /* the largest speedup that a recipe has given each, or 0 */

    /* The best grid so far. */
    const struct grid_cost *best_grid;
    struct solution best;
    double best_times[PENNA_MAX_OPERATIONS];

    /* The current grid. An operation with no backend yet counts with its smallest backend's footprint. */
    const struct grid_cost *grid;
    struct traits traits[PENNA_MAX_OPERATIONS];
    struct footprint footprints[PENNA_MAX_OPERATIONS];
    double times[PENNA_MAX_OPERATIONS]; /* 0 until it has a backend */
    int backends[PENNA_MAX_OPERATIONS];
    int recipes[PENNA_MAX_OPERATIONS];
};

/** One backend and recipe (RECIPE_* bits) for one operation on the current grid. */
struct candidate {
    int operation;
    int backend;
    int recipe;
    int effective_bits; /* the recipe's bits that would change the plan if they were flipped */
    struct footprint needs;
    bool transient; /* it failed for a reason that may not recur */
    bool complete;  /* it has had enough trials */
    int trials;
    double fastest;
    double median;
    double spread; /* half the interquartile range, over the median */
};

/** Calls the user's report callback. The reason that it gets is this thread's error message. */
void report_candidate(const struct searcher *searcher, const struct candidate *candidate, int outcome);

/** Its trials end early if it cannot get below @p cutoff seconds. False if it cannot be used. */
bool try_candidate(struct searcher *searcher, struct candidate *candidate, double cutoff);

/** Whether to time a displaced winner again, in case the machine was slow when it was measured. */
bool should_retime(struct searcher *searcher);

/** Makes a timed @p candidate the @p winner, if it is enough faster. The old winner may first be timed again,
 * with a cutoff of at @p most so many seconds. Returns its fastest trial in that, or INFINITY. */
double keep_faster(struct searcher *searcher, const struct candidate *candidate, struct candidate *winner,
                   double most);

/** The heap that the context would hold with all the plans, and the arrays of any one of them. A
 * @p candidate, which may be NULL, replaces its operation's footprint. */
int64_t limit_needed(const struct searcher *searcher, const struct candidate *candidate);
penna_status refuse_for_limit(int64_t needed);

void note_failure(struct searcher *searcher, penna_status status);
bool is_transient(penna_status status);
bool is_out_of_time(struct searcher *searcher);

#endif
