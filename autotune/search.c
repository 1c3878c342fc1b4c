#include "autotune/search.h"

#include "autotune/recipe_search.h"

#include <math.h>
#include <string.h>

/* A backend that was this many times slower on an operation is not tried on those of its family, */
static const double prune_slowdown = 1.25;
/* which send up to so many times more or fewer bytes. */
static const double alike_sizes = 4;
/* An operation is assumed to need at least this fraction of the time that the model expects of it. */
static const double least_fraction = 0.6;

static bool is_allowed(const struct searcher *searcher, int operation, int backend)
{
    return searcher->problem->usages[operation].backends >> backend & 1;
}

static struct candidate candidate_of(const struct searcher *searcher, int operation, int backend)
{
    return (struct candidate){
        .operation = operation, .backend = backend, .recipe = searcher->problem->usages[operation].recipe};
}

/** Reports all the candidates of the operations that have no backend yet, but for one that was @p tried. */
static void skip_the_rest(const struct searcher *searcher, int tried)
{
    struct pgas_error reason = {0};

    for (int operation = 0; operation < searcher->problem->operations; operation++) {
        for (int backend = 0; backends[backend] && operation != tried && searcher->times[operation] == 0;
             backend++) {
            const struct candidate candidate = candidate_of(searcher, operation, backend);

            pgas_error_keep(&reason, PENNA_UNSUPPORTED); /* the callback may change the message */
            if (is_allowed(searcher, operation, backend))
                report_candidate(searcher, &candidate, PENNA_CANDIDATE_SKIPPED);
            pgas_error_take(&reason);
        }
    }
}

/** Reserves each operation's smallest footprint, so that no early choice leaves a later one without heap. */
static penna_status reserve_footprints(struct searcher *searcher)
{
    const struct problem *problem = searcher->problem;

    for (int operation = 0; operation < problem->operations; operation++) {
        int64_t least = INT64_MAX;

        for (int backend = MOST_BACKENDS - 1; backend >= 0 && least > 0; backend--) {
            struct footprint needs;

            if (is_allowed(searcher, operation, backend) &&
                searcher->evaluator->size(searcher->evaluator, operation, backend,
                                          problem->usages[operation].recipe, &needs) == PENNA_OK &&
                footprint_bytes(&needs, true) < least) {
                least = footprint_bytes(&needs, true);
                searcher->footprints[operation] = needs;
            }
        }
    }

    const int64_t needed = limit_needed(searcher, NULL);
    if (needed <= problem->heap_limit)
        return PENNA_OK;
    searcher->least_limit = min64(searcher->least_limit, needed);
    return refuse_for_limit(needed);
}

/** The longest that a call of @p operation may take if this grid is to be the best; for -1, the time left. */
static double time_budget(const struct searcher *searcher, int operation)
{
    const struct problem *problem = searcher->problem;

    if (!searcher->best_grid || problem->rules->exhaustive)
        return INFINITY;

    double spare = searcher->best.seconds;
    for (int i = 0; i < problem->operations; i++) {
        const double expected = least_fraction * searcher->best_times[i] * searcher->grid->costs[i] /
                                searcher->best_grid->costs[i];

        if (i != operation)
            spare -= problem->usages[i].weight * (searcher->times[i] > 0 ? searcher->times[i] : expected);
    }
    return operation < 0 ? spare : spare / problem->usages[operation].weight;
}

static struct history *find_history(struct searcher *searcher, const struct traits *traits)
{
    const double bytes = (double)traits->sent_bytes;

    for (struct history *history = searcher->histories;
         history < searcher->histories + searcher->history_count; history++) {
        const double known = (double)history->traits.sent_bytes;

        if (history->traits.family == traits->family && bytes <= known * alike_sizes &&
            known <= bytes * alike_sizes)
            return history;
    }
    return NULL;
}

/** Keeps each backend's smallest slowdown, since noise only ever slows a trial. */
static void record_history(struct searcher *searcher, const struct traits *traits, const double fastest[],
                           double winner)
{
    struct history *history = find_history(searcher, traits);

    if (!history && searcher->history_count < MOST_HISTORIES) {
        history = &searcher->histories[searcher->history_count++];
        history->traits = *traits;
    }
    for (int backend = 0; history && backend < MOST_BACKENDS; backend++)
        if (fastest[backend] > 0 &&
            (history->slowdowns[backend] == 0 || fastest[backend] / winner < history->slowdowns[backend]))
            history->slowdowns[backend] = fastest[backend] / winner;
}

