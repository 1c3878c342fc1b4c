/* The calls of an index-list plan. */
#include "decomp/lists/steps.h"
#include "decomp/plan/binding.h"

#include <string.h>

static void release_scatter(penna_plan *plan)
{
    struct scatter_plan *scatter = (struct scatter_plan *)plan;

    workspaces_drop(&plan->object.context->workspaces, &scatter->most);
    list_tables_release(&plan->object.context->platform, &scatter->tables);
}

/** A plan for positions that was made with too few components would shift the wrong numbers. */
static penna_status check_call(const penna_plan *plan, const struct arguments *arguments)
{
    const struct scatter_plan *scatter = (const struct scatter_plan *)plan;
    const int64_t components = (int64_t)plan->jobs[FORWARD]->exchange.element / scatter->unit;

    if (arguments->direction == BACKWARD || plan->binding.trial ||
        arguments->fields * components >= scatter->tables.shifted_axes)
        return PENNA_OK;
    return PGAS_FAIL(
        PENNA_INVALID_ARGUMENT, "the lists shift %c, and the call has only %d fields of %lld components",
        axis_name((int)scatter->tables.shifted_axes - 1), arguments->fields, (long long)components);
}

static const struct plan_kind scatter_kind = {
    .name = "a scatter",
    .label = "scatter",
    .directions = {"scatter", "accumulation"},
    .operation = OPERATION_SCATTER,
    .size = sizeof(struct scatter_plan),
    .has_one_array = true,
    .bound = scatter_list_steps,
    .check_call = check_call,
    .describe_work = scatter_describe_work,
    .release = release_scatter,
};

/** Trades the tables of an unbound plan, and its exchanges' traffic, for the @p other ones. */
static void swap_tables(struct scatter_plan *scatter, struct list_tables *other)
{
    penna_plan *plan = &scatter->plan;
    const int64_t element = (int64_t)plan->jobs[FORWARD]->exchange.element;
    const struct list_tables taken = *other;

    *other = scatter->tables;
    scatter->tables = taken;
    for (int direction = FORWARD; direction < plan->job_count; direction++) {
        other->traffic[direction] = plan->jobs[direction]->exchange.traffic;
        plan->jobs[direction]->exchange.traffic = taken.traffic[direction];
        scatter->tables.traffic[direction] = (struct traffic){0};
    }
    plan->array_bytes[0] = (taken.owned + taken.returned.count) * element;
    plan->field_bytes = round_up(max64(taken.sent.count, taken.returned.count) * element, PGAS_ALIGNMENT);
}

/** Local. */
static penna_status describe(struct scatter_plan *scatter, int components, struct pgas_signature *signature)
{
    penna_plan *plan = &scatter->plan;
    const struct index_kernels *kernels = plan->object.context->platform.copy->indexed;
    enum pgas_number number = PGAS_DOUBLE;
    size_t element = 0;
    penna_status status = plan_cell_bytes(plan->type, components, signature, &element);

    plan->has_inverse = numbers_in(plan->type, &number) > 0;
    plan->variants = CALL_OUT_UNREACHABLE;
    scatter->unit = plan->has_inverse ? (int)pgas_number_bytes(number) : element % 4 == 0 ? 4 : 1;
    for (int direction = FORWARD; direction <= plan->has_inverse && status == PENNA_OK; direction++) {
        struct job *job = NULL;

        status = plan_add_exchange(plan, element, &job);
        if (status == PENNA_OK)
            job->exchange.always_peer_accessible = true;
    }
    if (status == PENNA_OK && kernels->load)
        status = kernels->load();
    return status == PENNA_OK ? plan_allow_start(plan) : status;
}

/** Collective. */
static penna_status begin_with_no_cells(struct scatter_plan *scatter, const char *backend)
{
    penna_context *context = scatter->plan.object.context;
    struct list_tables tables = {0};
    penna_status status = list_tables_create(&context->platform, &(struct ghosts){0}, &tables);

    scatter->backend =
        strcmp(backend, "auto") == 0 ? "auto" : backend_named(&context->platform, backend)->name;
    swap_tables(scatter, &tables);
    list_tables_release(&context->platform, &tables);
    if (status == PENNA_OK)
        status = context_quiesce(context);
    return status == PENNA_OK ? workspaces_claim(&context->workspaces, &scatter->most) : status;
}

