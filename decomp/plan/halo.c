#include "decomp/geometry/halo.h"
#include "decomp/plan/execute.h"
#include "decomp/plan/patches.h"
#include "decomp/plan/walls.h"
#include "pgas/memory/room.h"

/* Each image of the array that a halo reaches is a box at least, so planning takes time in proportion. */
enum { MOST_IMAGES = 1 << 18 };

/** Accumulation is an exchange into a buffer in the workspace, and then local sums. */
struct halo_plan {
    penna_plan plan;
    struct patches patches;
    struct wall_table walls;
    struct link_parts sides;
};

static void release_halo(penna_plan *plan)
{
    patches_release(&((struct halo_plan *)plan)->patches, plan->object.context->platform.team.space);
    walls_release(&((struct halo_plan *)plan)->walls, plan->object.context->platform.team.space);
}

/** Walls are a step of their own, which the solver's kernel must follow. */
static bool describe_work(const struct execution *execution, const struct step_list *list,
                          struct kernel_work *work)
{
    work->parts = ((const struct halo_plan *)execution->plan)->sides;
    return execution->arguments->kernel && list->count == 1;
}

static const struct plan_kind halo_kind = {
    .name = "halos",
    .label = "halo",
    .directions = {"update", "accumulation"},
    .operation = PENNA_OPERATION_HALO,
    .size = sizeof(struct halo_plan),
    .has_one_array = true,
    .describe_work = describe_work,
    .release = release_halo,
};

static penna_status read_widths(const char *side, const int64_t given[3], const int64_t halo[3], int sides,
                                int64_t widths[3])
{
    for (int axis = 0; axis < 3; axis++) {
        if (given[axis] < 0 || given[axis] > halo[axis])
            return PGAS_FAIL(PENNA_INVALID_ARGUMENT,
                             "width_%s[%d] is %lld, and the layout's halo_%s[%d] is %lld", side, axis,
                             (long long)given[axis], side, axis, (long long)halo[axis]);
        widths[axis] = given[axis] ? given[axis] : halo[axis];
        if (!(sides >> 2 * axis & 1))
            widths[axis] = 0;
    }
    return PENNA_OK;
}

static penna_status read_halo(const penna_halo_options *options, struct halo *halo,
                              struct pgas_signature *signature)
{
    const int all_sides = 2 * PENNA_Z_HIGH - 1;
    const int sides = options->sides ? options->sides : all_sides;
    penna_status status =
        require_range(PENNA_OK, "stencil", options->stencil, PENNA_HALO_BOX, PENNA_HALO_STAR);
    double images = 1;

    status = require_range(status, "sides", options->sides, 0, all_sides);
    status = require_range(status, "reserved", options->reserved, 0, 0);
    status = require_range(status, "reserved2", options->reserved2, 0, 0);
    if (status == PENNA_OK)
        status = read_widths("low", options->width_low, halo->layout->halo_low, sides, halo->low);
    if (status == PENNA_OK)
        status = read_widths("high", options->width_high, halo->layout->halo_high, sides >> 1, halo->high);
    halo->faces_only = options->stencil == PENNA_HALO_STAR;
    for (int axis = 0; axis < 3; axis++) {
        const int64_t length = halo->layout->tiling.dims[axis];

        halo->periodic[axis] = options->periodic[axis] != 0;
        if (halo->periodic[axis])
            images *= (double)(1 + divide_up(halo->low[axis], length) + divide_up(halo->high[axis], length));
    }
    pgas_signature_add(signature, "periodic", "(%d, %d, %d)", halo->periodic[0], halo->periodic[1],
                       halo->periodic[2]);
    pgas_signature_add(signature, "stencil", "%d", options->stencil);
    pgas_signature_add(signature, "sides", "%d", sides);
    signature_add_triple(signature, "width_low", halo->low);
    signature_add_triple(signature, "width_high", halo->high);
    if (status == PENNA_OK && images > MOST_IMAGES)
        return PGAS_FAIL(PENNA_UNSUPPORTED,
                         "the widths reach %.0f periodic images of the array, and the most is %d", images,
                         MOST_IMAGES);
    return status;
}

