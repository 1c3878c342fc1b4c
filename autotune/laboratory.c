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
    struct draft drafts[PENNA_MAX_OPERATIONS];
    int64_t array_bytes[PENNA_MAX_OPERATIONS][2];

    struct trial trial;
    penna_plan *bound;
};

static struct bench *bench_of(struct laboratory *laboratory)
{
    return (struct bench *)laboratory;
}

static bool has_far_peer(const penna_plan *plan)
{
    const struct pgas_node *node = &plan->object.context->platform.team.node;
    bool far = false;

    for (int i = 0; i < plan->exchanges_per_call; i++)
        for (int link = 0; link < plan->jobs[i]->exchange.traffic.count; link++)
            far |= pgas_node_slot(node, plan->jobs[i]->exchange.traffic.links[link].rank) < 0;
    return far;
}

static penna_status describe(struct bench *bench, int operation, struct traits *traits)
{
    const penna_plan *plan = bench->drafts[operation].plan;
    const struct usage *usage = &bench->problem->usages[operation];
    enum { INPUT, OUTPUT, SENT, FAR };
    int64_t most[] = {plan->array_bytes[0], plan->array_bytes[1], [FAR] = has_far_peer(plan)};
    int32_t peers = 0;

    plan_count_traffic(plan, &peers, &most[SENT]);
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
        bench->workload ? workload_plan(bench->context, bench->workload, division, bench->drafts) : PENNA_OK;
    for (int i = 0; i < bench->problem->operations && status == PENNA_OK; i++)
        status = describe(bench, i, &traits[i]);
    return status;
}

static penna_status size(struct laboratory *laboratory, int operation, int backend, int recipe,
                         struct footprint *needs)
{
    struct bench *bench = bench_of(laboratory);
    penna_plan *plan = NULL;
    penna_status status = context_quiesce(bench->context); /* if it has failed, the plan may be bound */

    if (status == PENNA_OK)
        status = draft_follow(&bench->drafts[operation], recipe, &plan);
    return status == PENNA_OK ? plan_size(plan, backends[backend]->name, needs) : status;
}

static penna_status prepare(struct laboratory *laboratory, int operation, int backend, int recipe, int *live)
{
    struct bench *bench = bench_of(laboratory);
    penna_plan *plan = NULL;
    penna_status status = draft_follow(&bench->drafts[operation], recipe, &plan);

    if (status != PENNA_OK)
        return status;
    status =
        trial_open(&bench->trial, plan, &bench->problem->usages[operation], bench->array_bytes[operation]);
    plan->borrows = false;
    if (status == PENNA_OK)
        status = plan_bind(plan, backends[backend]->name);
    bench->bound = status == PENNA_OK ? plan : NULL;
    if (status == PENNA_OK)
        status = draft_live_bits(&bench->drafts[operation], plan, live);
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
        .drafts = {{.plan = plan}},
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