penna_status penna_plan_scatter(penna_context *context, penna_type type, const penna_scatter_options *options,
                                penna_plan **plan)
{
    penna_scatter_options known;
    struct pgas_signature signature;
    penna_plan *made = NULL;

    if (plan)
        *plan = NULL;
    if (!context)
        return require(context, "context");

    penna_status status = OPTIONS_READ(penna_scatter_options, options, &known);
    struct plan_request request = {.type = type, .backend = known.backend, .fields = known.fields};

    pgas_signature_begin(&signature, __func__);
    if (status == PENNA_OK)
        status = require(plan, "plan");
    status = plan_begin(context, &scatter_kind, &request, status, &signature, &made);
    if (status == PENNA_OK)
        status = describe((struct scatter_plan *)made, known.components, &signature);
    status = context_agree(context, status, &signature);
    if (status == PENNA_OK)
        status = begin_with_no_cells((struct scatter_plan *)made, request.backend);
    status = plan_end(made, &request, status, plan);
    if (status == PENNA_OK)
        ((struct scatter_plan *)made)->bound = made->backend;
    return status;
}

/** Local. Copies and checks the @p given lists. */
static penna_status read_lists(const penna_plan *plan, int pulses, const penna_list given[],
                               penna_list lists[], struct pgas_signature *signature)
{
    const bool can_shift = plan->type == PENNA_F32 || plan->type == PENNA_F64;
    char needs[PENNA_MAX_PULSES + 1] = "";
    penna_status status = require_range(PENNA_OK, "pulses", pulses, 0, PENNA_MAX_PULSES);

    if (status == PENNA_OK && pulses > 0)
        status = require(given, "lists");
    for (int i = 0; i < pulses && status == PENNA_OK; i++) {
        const size_t stride = given->size; /* as the caller compiled it */

        status = OPTIONS_READ(penna_list, (const char *)given + (size_t)i * stride, &lists[i]);
        if (status == PENNA_OK)
            status = list_check(&lists[i], plan->object.context->platform.group.size, can_shift);
        if (status != PENNA_OK)
            return PGAS_FAIL(status, "lists[%d]: %s", i, pgas_message());
        needs[i] = lists[i].needs ? '1' : '0';
    }
    pgas_signature_add(signature, "pulses", "%d", pulses);
    pgas_signature_add(signature, "needs, pulse by pulse,", "%s", needs);
    return status;
}

/** Collective. Sets the number of each pulse's ghosts. */
static penna_status make_tables(const penna_plan *plan, int64_t owned, int pulses, const penna_list lists[],
                                int64_t counts[], struct list_tables *tables)
{
    struct platform *platform = &plan->object.context->platform;
    struct ghosts ghosts = {.owned = owned};
    penna_status status = PENNA_OK;

    for (int i = 0; i < pulses && status == PENNA_OK; i++) {
        const int64_t before = ghosts.count;

        status = ghosts_add_pulse(&platform->group, &lists[i], &ghosts);
        counts[i] = ghosts.counts[i] = ghosts.count - before;
        if (status != PENNA_OK)
            pgas_describe("lists[%d]: %s", i, pgas_message());
    }
    if (status == PENNA_OK)
        status = list_tables_create(platform, &ghosts, tables);
    pgas_free_traded(&platform->group, ghosts.origins);
    return status;
}

/** Collective. A backend that tuning gave the plan is kept, as long as it can reach the peers. */
static penna_status bind_lists(struct scatter_plan *scatter, const struct backend *tuned)
{
    penna_plan *plan = &scatter->plan;
    penna_status status =
        tuned ? plan_bind(plan, (struct binding){.backend = tuned->name}) : PENNA_UNSUPPORTED;

    if (status == PENNA_UNSUPPORTED) {
        status = plan_bind(plan, (struct binding){.backend = scatter->backend});
        scatter->bound = plan->backend;
    }
    return status;
}

/** A buffer that a graph has captured is kept when it is outgrown. So once that has happened, the claim grows
 * by a quarter at a time, which bounds their sum. */
static void keep_workspace(struct scatter_plan *scatter)
{
    const struct buffer *buffers = scatter->plan.object.context->workspaces.buffers;
    const int64_t *needed = scatter->plan.claim.needs.bytes;
    int64_t *most = scatter->most.needs.bytes;

    for (int kind = 0; kind < WORKSPACE_KINDS; kind++)
        if (needed[kind] > most[kind])
            most[kind] =
                needed[kind] + (buffers[kind].retired ? round_up(needed[kind] / 4, PGAS_ALIGNMENT) : 0);
}