static penna_status run_sums(const struct step *step, const struct execution *execution)
{
    const struct patches *patches = step->data;
    const struct platform *platform = &execution->plan->object.context->platform;
    struct sums_run run = {
        .table = patches->table,
        .call_failed = step[-1].job->prepared.call_failed,
        .buffer = execution_array(execution, step->from, 0),
        .field_bytes = execution->plan->field_bytes,
        .fields = execution->field_count,
        .threads = platform->team.device.threads,
    };

    execution_locate(execution, step->to, run.arrays);
    return platform->copy->add(&run, execution->arguments->stream);
}

static penna_status plan_accumulation(struct halo_plan *made, const struct halo *halo,
                                      const struct exchange *update, enum pgas_number number)
{
    static const struct step_kind sum_step = {"sum", run_sums};
    struct step_list *list = made->plan.lists[BACKWARD];
    struct job *job = NULL;
    penna_status status = plan_add_exchange(&made->plan, update->element, &job);
    int64_t cells = 0;

    if (status == PENNA_OK)
        status = traffic_of_halo_reverse(halo, update->platform->group.rank, &job->exchange.traffic);
    if (status == PENNA_OK)
        status = patches_create(&made->patches, update, &job->exchange, halo->layout, number);
    if (status != PENNA_OK)
        return status;
    job->exchange.always_peer_accessible = true;
    for (int i = 0; i < job->exchange.traffic.count; i++)
        cells += job->exchange.traffic.links[i].receives.cells;
    steps_add(list, (struct step){.job = job, .from = BUFFER_OUT, .to = 0});
    if (made->patches.table.numbers > 0)
        steps_add(list,
                  (struct step){.kind = &sum_step,
                                .from = 0,
                                .to = BUFFER_OUT,
                                .data = &made->patches,
                                .passes = 1,
                                .bytes = made->patches.table.numbers * (int64_t)pgas_number_bytes(number)});
    made->plan.field_bytes = round_up(cells * (int64_t)update->element, PGAS_ALIGNMENT);
    made->plan.own_bytes = made->plan.started ? 0 : plan_buffer_bytes(&made->plan);
    return PENNA_OK;
}

/** Wide halos have many boxes, whose lists could fill the memory before a workspace is refused. */
static penna_status check_array(const penna_plan *plan)
{
    if (plan->object.context->platform.team.space != &pgas_space_host ||
        pgas_host_could_hold(plan->array_bytes[0]))
        return PENNA_OK;
    return PGAS_FAIL(PENNA_NO_MEMORY, "an array of %lld bytes is more than the node can hold",
                     (long long)plan->array_bytes[0]);
}

/** Local. */
static penna_status list_boxes(struct halo_plan *made, const struct halo *halo, size_t element,
                               bool has_walls)
{
    const int rank = made->plan.object.context->platform.group.rank;
    enum pgas_number number = PGAS_DOUBLE;
    struct job *update = NULL;
    penna_status status = plan_array_bytes(halo->layout, rank, element, &made->plan.array_bytes[0]);

    if (status == PENNA_OK)
        status = check_array(&made->plan);
    if (status == PENNA_OK)
        status = plan_add_exchange(&made->plan, element, &update);
    if (status == PENNA_OK)
        status = traffic_of_halo(halo, rank, &update->exchange.traffic);
    if (status != PENNA_OK)
        return status;
    for (int i = 0; i < min64(update->exchange.traffic.count, LINKS_WITH_PARTS); i++)
        made->sides.of[i] = halo_sides_of(halo, rank, &update->exchange.traffic.links[i].receives);
    steps_add(made->plan.lists[FORWARD], (struct step){.job = update, .from = BUFFER_OUT, .to = BUFFER_OUT});
    return !has_walls && numbers_in(made->plan.type, &number) > 0
               ? plan_accumulation(made, halo, &update->exchange, number)
               : PENNA_OK;
}

