#include "decomp/fft/recipes.h"

#include "decomp/fft/fusion.h"

#include <string.h>

static bool orders_differ(const struct route *a, const struct route *b)
{
    bool differ = false;

    for (int i = 0; i < a->count; i++)
        differ |=
            memcmp(a->stages[i].sides->order, b->stages[i].sides->order, sizeof a->stages->sides->order) != 0;
    return differ;
}

penna_status fft_live_layout_bits(const penna_layout *input, penna_type type,
                                  const penna_fft_options *options, int *bits)
{
    struct fft_problem problem = {
        .input = &input->layout,
        .output = options->output ? &options->output->layout : NULL,
        .engine = fft_engine_find(input->object.context->platform.team.space),
    };
    struct route routes[2] = {0};
    penna_status status = fft_problem_read(type, options, input->layout.tiling.dims, &problem);

    for (int turned = 0; turned < 2 && status == PENNA_OK; turned++) {
        problem.turns_lines = turned;
        status = route_create(&problem, &routes[turned]);
    }
    *bits = status == PENNA_OK && orders_differ(&routes[0], &routes[1]) ? RECIPE_TURNS_LINES : 0;
    route_release(&routes[0]);
    route_release(&routes[1]);
    return status;
}

int fft_live_fusion_bits(const struct fft_plan *fft)
{
    int bits = 0;

    for (int job = 0; job < fft->plan.job_count; job++)
        bits |= is_fused(fft, job) ? RECIPE_PARTS << job : 0;
    return bits;
}
