/* A solver's workload: reading it, and making its plans on a process grid. */
#ifndef AUTOTUNE_WORKLOAD_H
#define AUTOTUNE_WORKLOAD_H

#include "autotune/rules.h"
#include "decomp/plan/plan.h"

/** A process grid. */
struct division {
    int32_t ranks[2];
    int32_t rank_order;
};

/** How a plan is used. */
struct usage {
    double weight;
    int arrays; /* one of PENNA_ARRAYS_* */
    bool in_place;
    backend_set backends;
    int recipe;    /* to start from */
    int open_bits; /* of that, which the search may flip */
};

/** A penna_operation, with its options copied. */
struct operation {
    int kind;
    penna_type type;
    int pencils[2];
    penna_layout_options layouts[2];
    bool has_output; /* a layout of its own */
    penna_plan_options transpose;
    penna_halo_options halo;
    penna_fft_options fft;
    int fields;
};

struct workload {
    penna_grid_options grid;
    int count;
    struct operation operations[PENNA_MAX_OPERATIONS];
    struct usage usages[PENNA_MAX_OPERATIONS];
};

/** Local. Adds to the @p facts all that the ranks must share. What only planning can find amiss is left to
 * it. */
penna_status workload_read(const struct platform *platform, const penna_workload *given,
                           const struct rules *rules, struct workload *workload, struct pgas_facts *facts);

/** A digest of what the facts leave out, because it may differ between ranks. */
uint64_t workload_digest_padding(const struct workload *workload);

/** An operation on one grid, with no backend. */
struct unbound_plan {
    const struct operation *operation; /* NULL for a plan of the caller's, whose order of axes stays */
    penna_layout *from;
    penna_layout *to;
    penna_plan *plan;
    penna_plan *reordered; /* the same with RECIPE_OTHER_ORDER flipped. It is slow to make, so it waits until
                              wanted */
};

/** Collective. Makes each operation's plan. The caller destroys all objects that this and the next have made.
 */
penna_status workload_plan(penna_context *context, const struct workload *workload,
                           const struct division *division, struct unbound_plan plans[]);

/** Collective. Gives the plan that can be bound with @p recipe. */
penna_status unbound_plan_for(struct unbound_plan *unbound, int recipe, penna_plan **plan);

/** Collective. The bits of a recipe that would change its @p bound plan on some rank. */
penna_status unbound_plan_live_bits(const struct unbound_plan *unbound, const penna_plan *bound, int *live);

#endif