/** Collective. Leaves in @p tables those that the plan does not have. */
static penna_status rebind(struct scatter_plan *scatter, struct list_tables *tables)
{
    penna_plan *plan = &scatter->plan;
    const struct backend *tuned = plan->backend != scatter->bound ? plan->backend : NULL;
    struct pgas_error error = {0};

    plan_unbind_but_buffers(plan);
    swap_tables(scatter, tables);
    pgas_error_keep(&error, bind_lists(scatter, tuned));
    if (error.status == PENNA_OK) {
        keep_workspace(scatter);
        return PENNA_OK;
    }
    swap_tables(scatter, tables);
    bind_lists(scatter, tuned);
    return pgas_error_take(&error);
}

/** The printout and the profile give the cells of the largest array as the plan's size. */
static void note_size(penna_plan *plan, int64_t cells)
{
    char type[TYPE_NAME_BYTES];

    memcpy(plan->dims, (int64_t[]){cells, 1, 1}, sizeof plan->dims);
    if (plan->record) {
        profile_name(plan->record, plan->kind->label, type_name(plan->type, type), plan->dims);
        plan->record->sent_bytes = plan_totals(plan, FORWARD).sent_bytes;
    }
}

penna_status penna_scatter_set_lists(penna_plan *plan, int64_t owned, int pulses, const penna_list lists[],
                                     int64_t ghosts[])
{
    penna_list known[PENNA_MAX_PULSES];
    int64_t counts[PENNA_MAX_PULSES];
    struct list_tables tables = {0};
    struct pgas_signature signature;

    if (!plan)
        return require(plan, "plan");

    penna_context *context = plan->object.context;
    penna_status status =
        require_range(plan_check_kind(plan, &scatter_kind), "owned", owned, 0, MOST_LISTED_CELLS);

    pgas_signature_begin(&signature, __func__);
    pgas_signature_add(&signature, "plan", "number %lld", (long long)plan->object.serial);
    if (status == PENNA_OK && plan->in_flight)
        status = PGAS_FAIL(PENNA_BUSY, "the plan has been started, and not finished");
    if (status == PENNA_OK)
        status = read_lists(plan, pulses, lists, known, &signature);
    status = context_agree(context, status, &signature);
    if (status == PENNA_OK)
        status = context_quiesce(context);
    if (status == PENNA_OK)
        status = make_tables(plan, owned, pulses, known, counts, &tables);

    if (status == PENNA_OK)
        status = rebind((struct scatter_plan *)plan, &tables);
    list_tables_release(&context->platform, &tables);
    if (status != PENNA_OK)
        return status;
    note_size(plan, ((struct scatter_plan *)plan)->tables.most_cells);
    if (ghosts)
        memcpy(ghosts, counts, (size_t)pulses * sizeof *counts);
    return PENNA_OK;
}

static struct arguments arguments_of(const penna_plan *plan, const char *call, int fields,
                                     void *const arrays[], penna_stream stream, bool starts)
{
    const int unit = plan && plan->kind == &scatter_kind ? ((const struct scatter_plan *)plan)->unit : 0;

    return (struct arguments){
        call, fields, NULL, arrays, stream, .starts = starts, .alignment = (size_t)unit};
}

penna_status penna_scatter(penna_plan *plan, int fields, void *const arrays[], penna_stream stream)
{
    return plan_execute(plan, &scatter_kind, arguments_of(plan, __func__, fields, arrays, stream, false));
}

penna_status penna_scatter_launch(penna_plan *plan, int fields, void *const arrays[],
                                  const penna_kernel *kernel, penna_stream stream)
{
    return plan_launch(plan, &scatter_kind, arguments_of(plan, __func__, fields, arrays, stream, false),
                       kernel);
}

penna_status penna_scatter_start(penna_plan *plan, int fields, void *const arrays[], penna_stream stream)
{
    return plan_execute(plan, &scatter_kind, arguments_of(plan, __func__, fields, arrays, stream, true));
}

penna_status penna_scatter_finish(penna_plan *plan, penna_stream stream)
{
    return plan_finish(plan, &scatter_kind, stream);
}

penna_status penna_scatter_accumulate(penna_plan *plan, int fields, void *const arrays[], penna_stream stream)
{
    return plan_accumulate(plan, &scatter_kind,
                           (struct arguments){__func__, fields, NULL, arrays, stream, .starts = false});
}

penna_status penna_scatter_accumulate_start(penna_plan *plan, int fields, void *const arrays[],
                                            penna_stream stream)
{
    return plan_accumulate(plan, &scatter_kind,
                           (struct arguments){__func__, fields, NULL, arrays, stream, .starts = true});
}

penna_status penna_scatter_accumulate_finish(penna_plan *plan, penna_stream stream)
{
    return plan_finish(plan, &scatter_kind, stream);
}
