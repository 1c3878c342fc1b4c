#include "autotune/search.h"

#include "autotune/refinement.h"

#include <math.h>
#include <string.h>

/* A backend that was this far behind on an operation is not tried on those like it, */
static const double hopeless_lag = 1.25;
/* which send up to so many times more or fewer bytes. */
static const double alike_sizes = 4;
/* An operation is taken to need at least this share of the time that the model expects of it. */
static const double optimism = 0.6;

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

/** Gives each operation the place of its smallest backend, so that no early choice crowds a later one out. */
static penna_status reserve_places(struct searcher *searcher)
{
    const struct problem *problem = searcher->problem;

    for (int operation = 0; operation < problem->operations; operation++) {
        int64_t least = INT64_MAX;

        for (int backend = MOST_BACKENDS - 1; backend >= 0 && least > 0; backend--) {
            struct footprint needs;

            if (is_allowed(searcher, operation, backend) &&
                searcher->laboratory->size(searcher->laboratory, operation, backend,
                                           problem->usages[operation].recipe, &needs) == PENNA_OK &&
                footprint_bytes(&needs, true) < least) {
                least = footprint_bytes(&needs, true);
                searcher->places[operation] = needs;
            }
        }
    }

    const int64_t needed = limit_needed(searcher, NULL);
    if (needed <= problem->heap_limit)
        return PENNA_OK;
    searcher->least_limit = min64(searcher->least_limit, needed);
    return refuse_for_limit(needed);
}

/** The most that a call of @p operation may take if this grid is to beat the leader; for -1,
 *  what is spare. */
static double allowance(const struct searcher *searcher, int operation)
{
    const struct problem *problem = searcher->problem;

    if (!searcher->leader || problem->rules->exhaustive)
        return INFINITY;

    double spare = searcher->best.seconds;
    for (int i = 0; i < problem->operations; i++) {
        const double hoped =
            optimism * searcher->leader_times[i] * searcher->prospect->costs[i] / searcher->leader->costs[i];

        if (i != operation)
            spare -= problem->usages[i].weight * (searcher->times[i] > 0 ? searcher->times[i] : hoped);
    }
    return operation < 0 ? spare : spare / problem->usages[operation].weight;
}

static struct lesson *find_lesson(struct searcher *searcher, const struct traits *traits)
{
    const double bytes = (double)traits->sent_bytes;

    for (struct lesson *lesson = searcher->lessons; lesson < searcher->lessons + searcher->lesson_count;
         lesson++) {
        const double known = (double)lesson->traits.sent_bytes;

        if (lesson->traits.family == traits->family && bytes <= known * alike_sizes &&
            known <= bytes * alike_sizes)
            return lesson;
    }
    return NULL;
}

/** Keeps each backend's best showing, since noise only ever slows a trial. */
static void learn(struct searcher *searcher, const struct traits *traits, const double fastest[],
                  double winner)
{
    struct lesson *lesson = find_lesson(searcher, traits);

    if (!lesson && searcher->lesson_count < MOST_LESSONS) {
        lesson = &searcher->lessons[searcher->lesson_count++];
        lesson->traits = *traits;
    }
    for (int backend = 0; lesson && backend < MOST_BACKENDS; backend++)
        if (fastest[backend] > 0 &&
            (lesson->lags[backend] == 0 || fastest[backend] / winner < lesson->lags[backend]))
            lesson->lags[backend] = fastest[backend] / winner;
}

/** Of those @p left, the backend that has done best on such operations, or else the first in the list. */
static int next_backend(backend_set left, const double lags[])
{
    int next = -1;

    for (int backend = 0; backend < MOST_BACKENDS; backend++) {
        const double lag = lags[backend] > 0 ? lags[backend] : hopeless_lag;

        if (left >> backend & 1 && (next < 0 || lag < (lags[next] > 0 ? lags[next] : hopeless_lag)))
            next = backend;
    }
    return next;
}

/** Whether to pass a backend over, once another has worked. Sets the reason. */
static bool is_needless(struct searcher *searcher, const struct traits *traits, double lag)
{
    const bool prunes = !searcher->problem->rules->exhaustive;

    if (prunes && traits->sent_bytes == 0)
        pgas_describe("no cell leaves its rank, so the backends do the same");
    else if (prunes && lag > hopeless_lag)
        pgas_describe("it took %.0f%% longer than another on a like operation", 100 * (lag - 1));
    else if (is_late(searcher))
        pgas_describe("time ran out");
    else
        return false;
    return true;
}

/** Gives an operation its backend and recipe. False if none works. */
static bool settle_operation(struct searcher *searcher, int operation)
{
    const struct traits *traits = &searcher->traits[operation];
    const struct lesson *known = find_lesson(searcher, traits);
    const struct lesson lesson = known ? *known : (struct lesson){0};
    const bool exhaustive = searcher->problem->rules->exhaustive;
    const double most = allowance(searcher, operation);
    struct candidate winner = {.median = INFINITY};
    double fastest[MOST_BACKENDS] = {0};
    int first_unlucky = MOST_BACKENDS;

    for (backend_set left = searcher->problem->usages[operation].backends;
         left && searcher->fatal.status == PENNA_OK;) {
        struct candidate candidate = candidate_of(searcher, operation, next_backend(left, lesson.lags));
        const double bar = exhaustive ? (double)INFINITY : fmin(most, winner.median);

        left &= ~(1U << candidate.backend);
        if (winner.trials > 0 && is_needless(searcher, traits, lesson.lags[candidate.backend])) {
            report_candidate(searcher, &candidate, PENNA_CANDIDATE_SKIPPED);
        } else if (try_candidate(searcher, &candidate, bar)) {
            double *holders = &fastest[winner.backend];

            fastest[candidate.backend] = candidate.fastest;
            if (exhaustive)
                refine_recipe(searcher, &candidate, most);
            *holders = fmin(*holders, challenge(searcher, &candidate, &winner, most));
        } else if (candidate.unlucky) {
            first_unlucky = (int)min64(first_unlucky, candidate.backend);
        }
    }
    searcher->provisional |=
        first_unlucky < (winner.trials > 0 ? winner.backend : MOST_BACKENDS * !searcher->leader);
    if (winner.trials == 0)
        return false;
    learn(searcher, traits, fastest, winner.median);
    if (!exhaustive)
        refine_recipe(searcher, &winner, most);
    searcher->places[operation] = winner.needs;
    searcher->times[operation] = winner.median;
    searcher->backends[operation] = winner.backend;
    searcher->recipes[operation] = winner.recipe;
    return true;
}

