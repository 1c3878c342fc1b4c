/* penna_tune() and penna_plan_tune(): the cache first, and then the search. */
#include "autotune/cache.h"
#include "autotune/evaluator.h"
#include "autotune/fingerprint.h"
#include "decomp/plan/binding.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

/* Bytes that a rank copies in the time of an empty exchange. */
static const double host_call_bytes = 2e4;
static const double device_call_bytes = 1e7;

static const double lock_seconds = 2;

struct tuning {
    penna_context *context;
    struct pgas_signature request;
    struct rules rules;
    struct problem problem;
    char remark[128]; /* for the cache */

    bool uses_cache; /* only ever on rank 0 */
    char path[PATH_MAX];
    uint64_t key;

    struct solution solution;
    bool cached;
};

/** Whether a stored entry, which anyone may have edited, is an answer that the search could have given. */
static bool read_entry(const struct problem *problem, const struct entry *entry, struct solution *solution)
{
    bool fits = false;

    for (int i = 0; i < problem->grid_count; i++)
        fits |= memcmp(&problem->grids[i].shape, &entry->shape, sizeof entry->shape) == 0;
    fits &= entry->count == problem->operations;
    *solution = (struct solution){
        .shape = entry->shape,
        .seconds = (double)entry->nanoseconds / 1e9,
        .heap_bytes = entry->heap_bytes,
        .workspace_bytes = entry->workspace_bytes,
    };
    for (int i = 0; i < problem->operations && fits; i++) {
        const struct usage *usage = &problem->usages[i];

        solution->backends[i] = backend_called(usage->backends, entry->backends[i]);
        solution->recipes[i] = entry->recipes[i];
        fits = solution->backends[i] >= 0 && (entry->recipes[i] & ~usage->tunable_bits) == usage->recipe;
    }
    return fits;
}

static bool look_up(struct tuning *tuning)
{
    struct entry entry = {.key = tuning->key};

    tuning->uses_cache =
        !tuning->rules.exhaustive && cache_locate(tuning->rules.cache, "tuning", tuning->path);
    if (!tuning->uses_cache || !cache_find(tuning->path, &entry))
        return false;
    if (read_entry(&tuning->problem, &entry, &tuning->solution))
        return true;
    pgas_warn("the choice %016llx in the tuning cache %s does not suit its workload, which is tuned again",
              (unsigned long long)entry.key, tuning->path);
    return false;
}

/** Collective. Sets `cached` if rank 0 has a choice whose backends can still be loaded on every rank. */
static penna_status find_cached(struct tuning *tuning, uint64_t details)
{
    struct platform *platform = &tuning->context->platform;
    penna_status status = fingerprint(tuning->context, &tuning->request, details, &tuning->key);
    int64_t found = status == PENNA_OK && platform->group.rank == 0 && look_up(tuning);
    int64_t lost = 0;

    status = pgas_agree_on_largest(&platform->group, status, &found, 1);
    if (status != PENNA_OK || !found)
        return status;
    status =
        pgas_mpi_bcast(&platform->group, platform->group.comm, 0, &tuning->solution, sizeof tuning->solution);
    for (int i = 0; i < tuning->problem.operations && status == PENNA_OK; i++) {
        const struct backend *backend = backends[tuning->solution.backends[i]];

        lost |= backend->probe && backend->probe(platform) != PENNA_OK;
    }
    status = pgas_agree_on_largest(&platform->group, status, &lost, 1);
    tuning->cached = !lost;
    return status;
}

static void store_in_cache(const struct tuning *tuning)
{
    const double timeout =
        tuning->context->platform.settings.pgas.timeout; /* which the other ranks wait under */
    const struct solution *solution = &tuning->solution;
    struct entry entry = {
        .key = tuning->key,
        .shape = solution->shape,
        .count = tuning->problem.operations,
        .heap_bytes = solution->heap_bytes,
        .workspace_bytes = solution->workspace_bytes,
        .nanoseconds = solution->seconds < 9e9 ? (int64_t)(solution->seconds * 1e9) : INT64_MAX,
    };

    for (int i = 0; i < entry.count; i++)
        snprintf(entry.backends[i], sizeof entry.backends[i], "%s", backends[solution->backends[i]]->name);
    memcpy(entry.recipes, solution->recipes, sizeof entry.recipes);
    cache_store(tuning->path, &entry, tuning->remark,
                timeout > 0 ? fmin(lock_seconds, timeout / 4) : lock_seconds);
}

