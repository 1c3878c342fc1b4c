#include "decomp/fft/steps.h"

#include "decomp/fft/overlap.h"
#include "decomp/fft/pointwise/steps.h"

static penna_status run_copy(const struct step *step, const struct execution *execution)
{
    void *from[PENNA_MAX_FIELDS];
    void *to[PENNA_MAX_FIELDS];
    const struct copy_run run = {
        .section = step->to == BUFFER_OUT ? COPY_OUT : COPY_IN,
        .fields = execution->field_count,
        .from = from,
        .to = to,
        .stream = execution->arguments->stream,
    };

    execution_locate(execution, step->from, from);
    execution_locate(execution, step->to, to);
    return copy_list_run(step->data, &run);
}

/** Takes whole fields from the output, as buffer 1, to buffer 0. */
static penna_status run_move(const struct step *step, const struct execution *execution)
{
    const penna_plan *plan = execution->plan;
    penna_status status = PENNA_OK;

    for (int i = 0; i < execution->field_count && status == PENNA_OK; i++)
        status = plan->object.context->platform.team.space->copy(
            execution_array(execution, step->to, i), execution_array(execution, step->from, i),
            (size_t)plan->field_bytes, execution->arguments->stream);
    return status;
}

static const struct step_kind copy_step = {"copy", run_copy};
static const struct step_kind move_step = {"copy", run_move};

void builder_add(struct list_builder *builder, struct step step)
{
    step.from = builder->buffer;
    step.fields = builder->fields;
    step.direction = builder->direction;
    builder->buffer = step.to;
    steps_add(builder->list, step);
}

void builder_add_copy(struct list_builder *builder, struct fft_end *end, int to)
{
    builder_add(builder, (struct step){.kind = &copy_step,
                                       .to = to,
                                       .data = &end->copies,
                                       .passes = 1,
                                       .bytes = end->copies.sections->bytes});
}

bool builder_can_scatter(const struct list_builder *builder, const struct local_stage *stage)
{
    const struct dest_list *dests = &stage->dests[builder->direction];

    return dests->count > 0 && (builder->assumes_fusion || dests->enabled);
}

/** The place among the plan's jobs of the exchange on that @p side of a stage, or -1. */
static int exchange_beside(const struct list_builder *builder, const struct local_stage *stage, int side)
{
    return builder->fft->exchanges[builder->direction][stage - builder->fft->stages + (side == SPECTRAL)];
}

void builder_join(const struct list_builder *builder, const struct local_stage *stage,
                  bool leaves_other_buffer, struct step *step)
{
    const penna_plan *plan = &builder->fft->plan;
    const struct dest_list *dests = &stage->dests[builder->direction];
    const int index = exchange_beside(builder, stage, !side_before(builder->direction));

    if (index < 0)
        return;

    const struct job *job = plan->jobs[index];
    const bool goes_by_field = job->exchange.fields < plan->fields;
    if (goes_by_field && step->needs_all_fields)
        return;
    step->recipe_bit =
        job->prepared.takes_producer && leaves_other_buffer && dests->count > 0 ? RECIPE_UNFUSED << index : 0;
    step->obstacle = dests->obstacle;
    if (step->recipe_bit & ~plan->binding.recipe && builder_can_scatter(builder, stage))
        step->join = STEP_FUSED;
    else if (goes_by_field)
        step->join = STEP_PIPELINED;
}

static void add_exchange(struct list_builder *builder, int index, bool ends_list)
{
    if (index >= 0)
        builder_add(builder, (struct step){.job = builder->fft->plan.jobs[index],
                                           .to = ends_list ? BUFFER_OUT : other_buffer(builder->buffer)});
}

