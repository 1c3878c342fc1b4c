/* Reductions over some axes: a rank folds its cells into the whole array of results, in a few steps, and the
 * ranks then combine those. */
#include "decomp/kernels/kernels.h"
#include "decomp/plan/execute.h"

#include <string.h>

/* The most partial results after each step but the last: enough threads to fill a GPU, and then few terms for
 * each. They do not depend on the machine, and so neither do the sums. */
static const int64_t most_partials[] = {1 << 16, 1 << 8};

/* Along the fastest axis, so that neighbouring threads, or a vector's lanes, read neighbouring cells. */
enum { FEWEST_LANES = 4, MOST_LANES = 32 };

struct reduction_plan {
    penna_plan plan;
    struct fold folds[PGAS_COUNT(most_partials) + 1];
    int64_t results; /* of each field */
};

static const struct plan_kind reduction_kind = {
    .name = "a reduction",
    .label = "reduction",
    .directions = {"before the reduction over the ranks"},
    .operation = OPERATION_REDUCTION,
    .size = sizeof(struct reduction_plan),
    .has_one_array = true,
};

/** The last step has the same `to` as `from`, and writes the call's results. */
static penna_status run_fold(const struct step *step, const struct execution *execution)
{
    const struct platform *platform = &execution->plan->object.context->platform;
    struct fold_run run;

    run.fold = *(const struct fold *)step->data;
    run.fields = execution->field_count;
    run.threads = platform->team.device.threads;
    if (step->to == step->from && !execution->arguments->results)
        return PENNA_OK;
    execution_locate(execution, step->from, run.from);
    execution_locate(execution, step->to, run.to);
    for (int field = 0; field < run.fields && step->to == step->from; field++)
        run.to[field] = execution->arguments->results + field * fold_targets(&run.fold);
    return local_kernels_of(platform)->fold(&run, execution->arguments->stream);
}

/** Sets the periods that leave about @p most results. Says whether that is worth a step. */
static bool choose_periods(const bool is_reduced[3], int64_t most, struct fold *fold)
{
    int64_t kept = 1;

    for (int i = 0; i < 3; i++) {
        fold->period[i] = is_reduced[i] ? 1 : fold->extent[i];
        kept *= fold->period[i];
    }
    if (cells_in(fold->extent) == 0)
        return false;
    if (is_reduced[0])
        fold->period[0] = min64(fold->extent[0], max64(FEWEST_LANES, min64(MOST_LANES, most / kept)));
    for (int i = 2; i >= 1; i--)
        if (is_reduced[i])
            fold->period[i] = min64(fold->extent[i], max64(1, most / cells_in(fold->period)));
    memcpy(fold->target_extent, fold->period, sizeof fold->period);
    return cells_in(fold->period) > kept && 4 * cells_in(fold->period) <= cells_in(fold->extent);
}

static void add_fold(struct reduction_plan *reduction, struct fold fold, int from, int to)
{
    static const struct step_kind fold_step = {"fold", run_fold};
    struct step_list *list = reduction->plan.lists[FORWARD];
    const int64_t bytes = fold_targets(&fold) * (int64_t)sizeof(double);

    reduction->folds[list->count] = fold;
    steps_add(list, (struct step){.kind = &fold_step,
                                  .from = from,
                                  .to = to,
                                  .data = &reduction->folds[list->count],
                                  .passes = 1,
                                  .bytes = bytes,
                                  .detail = to == from ? "into the results" : NULL});
    if (to != from)
        reduction->plan.small_field_bytes =
            max64(reduction->plan.small_field_bytes, round_up(bytes, PGAS_ALIGNMENT));
}

