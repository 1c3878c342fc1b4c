/* The search for a grid, backends and recipes. It knows no backend by name, and gets all sizes and times from
 * an evaluator. Those are the same on all ranks, and so is every decision here. */
#ifndef AUTOTUNE_SEARCH_H
#define AUTOTUNE_SEARCH_H

#include "autotune/model.h"
#include "decomp/context/workspace.h"

/** What the search uses to judge which operations on the current grid are alike. */
struct traits {
    int family;         /* the kind, the wire, the arrays' memory, in place, and whether peers are off node */
    int64_t sent_bytes; /* by a rank in a call, at most */
    int64_t array_bytes; /* that its arrays take from the heap */
};

/** Measures candidates: real plans (evaluator.c), or a test's mock. PENNA_TIMED_OUT ends the search. */
struct evaluator {
    /** Makes each operation's unbound plan on a grid. `end_grid` follows even a failure. */
    penna_status (*begin_grid)(struct evaluator *evaluator, const struct grid_shape *shape,
                               struct traits traits[]);
    /** Predicts a candidate's memory, without allocating it. */
    penna_status (*size)(struct evaluator *evaluator, int operation, int backend, int recipe,
                         struct footprint *needs);
    /** Binds a candidate's plan, and verifies its exchanges. `finish` follows even a failure.
     * @p effective_bits gets the bits of its recipe that would change the plan if they were flipped. */
    penna_status (*prepare)(struct evaluator *evaluator, int operation, int backend, int recipe,
                            int *effective_bits);
    /** One trial: the time of a call on the slowest rank. */
    penna_status (*time)(struct evaluator *evaluator, double *seconds);
    void (*finish)(struct evaluator *evaluator);
    void (*end_grid)(struct evaluator *evaluator);
    /** Seconds since the tuning began. */
    double (*elapsed)(struct evaluator *evaluator);
    /** The machine's speed varies over longer periods than a candidate's trials, as shared CPUs' does. */
    bool drifts;
};

struct problem {
    const struct rules *rules;
    const struct usage *usages;
    int operations;
    const struct grid_cost *grids;
    int grid_count;
    int64_t heap_limit;    /* 0 for none */
    struct footprint held; /* by the context already */
};

struct solution {
    struct grid_shape shape;
    int backends[PENNA_MAX_OPERATIONS]; /* rows of `backends` */
    int recipes[PENNA_MAX_OPERATIONS];
    double seconds;
    double times[PENNA_MAX_OPERATIONS]; /* of a call of each */
    int64_t heap_bytes;
    int64_t workspace_bytes;
    /* Not to be cached: a grid or backend expected to be faster had a transient failure, like a full GPU. */
    bool provisional;
};

penna_status search(const struct problem *problem, struct evaluator *evaluator, struct solution *solution);

#endif