/** Of those @p left, the backend that has done best on such operations, or else the first in the list. */
static int next_backend(backend_set left, const double slowdowns[])
{
    int next = -1;

    for (int backend = 0; backend < MOST_BACKENDS; backend++) {
        const double slowdown = slowdowns[backend] > 0 ? slowdowns[backend] : prune_slowdown;

        if (left >> backend & 1 &&
            (next < 0 || slowdown < (slowdowns[next] > 0 ? slowdowns[next] : prune_slowdown)))
            next = backend;
    }
    return next;
}

/** Whether to skip a backend, once another has worked. Sets the reason. */
static bool should_skip_backend(struct searcher *searcher, const struct traits *traits, double slowdown)
{
    const bool prunes = !searcher->problem->rules->exhaustive;

    if (prunes && traits->sent_bytes == 0)
        pgas_describe("no cell leaves its rank, so the backends do the same");
    else if (prunes && slowdown > prune_slowdown)
        pgas_describe("it took %.0f%% longer than another on a like operation", 100 * (slowdown - 1));
    else if (is_out_of_time(searcher))
        pgas_describe("time ran out");
    else
        return false;
    return true;
}

/** Gives an operation its backend and recipe. False if none works. */
static bool tune_operation(struct searcher *searcher, int operation)
{
    const struct traits *traits = &searcher->traits[operation];
    const struct history *known = find_history(searcher, traits);
    const struct history history = known ? *known : (struct history){0};
    const bool exhaustive = searcher->problem->rules->exhaustive;
    const double most = time_budget(searcher, operation);
    struct candidate winner = {.median = INFINITY};
    double fastest[MOST_BACKENDS] = {0};
    int first_transient = MOST_BACKENDS;

    for (backend_set left = searcher->problem->usages[operation].backends;
         left && searcher->fatal.status == PENNA_OK;) {
        struct candidate candidate = candidate_of(searcher, operation, next_backend(left, history.slowdowns));
        const double cutoff = exhaustive ? (double)INFINITY : fmin(most, winner.median);

        left &= ~(1U << candidate.backend);
        if (winner.trials > 0 &&
            should_skip_backend(searcher, traits, history.slowdowns[candidate.backend])) {
            report_candidate(searcher, &candidate, PENNA_CANDIDATE_SKIPPED);
        } else if (try_candidate(searcher, &candidate, cutoff)) {
            double *winners_fastest = &fastest[winner.backend];

            fastest[candidate.backend] = candidate.fastest;
            if (exhaustive)
                tune_recipe(searcher, &candidate, most);
            *winners_fastest = fmin(*winners_fastest, keep_faster(searcher, &candidate, &winner, most));
        } else if (candidate.transient) {
            first_transient = (int)min64(first_transient, candidate.backend);
        }
    }
    searcher->provisional |=
        first_transient < (winner.trials > 0 ? winner.backend : MOST_BACKENDS * !searcher->best_grid);
    if (winner.trials == 0)
        return false;
    record_history(searcher, traits, fastest, winner.median);
    if (!exhaustive)
        tune_recipe(searcher, &winner, most);
    searcher->footprints[operation] = winner.needs;
    searcher->times[operation] = winner.median;
    searcher->backends[operation] = winner.backend;
    searcher->recipes[operation] = winner.recipe;
    return true;
}

/** Whether to abandon the current grid. Sets the reason. */
static bool should_skip_grid(struct searcher *searcher)
{
    const int32_t *ranks = searcher->best.shape.ranks;

    if (time_budget(searcher, -1) < 0)
        pgas_describe("this grid cannot beat %d x %d", ranks[0], ranks[1]);
    else if (searcher->best_grid && is_out_of_time(searcher))
        pgas_describe("time ran out");
    else
        return false;
    return true;
}

/** The costliest of those without a backend, since it tells soonest whether the grid can win; or -1. */
static int next_operation(const struct searcher *searcher)
{
    double most = -1;
    int next = -1;

    for (int i = 0; i < searcher->problem->operations; i++) {
        const double cost = searcher->problem->usages[i].weight * searcher->grid->costs[i];

        if (searcher->times[i] == 0 && cost > most) {
            most = cost;
            next = i;
        }
    }
    return next;
}