static void list_folds(struct reduction_plan *reduction, const struct layout *layout, int over, int op)
{
    const struct array array = layout_array(layout, reduction->plan.object.context->platform.group.rank);
    struct fold fold = {
        .first = array.view.offset, .op = (enum pgas_op)op, .is_float = reduction->plan.type == PENNA_F32};
    int from = BUFFER_OUT;
    bool is_reduced[3];

    for (int i = 0; i < 3; i++) {
        is_reduced[i] = over >> layout->order[i] & 1;
        fold.extent[i] = array.count > 0 ? array.interior.extent[layout->order[i]] : 0;
        fold.stride[i] = array.view.stride[layout->order[i]];
    }
    for (int step = 0; step < PGAS_COUNT(most_partials); step++) {
        const int to = BUFFER_SMALL + (from == BUFFER_SMALL);

        if (!choose_periods(is_reduced, most_partials[step], &fold))
            continue;
        add_fold(reduction, fold, from, to);
        from = to;
        fold = (struct fold){.extent = {fold.period[0], fold.period[1], fold.period[2]},
                             .stride = {1, fold.period[0], fold.period[0] * fold.period[1]},
                             .op = fold.op};
    }
    for (int i = 0; i < 3; i++) {
        fold.period[i] = is_reduced[i] ? 1 : fold.extent[i];
        fold.start[i] = is_reduced[i] ? 0 : array.interior.start[layout->order[i]];
        fold.target_extent[i] = is_reduced[i] ? 1 : layout->tiling.dims[layout->order[i]];
    }
    add_fold(reduction, fold, from, from);
    reduction->results = fold_targets(&fold);
    reduction->plan.own_bytes = plan_buffer_bytes(&reduction->plan);
}

penna_status penna_plan_reduction(const penna_layout *layout, penna_type type,
                                  const penna_reduction_options *options, penna_plan **plan)
{
    const int all_axes = PENNA_OVER_X | PENNA_OVER_Y | PENNA_OVER_Z;
    penna_reduction_options known;
    struct pgas_signature signature;
    penna_plan *made = NULL;

    if (plan)
        *plan = NULL;
    if (!layout)
        return require(layout, "layout");

    penna_context *context = layout->object.context;
    penna_status status = OPTIONS_READ(penna_reduction_options, options, &known);
    struct plan_request request = {.type = type, .fields = known.fields, .input = layout};
    const int over = known.over ? known.over : all_axes;

    pgas_signature_begin(&signature, __func__);
    pgas_signature_add(&signature, "over", "%d", over);
    pgas_signature_add(&signature, "op", "%d", known.op);
    status = require_range(status, "over", known.over, 0, all_axes);
    status = require_range(status, "op", known.op, PENNA_SUM, PENNA_MAX);
    status = require_range(status, "reserved", known.reserved, 0, 0);
    status = require_real(status, type);
    if (status == PENNA_OK)
        status = require(plan, "plan");
    if (status == PENNA_OK)
        status = plan_take_layout(layout, "layout", context, &signature);
    status = plan_begin(context, &reduction_kind, &request, status, &signature, &made);
    if (status == PENNA_OK)
        status = plan_array_bytes(&layout->layout, context->platform.group.rank, penna_type_size(type),
                                  &made->array_bytes[0]);
    if (status == PENNA_OK)
        status = local_kernels_of(&context->platform)->load();
    if (status == PENNA_OK)
        list_folds((struct reduction_plan *)made, &layout->layout, over, known.op);
    if (status == PENNA_OK && ((struct reduction_plan *)made)->results > MOST_LOCAL_BYTES / 16 / made->fields)
        status = PGAS_FAIL(PENNA_NO_MEMORY, "the results are more than a rank can hold");
    return plan_end(made, &request, context_agree(context, status, &signature), plan);
}

penna_status penna_reduce(penna_plan *plan, int fields, void *const arrays[], double *results,
                          penna_stream stream)
{
    struct arguments arguments = {__func__, fields, NULL, arrays, stream, .results = results};
    struct pgas_error unfit = {0};
    struct pgas_error error = {0};

    if (!plan || plan->kind != &reduction_kind)
        return plan_execute(plan, &reduction_kind, arguments);

    const struct reduction_plan *reduction = (const struct reduction_plan *)plan;
    const struct pgas_team *team = &plan->object.context->platform.team;
    const int64_t count = reduction->results * max64(1, min64(fields, plan->fields));

    team->space->activate(&team->device);
    pgas_error_keep(&unfit, require_doubles(team, "results", results, count));
    arguments.unreadable = unfit.status == PENNA_OK ? NULL : &unfit;
    arguments.alignment = penna_type_size(plan->type);
    pgas_error_keep(&error, plan_execute(plan, &reduction_kind, arguments));
    plan_reduce_over_ranks(plan, results, count, (int)reduction->folds->op, stream, &error);
    return pgas_error_take(&error);
}