/** Collective. The ranks wait for the cache to be written, so that it holds the choice once any returns. */
static penna_status search_and_store(struct tuning *tuning, const struct workload *workload, penna_plan *plan)
{
    penna_context *context = tuning->context;

    tuning->cached = false;
    tuning->problem.heap_limit = context->platform.team.heap.limit;
    tuning->problem.held = workspaces_footprint(&context->workspaces);
    const penna_status status =
        evaluator_search(context, &tuning->problem, workload, plan, &tuning->solution);
    if (status != PENNA_OK)
        return status;
    if (tuning->uses_cache && !tuning->solution.provisional)
        store_in_cache(tuning);
    return pgas_agree(&context->platform.group, PENNA_OK);
}

static penna_status write_choice(const struct tuning *tuning, penna_choice *choice)
{
    const struct solution *solution = &tuning->solution;
    penna_choice known = {
        .ranks = {solution->shape.ranks[0], solution->shape.ranks[1]},
        .rank_order = solution->shape.rank_order,
        .cached = tuning->cached,
        .seconds = solution->seconds,
        .heap_bytes = solution->heap_bytes,
        .workspace_bytes = solution->workspace_bytes,
    };

    for (int i = 0; i < tuning->problem.operations; i++) {
        known.backends[i] = backends[solution->backends[i]]->name;
        known.recipes[i] = solution->recipes[i];
        known.operation_seconds[i] = solution->times[i];
    }
    return INFO_WRITE(penna_choice, choice, &known);
}

/** Local. The start of either call. The choice is cleared, which also finds a wrong one before any work. */
static penna_status begin(struct tuning *tuning, const char *call, const penna_tune_options *options,
                          penna_choice *choice)
{
    const penna_status status = write_choice(tuning, choice);

    tuning->problem.rules = &tuning->rules;
    pgas_signature_begin(&tuning->request, call);
    return status == PENNA_OK
               ? rules_read(&tuning->context->platform, options, &tuning->rules, &tuning->request)
               : status;
}

static void set_remark(struct tuning *tuning, const char *what, const int64_t dims[3])
{
    const struct pgas_team *team = &tuning->context->platform.team;

    snprintf(tuning->remark, sizeof tuning->remark, "%s of %lldx%lldx%lld, %d ranks, %s, Penna %s", what,
             (long long)dims[0], (long long)dims[1], (long long)dims[2], team->group->size, team->space->name,
             penna_version());
}

static penna_status list_grids(struct tuning *tuning, const struct workload *workload,
                               struct grid_cost **list)
{
    struct pgas_team *team = &tuning->context->platform.team;
    const struct machine_model machine = {team->group->size, tuning->context->nodes,
                                          team->space->asynchronous ? device_call_bytes : host_call_bytes};

    return pgas_agree(
        team->group, model_list_grids(&machine, workload, &tuning->rules, list, &tuning->problem.grid_count));
}

static penna_status tune_workload(struct tuning *tuning, const struct workload *workload)
{
    struct grid_cost *grids = NULL;
    penna_status status = list_grids(tuning, workload, &grids);

    tuning->problem.usages = workload->usages;
    tuning->problem.operations = workload->count;
    tuning->problem.grids = grids;
    set_remark(tuning, "a workload", workload->grid.dims);
    if (status == PENNA_OK)
        status = find_cached(tuning, fingerprint_workload(&tuning->context->platform, workload));
    if (status == PENNA_OK && !tuning->cached)
        status = search_and_store(tuning, workload, NULL);
    free(grids);
    return status;
}

