/* An operation's unbound plan on one grid, in whatever recipe is wanted. Only an FFT has any but 0. */
#ifndef AUTOTUNE_DRAFT_H
#define AUTOTUNE_DRAFT_H

#include "decomp/plan/plan.h"

struct draft {
    penna_plan *plan;
    penna_plan
        *turned; /* with other layouts. It is slow to make, so it is made when first wanted, and kept */

    /* What an FFT was planned from. With no input, its layouts stay as they are. */
    const penna_layout *input;
    penna_fft_options options;
};

int plan_recipe(const penna_plan *plan);

/** Local. The plan is unbound, and already has the layouts of that @p recipe. */
void plan_set_recipe(penna_plan *plan, int recipe);

/** Collective. Gives the unbound plan that follows @p recipe. The caller destroys any that this makes. */
penna_status draft_follow(struct draft *draft, int recipe, penna_plan **plan);

/** Collective. The bits that would change the draft's @p bound plan on some rank. */
penna_status draft_live_bits(const struct draft *draft, const penna_plan *bound, int *live);

#endif