static penna_status allow_started_accumulation(penna_plan *plan)
{
    plan->has_inverse = true;
    if (plan->type > 0)
        return PGAS_FAIL(PENNA_INVALID_ARGUMENT, "accumulates is set, and PENNA_BYTES(n) has no arithmetic");
    return plan_allow_start(plan);
}

penna_status penna_plan_halo(const penna_layout *layout, penna_type type, const penna_halo_options *options,
                             penna_plan **plan)
{
    penna_halo_options known;
    struct pgas_signature signature;
    penna_plan *made = NULL;

    if (plan)
        *plan = NULL;
    if (!layout)
        return require(layout, "layout");

    penna_context *context = layout->object.context;
    penna_status status = OPTIONS_READ(penna_halo_options, options, &known);
    struct plan_request request = {type, known.backend, known.fields, known.borrow_workspace != 0, layout,
                                   0,    known.wire};
    struct halo halo = {.layout = &layout->layout};
    size_t element = 0;

    pgas_signature_begin(&signature, __func__);
    if (status == PENNA_OK)
        status = require(plan, "plan");
    if (status == PENNA_OK)
        status = plan_take_layout(layout, "layout", context, &signature);
    if (status == PENNA_OK)
        status = read_halo(&known, &halo, &signature);
    status = plan_begin(context, &halo_kind, &request, status, &signature, &made);
    if (status == PENNA_OK)
        status = plan_cell_bytes(type, known.components, &signature, &element);
    pgas_signature_add(&signature, "accumulates", "%d", known.accumulates != 0);
    if (status == PENNA_OK && known.accumulates)
        status = allow_started_accumulation(made);
    if (status == PENNA_OK)
        status = list_boxes((struct halo_plan *)made, &halo, element, known.walls);
    if (status == PENNA_OK)
        status = walls_plan(made, &halo, &known, &signature, &((struct halo_plan *)made)->walls);
    return plan_end(made, &request, context_agree(context, status, &signature), plan);
}

penna_status penna_halo(penna_plan *plan, int fields, void *const arrays[], penna_stream stream)
{
    return plan_execute(plan, &halo_kind,
                        (struct arguments){__func__, fields, NULL, arrays, stream, .starts = false});
}

penna_status penna_halo_launch(penna_plan *plan, int fields, void *const arrays[], const penna_kernel *kernel,
                               penna_stream stream)
{
    return plan_launch(plan, &halo_kind,
                       (struct arguments){__func__, fields, NULL, arrays, stream, .starts = false}, kernel);
}

penna_status penna_halo_start(penna_plan *plan, int fields, void *const arrays[], penna_stream stream)
{
    return plan_execute(plan, &halo_kind,
                        (struct arguments){__func__, fields, NULL, arrays, stream, .starts = true});
}

penna_status penna_halo_finish(penna_plan *plan, penna_stream stream)
{
    return plan_finish(plan, &halo_kind, stream);
}

penna_status penna_halo_accumulate(penna_plan *plan, int fields, void *const arrays[], penna_stream stream)
{
    return plan_accumulate(plan, &halo_kind,
                           (struct arguments){__func__, fields, NULL, arrays, stream, .starts = false});
}

penna_status penna_halo_accumulate_start(penna_plan *plan, int fields, void *const arrays[],
                                         penna_stream stream)
{
    return plan_accumulate(plan, &halo_kind,
                           (struct arguments){__func__, fields, NULL, arrays, stream, .starts = true});
}

penna_status penna_halo_accumulate_finish(penna_plan *plan, penna_stream stream)
{
    return plan_finish(plan, &halo_kind, stream);
}