/** Whether the grid in hand is no longer worth going on with. Sets the reason. */
static bool is_beaten(struct searcher *searcher)
{
    const int32_t *ranks = searcher->best.division.ranks;

    if (allowance(searcher, -1) < 0)
        pgas_describe("this grid cannot beat %d x %d", ranks[0], ranks[1]);
    else if (searcher->leader && is_late(searcher))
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
        const double cost = searcher->problem->usages[i].weight * searcher->prospect->costs[i];

        if (searcher->times[i] == 0 && cost > most) {
            most = cost;
            next = i;
        }
    }
    return next;
}

static void compare_with_leader(struct searcher *searcher)
{
    struct solution solution = {.division = searcher->prospect->division};
    struct footprint total = {0};

    for (int i = 0; i < searcher->problem->operations; i++) {
        solution.backends[i] = searcher->backends[i];
        solution.recipes[i] = searcher->recipes[i];
        solution.seconds += searcher->problem->usages[i].weight * searcher->times[i];
        footprint_add(&total, &searcher->places[i]);
    }
    solution.heap_bytes = footprint_bytes(&total, true);
    solution.workspace_bytes = footprint_bytes(&total, false);
    if (searcher->leader && searcher->best.seconds <= solution.seconds)
        return;
    searcher->leader = searcher->prospect;
    searcher->best = solution;
    memcpy(searcher->leader_times, searcher->times, sizeof searcher->times);
}

static void settle_operations(struct searcher *searcher)
{
    for (int operation = next_operation(searcher); operation >= 0; operation = next_operation(searcher)) {
        if (is_beaten(searcher)) {
            skip_the_rest(searcher, -1);
            return;
        }
        if (!settle_operation(searcher, operation)) {
            pgas_describe("operation %d cannot run on this grid", operation);
            skip_the_rest(searcher, operation);
            return;
        }
    }
    compare_with_leader(searcher);
}

static void try_grid(struct searcher *searcher, const struct prospect *prospect)
{
    struct laboratory *laboratory = searcher->laboratory;

    searcher->prospect = prospect;
    memset(searcher->places, 0, sizeof searcher->places);
    memset(searcher->times, 0, sizeof searcher->times);
    if (is_beaten(searcher)) {
        skip_the_rest(searcher, -1);
        return;
    }

    penna_status status = laboratory->enter(laboratory, &prospect->division, searcher->traits);
    note_failure(searcher, status);
    searcher->provisional |= may_pass(status) && !searcher->leader;
    if (status == PENNA_OK && searcher->problem->heap_limit > 0)
        status = reserve_places(searcher);
    if (status == PENNA_OK)
        settle_operations(searcher);
    else
        skip_the_rest(searcher, -1);
    laboratory->leave(laboratory);
}

/** Times a grid's earlier @p solution again, against the leader. */
static void give_rematch(struct searcher *searcher, const struct prospect *prospect,
                         const struct solution *solution)
{
    const struct problem *problem = searcher->problem;
    struct usage usages[PENNA_MAX_OPERATIONS] = {0};
    struct problem narrowed = *problem;

    for (int i = 0; i < problem->operations; i++) {
        usages[i] = problem->usages[i];
        usages[i].backends = 1U << solution->backends[i];
        usages[i].recipe = solution->recipes[i];
        usages[i].open_bits = 0;
    }
    narrowed.usages = usages;
    searcher->problem = &narrowed;
    searcher->rematch = true;
    try_grid(searcher, prospect);
    searcher->rematch = false;
    searcher->problem = problem;
}

penna_status search(const struct problem *problem, struct laboratory *laboratory, struct solution *solution)
{
    struct searcher searcher = {.problem = problem, .laboratory = laboratory, .least_limit = INT64_MAX};

    for (int i = 0; i < problem->prospect_count && searcher.fatal.status == PENNA_OK; i++) {
        const struct prospect *leader = searcher.leader;
        const struct solution best = searcher.best;

        try_grid(&searcher, &problem->prospects[i]);
        if (leader && searcher.leader != leader && deserves_rematch(&searcher))
            give_rematch(&searcher, leader, &best);
    }
    *solution = searcher.best;
    solution->provisional = searcher.provisional;
    if (searcher.fatal.status != PENNA_OK || searcher.leader)
        return pgas_error_take(&searcher.fatal);

    const penna_status status = searcher.least_limit < INT64_MAX ? refuse_for_limit(searcher.least_limit)
                                                                 : pgas_error_take(&searcher.failure);
    return PGAS_FAIL(status, "no candidate can run: %s", pgas_message());
}
