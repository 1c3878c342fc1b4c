#include "autotune/refinement.h"

#include <math.h>

/* A recipe is hoped to be up to this many times faster, or as many as one has been on another grid. */
static const double hoped_gain = 1.25;

/** Whether recipes are not worth a try, for an operation that takes @p seconds. Sets the reason. */
static bool is_futile(struct searcher *searcher, int operation, double seconds, double most)
{
    const int32_t *ranks = searcher->best.division.ranks;

    if (seconds / fmax(hoped_gain, searcher->gains[operation]) > most)
        pgas_describe("this grid cannot beat %d x %d", ranks[0], ranks[1]);
    else if (is_late(searcher))
        pgas_describe("time ran out");
    else
        return false;
    return true;
}

void refine_recipe(struct searcher *searcher, struct candidate *winner, double most)
{
    const struct problem *problem = searcher->problem;
    const int operation = winner->operation;
    const int first = winner->recipe;
    double before = winner->median;
    int left = problem->usages[operation].open_bits;

    while (left & winner->live && searcher->fatal.status == PENNA_OK) {
        const int bit = left & winner->live & -(left & winner->live);
        const double bar = problem->rules->exhaustive ? (double)INFINITY : fmin(most, winner->median);
        struct candidate candidate = {
            .operation = operation, .backend = winner->backend, .recipe = winner->recipe ^ bit};

        left &= ~bit;
        if (is_futile(searcher, operation, winner->fastest, most))
            report_candidate(searcher, &candidate, PENNA_CANDIDATE_SKIPPED);
        else if (try_candidate(searcher, &candidate, bar))
            challenge(searcher, &candidate, winner, most);
        if (winner->recipe == first) /* it may have been timed again */
            before = winner->median;
    }
    searcher->gains[operation] = fmax(searcher->gains[operation], before / winner->median);
}