/** A fused operation does the last stage of the first direction as a part of the next. */
static void add_direction(struct list_builder *builder, int direction, int fields, bool ends_in_output)
{
    struct fft_plan *fft = builder->fft;
    const int before = side_before(direction);
    struct local_stage *stage = NULL;

    builder->direction = direction;
    builder->fields = fields;
    builder->ends_in_output = ends_in_output;
    for (int position = 0; position < fft->stage_count; position++) {
        const bool is_last = position == fft->stage_count - 1;

        stage = stage_at(fft, direction, position);
        add_exchange(builder, exchange_beside(builder, stage, before), false);
        if (stage->bytes[SPECTRAL] > 0 && !(is_last && fft->fuses_operation && !ends_in_output))
            fft->method->add_stage(builder, stage, is_last);
    }
    add_exchange(builder, exchange_beside(builder, stage, !before), ends_in_output);
}

/** In place, one set's outputs must not fall on the next one's inputs. */
static void add_operation(struct list_builder *builder)
{
    const struct fft_plan *fft = builder->fft;
    const int *counts = fft->plan.array_counts;

    builder->fields = counts[1];
    builder_add(builder, (struct step){.kind = &pointwise_step,
                                       .to = fft->pointwise.sets == 1 || counts[1] <= counts[0]
                                                 ? builder->buffer
                                                 : other_buffer(builder->buffer),
                                       .passes = 1,
                                       .bytes = fft->middle_bytes});
}

/** With buffer 1 in the output, the step that writes the output must read buffer 0. In place, the first step
 * must write that one, and so the two cannot trade places. */
static void end_in_buffer_0(const penna_plan *plan, struct step_list *list, bool in_place)
{
    if (list->count == 0 || list->steps[list->count - 1].from != 1 ||
        list->steps[list->count - 1].to != BUFFER_OUT)
        return;
    for (struct step *step = list->steps; step < list->steps + list->count && !in_place; step++) {
        step->from = step->from < 0 ? step->from : other_buffer(step->from);
        step->to = step->to < 0 ? step->to : other_buffer(step->to);
    }
    if (in_place && plan->field_bytes > 0) {
        struct step last = list->steps[--list->count];

        last.from = 0;
        steps_add(list, (struct step){
                            .kind = &move_step, .from = 1, .to = 0, .passes = 1, .bytes = plan->field_bytes});
        steps_add(list, last);
    }
}

void fft_list_one(struct fft_plan *fft, int index, int variant, bool assumes_fusion)
{
    struct list_builder builder = {.fft = fft,
                                   .list = &fft->plan.lists[index][variant],
                                   .variant = variant,
                                   .assumes_fusion = assumes_fusion,
                                   .buffer = BUFFER_IN};
    const int first = fft->middle == PHYSICAL ? BACKWARD : FORWARD;

    *builder.list = (struct step_list){0};
    if (fft->plan.works_in_output &&
        variant & CALL_IN_PLACE) /* the input is then copied before it is overwritten */
        builder.variant |= CALL_IN_UNALIGNED;
    if (fft->middle == NO_MIDDLE) {
        add_direction(&builder, index, 0, true);
        if (fft->plan.works_in_output)
            end_in_buffer_0(&fft->plan, builder.list, variant & CALL_IN_PLACE);
        return;
    }
    add_direction(&builder, first, fft->plan.array_counts[0], false);
    if (fft->middle_steps)
        fft->middle_steps->add(&builder);
    else if (fft->middle_bytes > 0)
        add_operation(&builder);
    add_direction(&builder, !first, fft->plan.array_counts[1], true);
    if (pointwise_reductions(&fft->pointwise) > 0)
        steps_add(builder.list, (struct step){.kind = &totals_step, .from = BUFFER_OUT, .to = BUFFER_OUT});
}

void fft_list_steps(struct fft_plan *fft)
{
    for (int index = 0; index < fft_list_count(fft); index++) {
        for (int variant = 0; variant <= fft->plan.variants; variant++) {
            fft_list_one(fft, index, variant, false);
            overlap_join_steps(&fft->plan.lists[index][variant]);
        }
    }
}
