/* A workload is the weighted list of operations in an application's time step. This reads and plans one. */
#ifndef AUTOTUNE_WORKLOAD_H
#define AUTOTUNE_WORKLOAD_H

#include "autotune/rules.h"
#include "decomp/plan/plan.h"

/** A process grid: its rows and columns, and PENNA_ROW_MAJOR or PENNA_COLUMN_MAJOR. */
struct grid_shape {
    int32_t ranks[2];
    int32_t rank_order;
};

/** How a plan is used. */
struct usage {
    double weight;
    int arrays; /* one of PENNA_ARRAYS_* */
    bool in_place;
    backend_set backends;
    int recipe;       /* to start from */
    int tunable_bits; /* the recipe's bits that the search may flip */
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
    penna_poisson_options poisson; /* whose coordinates are still the caller's */
    int fields;                    /* in a product or a convolution, the sets */
    penna_pointwise pointwise;     /* whose source is still the caller's */
    penna_type wire;               /* from the options of its kind */
};

struct workload {
    penna_grid_options grid;
    int count;
    struct operation operations[PENNA_MAX_OPERATIONS];
    struct usage usages[PENNA_MAX_OPERATIONS];
};

/** Local. Adds to the @p signature all that the ranks must share. Planning makes the remaining checks. */
penna_status workload_read(const struct platform *platform, const penna_workload *given,
                           const struct rules *rules, struct workload *workload,
                           struct pgas_signature *signature);

/** A digest of what the signature leaves out, because it may differ between ranks. */
uint64_t workload_digest_padding(const struct workload *workload);

bool workload_has_transforms(const struct workload *workload);

/** An operation's plan on one grid, before it has a backend and a workspace. */
struct unbound_plan {
    const struct operation *operation; /* NULL for a plan of the caller's, whose planned bits stay */
    penna_layout *from;
    penna_layout *to;
    penna_plan *plan;
    penna_plan *others[3]; /* with other RECIPE_PLANNED bits; made on first use, since that is slow */
};

/** Collective. Makes each operation's plan. The caller destroys all that this and unbound_plan_for() make. */
penna_status workload_plan(penna_context *context, const struct workload *workload,
                           const struct grid_shape *shape, struct unbound_plan plans[]);

/** Collective. Gives the plan that can be bound with @p recipe. */
penna_status unbound_plan_for(struct unbound_plan *unbound, int recipe, penna_plan **plan);

/** Collective. The bits of a recipe that would change its @p bound plan on some rank. */
penna_status unbound_plan_effective_bits(const struct unbound_plan *unbound, const penna_plan *bound,
                                         int *effective_bits);

#endif
