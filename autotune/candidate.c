#include "autotune/candidate.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>

/* So many trials that agree so well are enough. */
enum { STEADY_TRIALS = 3 };
static const double steady_spread = 0.02;

/* A candidate is dropped once even its fastest trial is this far behind, after 1, 2, 3 and more trials. */
static const double slack[] = {3, 1.25, 1.1, 1.1, 1.03};
/* A candidate must be this much faster to displace another: each backend that is in use has its buffers, and
 * noise alone should not overturn the default recipe. */
static const double margin = 1.02;

void report_candidate(const struct searcher *searcher, const struct candidate *candidate, int outcome)
{
    const struct rules *rules = searcher->problem->rules;
    const struct grid_shape *shape = &searcher->grid->shape;
    char reason[PGAS_MESSAGE_BYTES] = "";
    const penna_candidate info = {
        .size = sizeof info,
        .ranks = {shape->ranks[0], shape->ranks[1]},
        .rank_order = shape->rank_order,
        .operation = candidate->operation,
        .backend = backends[candidate->backend]->name,
        .reason = reason,
        .outcome = outcome,
        .trials = candidate->trials,
        .seconds = candidate->median,
        .spread = candidate->spread,
        .heap_bytes = footprint_bytes(&candidate->needs, true),
        .workspace_bytes = footprint_bytes(&candidate->needs, false),
        .recipe = candidate->recipe,
    };

    if (outcome != PENNA_CANDIDATE_TIMED)
        snprintf(reason, sizeof reason, "%s", pgas_message());
    if (rules->report && !searcher->retiming)
        rules->report(&info, rules->data);
}

void note_failure(struct searcher *searcher, penna_status status)
{
    pgas_error_keep(status == PENNA_TIMED_OUT ? &searcher->fatal : &searcher->failure, status);
}

bool is_transient(penna_status status)
{
    return status == PENNA_NO_MEMORY || status == PENNA_SYSTEM_ERROR;
}

bool is_out_of_time(struct searcher *searcher)
{
    const double budget = searcher->problem->rules->seconds;

    searcher->out_of_time =
        searcher->out_of_time || (budget > 0 && searcher->evaluator->elapsed(searcher->evaluator) > budget);
    return searcher->out_of_time;
}

int64_t limit_needed(const struct searcher *searcher, const struct candidate *candidate)
{
    struct footprint total = searcher->problem->held;
    int64_t arrays = 0;

    for (int i = 0; i < searcher->problem->operations; i++) {
        footprint_add(&total,
                      candidate && candidate->operation == i ? &candidate->needs : &searcher->footprints[i]);
        arrays = max64(arrays, searcher->traits[i].array_bytes);
    }
    return footprint_bytes(&total, true) + arrays;
}

penna_status refuse_for_limit(int64_t needed)
{
    return PGAS_FAIL(PENNA_NO_MEMORY,
                     "it does not fit the heap: PENNA_HEAP_LIMIT (or heap_limit) must be at least %lld",
                     (long long)needed);
}

static int compare_times(const void *a, const void *b)
{
    return (*(const double *)a > *(const double *)b) - (*(const double *)a < *(const double *)b);
}

/** Times a candidate until it has had enough trials, or cannot beat the @p cutoff, or time runs out. */
static penna_status run_trials(struct searcher *searcher, struct candidate *candidate, double cutoff)
{
    const struct rules *rules = searcher->problem->rules;
    double times[MOST_TRIALS];
    int count = 0;

    do {
        const penna_status status = searcher->evaluator->time(searcher->evaluator, &times[count++]);

        if (status != PENNA_OK)
            return status;
        qsort(times, (size_t)count, sizeof *times, compare_times);
        candidate->trials = count;
        candidate->fastest = times[0];
        candidate->median = (times[(count - 1) / 2] + times[count / 2]) / 2;
        candidate->spread = (times[count - 1 - count / 4] - times[count / 4]) / 2 / candidate->median;
        candidate->complete = count == rules->trials || (rules->stops_when_steady && count >= STEADY_TRIALS &&
                                                         candidate->spread <= steady_spread);
    } while (!candidate->complete && times[0] <= cutoff * slack[min64(count, PGAS_COUNT(slack)) - 1] &&
             !is_out_of_time(searcher));
    return PENNA_OK;
}

bool try_candidate(struct searcher *searcher, struct candidate *candidate, double cutoff)
{
    struct evaluator *evaluator = searcher->evaluator;
    const int64_t limit = searcher->problem->heap_limit;
    struct pgas_error error = {0};

    pgas_error_keep(&error, evaluator->size(evaluator, candidate->operation, candidate->backend,
                                            candidate->recipe, &candidate->needs));
    if (error.status == PENNA_OK && limit > 0 && limit_needed(searcher, candidate) > limit)
        pgas_error_keep(&error, refuse_for_limit(limit_needed(searcher, candidate)));
    if (error.status == PENNA_OK) {
        pgas_error_keep(&error, evaluator->prepare(evaluator, candidate->operation, candidate->backend,
                                                   candidate->recipe, &candidate->effective_bits));
        if (error.status == PENNA_OK)
            pgas_error_keep(&error, run_trials(searcher, candidate, cutoff));
        evaluator->finish(evaluator);
        candidate->transient = is_transient(error.status);
    }

    const penna_status status = pgas_error_take(&error);
    if (status != PENNA_OK) {
        note_failure(searcher, status);
        report_candidate(searcher, candidate,
                         status == PENNA_NO_MEMORY ? PENNA_CANDIDATE_SKIPPED : PENNA_CANDIDATE_FAILED);
    } else if (!candidate->complete) {
        pgas_describe("%s", searcher->out_of_time ? "time ran out" : "too slow to win");
        report_candidate(searcher, candidate, PENNA_CANDIDATE_DROPPED);
    } else {
        report_candidate(searcher, candidate, PENNA_CANDIDATE_TIMED);
    }
    return status == PENNA_OK;
}

static bool displaces(const struct searcher *searcher, const struct candidate *candidate,
                      const struct candidate *winner)
{
    return candidate->median * (searcher->problem->rules->exhaustive ? 1 : margin) < winner->median;
}

bool should_retime(struct searcher *searcher)
{
    return searcher->evaluator->drifts && !searcher->problem->rules->exhaustive &&
           searcher->fatal.status == PENNA_OK && !is_out_of_time(searcher);
}

double keep_faster(struct searcher *searcher, const struct candidate *candidate, struct candidate *winner,
                   double most)
{
    struct candidate again = {.operation = winner->operation,
                              .backend = winner->backend,
                              .recipe = winner->recipe,
                              .fastest = INFINITY};

    if (winner->trials > 0 && displaces(searcher, candidate, winner) && should_retime(searcher)) {
        searcher->retiming = true;
        if (try_candidate(searcher, &again, fmin(most, candidate->median)) && again.median < winner->median)
            *winner = again;
        searcher->retiming = false;
    }
    if (displaces(searcher, candidate, winner))
        *winner = *candidate;
    return again.fastest;
}
