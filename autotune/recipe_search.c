#include "autotune/recipe_search.h"

#include <math.h>

/* A recipe is assumed to give at most this speedup, or the largest seen on another grid. */
static const double assumed_speedup = 1.25;

/** Whether recipes are not worth a try, for an operation that takes @p seconds. Sets the reason. */
static bool should_skip_recipes(struct searcher *searcher, int operation, double seconds, double most)
{
    const int32_t *ranks = searcher->best.shape.ranks;

    if (seconds / fmax(assumed_speedup, searcher->speedups[operation]) > most)
        pgas_describe("this grid cannot beat %d x %d", ranks[0], ranks[1]);
    else if (is_out_of_time(searcher))
        pgas_describe("time ran out");
    else
        return false;
    return true;
}

/** RECIPE_LIBRARY goes first, since it changes what the other @p bits do, and which of them do anything. */
static int next_bit(int bits)
{
    return bits & RECIPE_LIBRARY ? RECIPE_LIBRARY : bits & -bits;
}

void tune_recipe(struct searcher *searcher, struct candidate *winner, double most)
{
    const struct problem *problem = searcher->problem;
    const int operation = winner->operation;
    const int first = winner->recipe;
    double before = winner->median;
    int left = problem->usages[operation].tunable_bits;

    while (left & winner->effective_bits && searcher->fatal.status == PENNA_OK) {
        const int bit = next_bit(left & winner->effective_bits);
        const double cutoff = problem->rules->exhaustive ? (double)INFINITY : fmin(most, winner->median);
        struct candidate candidate = {
            .operation = operation, .backend = winner->backend, .recipe = winner->recipe ^ bit};

        left &= ~bit;
        if (should_skip_recipes(searcher, operation, winner->fastest, most))
            report_candidate(searcher, &candidate, PENNA_CANDIDATE_SKIPPED);
        else if (try_candidate(searcher, &candidate, cutoff))
            keep_faster(searcher, &candidate, winner, most);
        if (winner->recipe == first) /* it may have been timed again */
            before = winner->median;
    }
    searcher->speedups[operation] = fmax(searcher->speedups[operation], before / winner->median);
}