static void keep_if_best(struct searcher *searcher)
{
    struct solution solution = {.shape = searcher->grid->shape};
    struct footprint total = {0};

    for (int i = 0; i < searcher->problem->operations; i++) {
        solution.backends[i] = searcher->backends[i];
        solution.recipes[i] = searcher->recipes[i];
        solution.times[i] = searcher->times[i];
        solution.seconds += searcher->problem->usages[i].weight * searcher->times[i];
        footprint_add(&total, &searcher->footprints[i]);
    }
    solution.heap_bytes = footprint_bytes(&total, true);
    solution.workspace_bytes = footprint_bytes(&total, false);
    if (searcher->best_grid && searcher->best.seconds <= solution.seconds)
        return;
    searcher->best_grid = searcher->grid;
    searcher->best = solution;
    memcpy(searcher->best_times, searcher->times, sizeof searcher->times);
}

static void tune_operations(struct searcher *searcher)
{
    for (int operation = next_operation(searcher); operation >= 0; operation = next_operation(searcher)) {
        if (should_skip_grid(searcher)) {
            skip_the_rest(searcher, -1);
            return;
        }
        if (!tune_operation(searcher, operation)) {
            pgas_describe("operation %d cannot run on this grid", operation);
            skip_the_rest(searcher, operation);
            return;
        }
    }
    keep_if_best(searcher);
}

static void try_grid(struct searcher *searcher, const struct grid_cost *grid)
{
    struct evaluator *evaluator = searcher->evaluator;

    searcher->grid = grid;
    memset(searcher->footprints, 0, sizeof searcher->footprints);
    memset(searcher->times, 0, sizeof searcher->times);
    if (should_skip_grid(searcher)) {
        skip_the_rest(searcher, -1);
        return;
    }

    penna_status status = evaluator->begin_grid(evaluator, &grid->shape, searcher->traits);
    note_failure(searcher, status);
    searcher->provisional |= is_transient(status) && !searcher->best_grid;
    if (status == PENNA_OK && searcher->problem->heap_limit > 0)
        status = reserve_footprints(searcher);
    if (status == PENNA_OK)
        tune_operations(searcher);
    else
        skip_the_rest(searcher, -1);
    evaluator->end_grid(evaluator);
}

/** Times a grid's earlier @p solution again, against the best grid. */
static void retime_grid(struct searcher *searcher, const struct grid_cost *grid,
                        const struct solution *solution)
{
    const struct problem *problem = searcher->problem;
    struct usage usages[PENNA_MAX_OPERATIONS] = {0};
    struct problem narrowed = *problem;

    for (int i = 0; i < problem->operations; i++) {
        usages[i] = problem->usages[i];
        usages[i].backends = 1U << solution->backends[i];
        usages[i].recipe = solution->recipes[i];
        usages[i].tunable_bits = 0;
    }
    narrowed.usages = usages;
    searcher->problem = &narrowed;
    searcher->retiming = true;
    try_grid(searcher, grid);
    searcher->retiming = false;
    searcher->problem = problem;
}

penna_status search(const struct problem *problem, struct evaluator *evaluator, struct solution *solution)
{
    struct searcher searcher = {.problem = problem, .evaluator = evaluator, .least_limit = INT64_MAX};

    for (int i = 0; i < problem->grid_count && searcher.fatal.status == PENNA_OK; i++) {
        const struct grid_cost *best_grid = searcher.best_grid;
        const struct solution best = searcher.best;

        try_grid(&searcher, &problem->grids[i]);
        if (best_grid && searcher.best_grid != best_grid && should_retime(&searcher))
            retime_grid(&searcher, best_grid, &best);
    }
    *solution = searcher.best;
    solution->provisional = searcher.provisional;
    if (searcher.fatal.status != PENNA_OK || searcher.best_grid)
        return pgas_error_take(&searcher.fatal);

    const penna_status status = searcher.least_limit < INT64_MAX ? refuse_for_limit(searcher.least_limit)
                                                                 : pgas_error_take(&searcher.failure);
    return PGAS_FAIL(status, "no candidate can run: %s", pgas_message());
}
