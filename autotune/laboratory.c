#include "autotune/laboratory.h"

#include "autotune/answer.h"
#include "decomp/plan/binding.h"

struct bench {
    struct laboratory laboratory;
    penna_context *context;
    const struct problem *problem;
    const struct workload *workload;
    double began;

    /* The grid in hand. */
    int64_t serials; /* that the context had given out before it */
    struct unbound_plan plans[PENNA_MAX_OPERATIONS];
    int64_t array_bytes[PENNA_MAX_OPERATIONS][2];

    struct trial trial;
    penna_plan *bound;
};

static struct bench *bench_of(struct laboratory *laboratory)
{
    return (struct bench *)laboratory;
}

static penna_status describe(struct bench *bench, int operation, struct traits *traits)
{
    const penna_plan *plan = bench->plans[operation].plan;
    const struct usage *usage = &bench->problem->usages[operation];
    enum { INPUT, OUTPUT, SENT, FAR };
    const struct step_totals totals = plan_totals(plan, FORWARD);
    int64_t most[] = {plan->array_bytes[0], plan->array_bytes[1], totals.sent_bytes, totals.far_peers > 0};
    const penna_status status =
        pgas_agree_on_largest(&bench->context->platform.group, PENNA_OK, most, PGAS_COUNT(most));
    bench->array_bytes[operation][0] = most[INPUT];
    bench->array_bytes[operation][1] = most[OUTPUT];
    *traits = (struct traits){
        .family = plan->kind->operation << 4 | usage->arrays << 2 | usage->in_place << 1 | (int)most[FAR],
        .sent_bytes = most[SENT] * plan->fields,
        .array_bytes =
            usage->arrays == PENNA_ARRAYS_HEAP ? trial_array_bytes(plan, usage->in_place, most) : 0,
    };
    return status;
}

static penna_status enter(struct laboratory *laboratory, const struct division *division,
                          struct traits traits[])
{
    struct bench *bench = bench_of(laboratory);

    bench->serials = bench->context->serials;
    penna_status status =
        bench->workload ? workload_plan(bench->context, bench->workload, division, bench->plans) : PENNA_OK;
    for (int i = 0; i < bench->problem->operations && status == PENNA_OK; i++)
        status = describe(bench, i, &traits[i]);
    return status;
}

static struct binding trial_binding(int backend, int recipe)
{
    return (struct binding){.backend = backends[backend]->name, .recipe = recipe, .trial = true};
}

static penna_status size(struct laboratory *laboratory, int operation, int backend, int recipe,
                         struct footprint *needs)
{
    struct bench *bench = bench_of(laboratory);
    penna_plan *plan = NULL;
    penna_status status = context_quiesce(bench->context); /* if it has failed, the plan may be bound */

    if (status == PENNA_OK)
        status = unbound_plan_for(&bench->plans[operation], recipe, &plan);
    return status == PENNA_OK ? plan_size(plan, trial_binding(backend, recipe), needs) : status;
}

static penna_status prepare(struct laboratory *laboratory, int operation, int backend, int recipe, int *live)
{
    struct bench *bench = bench_of(laboratory);
    penna_plan *plan = NULL;
    penna_status status = unbound_plan_for(&bench->plans[operation], recipe, &plan);

    if (status != PENNA_OK)
        return status;
    status =
        trial_open(&bench->trial, plan, &bench->problem->usages[operation], bench->array_bytes[operation]);
    if (status == PENNA_OK)
        status = plan_bind(plan, trial_binding(backend, recipe));
    bench->bound = status == PENNA_OK ? plan : NULL;
    if (status == PENNA_OK)
        status = unbound_plan_live_bits(&bench->plans[operation], plan, live);
    return status == PENNA_OK ? answer_check(&bench->trial, (uint64_t)++bench->context->serials) : status;
}

static penna_status time_trial(struct laboratory *laboratory, double *seconds)
{
    return trial_time(&bench_of(laboratory)->trial, seconds);
}

/** The workspace goes before the next candidate takes one, so their memory is never held together. */
static void finish(struct laboratory *laboratory)
{
    struct bench *bench = bench_of(laboratory);

    if (bench->bound && context_quiesce(bench->context) == PENNA_OK) {
        plan_unbind(bench->bound);
        workspaces_fit(&bench->context->workspaces);
    }
    bench->bound = NULL;
}

static void leave(struct laboratory *laboratory)
{
    objects_destroy_since(bench_of(laboratory)->context, bench_of(laboratory)->serials);
}

static double elapsed(struct laboratory *laboratory)
{
    struct bench *bench = bench_of(laboratory);
    int64_t microseconds = (int64_t)((MPI_Wtime() - bench->began) * 1e6);

    pgas_agree_on_largest(&bench->context->platform.group, PENNA_OK, &microseconds, 1);
    return (double)microseconds / 1e6;
}

penna_status laboratory_search(penna_context *context, const struct problem *problem,
                               const struct workload *workload, penna_plan *plan, struct solution *solution)
{
    const struct pgas_error unreported[] = {context->refused, context->failed};
    struct pgas_error error = {0};
    struct bench bench = {
        .laboratory = {.enter = enter,
                       .size = size,
                       .prepare = prepare,
                       .time = time_trial,
                       .finish = finish,
                       .leave = leave,
                       .elapsed = elapsed,
                       .drifts = context->platform.team.space == &pgas_space_host},
        .context = context,
        .problem = problem,
        .workload = workload,
        .began = MPI_Wtime(),
        .plans = {{.plan = plan}},
        .trial = {.context = context},
    };

    pgas_error_keep(&error, search(problem, &bench.laboratory, solution));
    trial_close(&bench.trial);
    context->refused = unreported[0];
    context->failed = unreported[1];
    return pgas_agree(&context->platform.group, PENNA_OK) == PENNA_OK
               ? pgas_error_take(&error)
               : pgas_group_health(&context->platform.group);
}
