#include "autotune/evaluator.h"

#include "autotune/kinds.h"
#include "autotune/verify.h"
#include "decomp/backends/fallback.h"
#include "decomp/plan/binding.h"

struct plan_evaluator {
    struct evaluator evaluator;
    penna_context *context;
    const struct problem *problem;
    const struct workload *workload;
    double began;

    /* The current grid. */
    int64_t serials; /* the context's last object number before this grid's objects */
    struct unbound_plan plans[PENNA_MAX_OPERATIONS];
    int64_t array_bytes[PENNA_MAX_OPERATIONS][2];
    bool crosses_nodes[PENNA_MAX_OPERATIONS];

    struct trial trial;
    penna_plan *bound;
};

static struct plan_evaluator *self_of(struct evaluator *evaluator)
{
    return (struct plan_evaluator *)evaluator;
}

static penna_status describe(struct plan_evaluator *self, int operation, struct traits *traits)
{
    const penna_plan *plan = self->plans[operation].plan;
    const struct usage *usage = &self->problem->usages[operation];
    enum { INPUT, OUTPUT, SENT, FAR };
    const struct step_totals totals = plan_totals(plan, FORWARD);
    /* A dry run of a fused exchange, and work_in_output, keep a stage's array in the caller's. */
    const int64_t least = plan->kind->has_transforms ? plan->field_bytes : 0;
    int64_t most[] = {max64(least, plan->array_bytes[0]), max64(least, plan->array_bytes[1]),
                      totals.sent_bytes, totals.remote_peers > 0};
    const penna_status status =
        pgas_agree_on_largest(&self->context->platform.group, PENNA_OK, most, PGAS_COUNT(most));
    self->array_bytes[operation][0] = most[INPUT];
    self->array_bytes[operation][1] = most[OUTPUT];
    self->crosses_nodes[operation] = most[FAR];
    *traits = (struct traits){
        .family = plan->kind->operation << 5 | plan->narrow_wire << 4 | usage->arrays << 2 |
                  usage->in_place << 1 | (int)most[FAR],
        .sent_bytes = most[SENT] * plan->fields,
        .array_bytes =
            usage->arrays == PENNA_ARRAYS_HEAP ? trial_array_bytes(plan, usage->in_place, most) : 0,
    };
    return status;
}

static penna_status begin_grid(struct evaluator *evaluator, const struct grid_shape *shape,
                               struct traits traits[])
{
    struct plan_evaluator *self = self_of(evaluator);

    self->serials = self->context->serials;
    penna_status status =
        self->workload ? workload_plan(self->context, self->workload, shape, self->plans) : PENNA_OK;
    for (int i = 0; i < self->problem->operations && status == PENNA_OK; i++)
        status = describe(self, i, &traits[i]);
    return status;
}

static struct binding trial_binding(int backend, int recipe)
{
    return (struct binding){.backend = backends[backend]->name, .recipe = recipe, .trial = true};
}

/** Passes on the @p status of binding a backend. A lack of memory or of a library is only reported. */
static penna_status warn_if_left_out(struct plan_evaluator *self, int operation, int backend,
                                     penna_status status)
{
    struct platform *platform = &self->context->platform;
    const enum drawback drawback =
        backend_drawback(backends[backend], &platform->findings, self->crosses_nodes[operation]);
    struct pgas_error error = {0};

    pgas_error_keep(&error, status);
    if (drawback == DRAWBACK_NO_TRANSPORT)
        fallback_warn_of_drawback(platform, backends[backend], drawback, NULL);
    else if (status == PENNA_SYSTEM_ERROR && pgas_group_health(&platform->group) == PENNA_OK)
        fallback_warn_of_failure(platform, backends[backend], &error, NULL);
    return pgas_error_take(&error);
}

static penna_status size(struct evaluator *evaluator, int operation, int backend, int recipe,
                         struct footprint *needs)
{
    struct plan_evaluator *self = self_of(evaluator);
    penna_plan *plan = NULL;
    penna_status status = context_quiesce(self->context); /* if it has failed, the plan may be bound */

    if (status == PENNA_OK)
        status = unbound_plan_for(&self->plans[operation], recipe, &plan);
    if (status != PENNA_OK)
        return status;
    return warn_if_left_out(self, operation, backend, plan_size(plan, trial_binding(backend, recipe), needs));
}

static penna_status prepare(struct evaluator *evaluator, int operation, int backend, int recipe,
                            int *effective_bits)
{
    struct plan_evaluator *self = self_of(evaluator);
    penna_plan *plan = NULL;
    penna_status status = unbound_plan_for(&self->plans[operation], recipe, &plan);

    if (status != PENNA_OK)
        return status;
    status = trial_open(&self->trial, plan, &self->problem->usages[operation], self->array_bytes[operation]);
    if (status == PENNA_OK)
        status = warn_if_left_out(self, operation, backend, plan_bind(plan, trial_binding(backend, recipe)));
    self->bound = status == PENNA_OK ? plan : NULL;
    if (status == PENNA_OK)
        status = unbound_plan_effective_bits(&self->plans[operation], plan, effective_bits);
    return status == PENNA_OK ? verify_exchanges(&self->trial, (uint64_t)++self->context->serials) : status;
}

static penna_status time_trial(struct evaluator *evaluator, double *seconds)
{
    return trial_time(&self_of(evaluator)->trial, seconds);
}

/** The workspace is freed before the next candidate allocates one, so that the two never add up. */
static void finish(struct evaluator *evaluator)
{
    struct plan_evaluator *self = self_of(evaluator);

    if (self->bound && context_quiesce(self->context) == PENNA_OK) {
        plan_unbind(self->bound);
        workspaces_fit(&self->context->workspaces);
    }
    self->bound = NULL;
}

static void end_grid(struct evaluator *evaluator)
{
    objects_destroy_since(self_of(evaluator)->context, self_of(evaluator)->serials);
}

static double elapsed(struct evaluator *evaluator)
{
    struct plan_evaluator *self = self_of(evaluator);
    int64_t microseconds = (int64_t)((MPI_Wtime() - self->began) * 1e6);

    pgas_agree_on_largest(&self->context->platform.group, PENNA_OK, &microseconds, 1);
    return (double)microseconds / 1e6;
}

penna_status evaluator_search(penna_context *context, const struct problem *problem,
                              const struct workload *workload, penna_plan *plan, struct solution *solution)
{
    const struct pgas_error unreported[] = {context->refused, context->failed};
    struct pgas_error error = {0};
    struct plan_evaluator self = {
        .evaluator = {.begin_grid = begin_grid,
                      .size = size,
                      .prepare = prepare,
                      .time = time_trial,
                      .finish = finish,
                      .end_grid = end_grid,
                      .elapsed = elapsed,
                      .drifts = context->platform.team.space == &pgas_space_host},
        .context = context,
        .problem = problem,
        .workload = workload,
        .began = MPI_Wtime(),
        .plans = {{.plan = plan}},
        .trial = {.context = context},
    };

    pgas_error_keep(&error, search(problem, &self.evaluator, solution));
    trial_close(&self.trial);
    context->refused = unreported[0];
    context->failed = unreported[1];
    return pgas_agree(&context->platform.group, PENNA_OK) == PENNA_OK
               ? pgas_error_take(&error)
               : pgas_group_health(&context->platform.group);
}