penna_status penna_tune(penna_context *context, const penna_workload *workload,
                        const penna_tune_options *options, penna_choice *choice)
{
    struct tuning tuning = {.context = context};
    struct workload known;

    if (!context)
        return require(context, "context");

    penna_status status = begin(&tuning, __func__, options, choice);
    if (status == PENNA_OK)
        status = workload_read(&context->platform, workload, &tuning.rules, &known, &tuning.request);
    status = context_agree(context, status, &tuning.request);
    if (status == PENNA_OK)
        status = tune_workload(&tuning, &known);
    return status == PENNA_OK ? write_choice(&tuning, choice) : status;
}

static penna_status bind_as_solved(penna_plan *plan, const struct solution *solution)
{
    return plan_bind(plan, (struct binding){.backend = backends[solution->backends[0]]->name,
                                            .recipe = solution->recipes[0]});
}

/** Collective. Leaves the plan with the best backend and recipe, or else bound as it was. */
static penna_status tune_plan(struct tuning *tuning, penna_plan *plan)
{
    const struct binding before = plan->binding;
    struct pgas_error error = {0};

    plan_unbind(plan);
    penna_status status = workspaces_fit(&tuning->context->workspaces);
    if (status == PENNA_OK)
        status = find_cached(tuning, fingerprint_plan(plan));
    if (status == PENNA_OK && (!tuning->cached || bind_as_solved(plan, &tuning->solution) != PENNA_OK)) {
        status = search_and_store(tuning, NULL, plan);
        if (status == PENNA_OK)
            status = bind_as_solved(plan, &tuning->solution);
    }
    pgas_error_keep(&error, status);
    if (!plan->backend && before.backend)
        plan_bind(plan, before);
    return pgas_error_take(&error);
}

static struct usage usage_of(const penna_plan *plan, int arrays, const struct rules *rules)
{
    return (struct usage){
        .weight = 1,
        .arrays = arrays,
        .in_place = plan->in_place,
        .backends = rules->backends,
        .recipe = plan->binding.recipe & RECIPE_PLANNED,
        .tunable_bits = plan->kind->recipe_bits & ~RECIPE_PLANNED,
    };
}

penna_status penna_plan_tune(penna_plan *plan, int arrays, const penna_tune_options *options,
                             penna_choice *choice)
{
    const struct grid_cost only = {.costs = {1}};
    penna_choice unwanted = {.size = sizeof unwanted};
    struct pgas_signature signature;

    if (!plan)
        return require(plan, "plan");

    struct tuning tuning = {.context = plan->object.context};
    choice = choice ? choice : &unwanted;
    penna_status status = begin(&tuning, __func__, options, choice);
    status = require_range(status, "arrays", arrays, 0, PENNA_ARRAYS_PLAIN);
    if (status == PENNA_OK && plan->in_flight)
        status = PGAS_FAIL(PENNA_BUSY, "the plan has been started, and not finished");
    pgas_signature_add(&tuning.request, "arrays", "%d", arrays);
    signature = tuning.request; /* the plan's number is no part of the request, and differs from job to job */
    pgas_signature_add(&signature, "plan", "number %lld", (long long)plan->object.serial);
    status = context_agree(tuning.context, status, &signature);
    if (status == PENNA_OK)
        status = context_quiesce(tuning.context);
    if (status != PENNA_OK)
        return status;

    const struct usage usage = usage_of(plan, arrays, &tuning.rules);
    tuning.problem = (struct problem){
        .rules = &tuning.rules, .usages = &usage, .operations = 1, .grids = &only, .grid_count = 1};
    set_remark(&tuning, plan->kind->name, plan->dims);
    status = tune_plan(&tuning, plan);
    if (status == PENNA_OK)
        status = context_trim(tuning.context);
    if (status != PENNA_OK)
        return status;
    workspaces_warn_of_host_memory(&tuning.context->workspaces, &plan->claim);
    return write_choice(&tuning, choice);
}
