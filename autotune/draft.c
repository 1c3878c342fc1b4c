#include "autotune/draft.h"

#include "decomp/fft/recipes.h"

int plan_recipe(const penna_plan *plan)
{
    return plan->kind == &fft_kind ? ((const struct fft_plan *)plan)->recipe : 0;
}

void plan_set_recipe(penna_plan *plan, int recipe)
{
    if (plan->kind == &fft_kind)
        ((struct fft_plan *)plan)->recipe = recipe;
}

penna_status draft_follow(struct draft *draft, int recipe, penna_plan **plan)
{
    const bool turns = (recipe ^ plan_recipe(draft->plan)) & RECIPE_LAYOUTS;
    penna_fft_options options = draft->options;
    penna_status status = PENNA_OK;

    options.recipe = recipe;
    if (turns && !draft->turned)
        status = penna_plan_fft(draft->input, draft->plan->type, &options, &draft->turned);
    *plan = turns ? draft->turned : draft->plan;
    if (status == PENNA_OK)
        plan_set_recipe(*plan, recipe);
    return status;
}

/** Collective. Sets the bits that any rank has. */
static penna_status unite(struct pgas_group *group, penna_status status, int *bits)
{
    int64_t flags[1 + MOST_EXCHANGES];

    _Static_assert(1 << PGAS_COUNT(flags) == RECIPES, "a flag for each bit");
    for (int i = 0; i < PGAS_COUNT(flags); i++)
        flags[i] = *bits >> i & 1;
    status = pgas_agree_on_largest(group, status, flags, PGAS_COUNT(flags));
    for (int i = 0; i < PGAS_COUNT(flags); i++)
        *bits |= (int)flags[i] << i;
    return status;
}

penna_status draft_live_bits(const struct draft *draft, const penna_plan *bound, int *live)
{
    *live = 0;
    if (bound->kind != &fft_kind)
        return PENNA_OK;

    const penna_status status =
        draft->input ? fft_live_layout_bits(draft->input, bound->type, &draft->options, live) : PENNA_OK;
    *live |= fft_live_fusion_bits((const struct fft_plan *)bound);
    return unite(&bound->object.context->platform.group, status, live);
}
