#include "decomp/fft/lines/steps.h"

#include "decomp/fft/pointwise/steps.h"

#include <string.h>

/** The stage and direction whose pass would come just before the operation, or @p after it. */
static bool meets_operation(const struct fft_plan *fft, int stage_count, int index, int direction, bool after)
{
    return index == (fft->middle == PHYSICAL ? 0 : stage_count - 1) &&
           (side_before(direction) == fft->middle) == after;
}

bool lines_choose_passes(struct fft_plan *fft, const struct fft_problem *problem,
                         const struct stage_list *list, bool fuses_operation)
{
    for (int i = 0; i < list->count * DIRECTIONS; i++) {
        const int index = i / DIRECTIONS;
        const int direction = i % DIRECTIONS;
        struct line_pass *pass = &fft->stages[index].passes[direction];
        enum line_action action = direction == FORWARD ? ACTION_FORWARD : ACTION_BACKWARD;

        *pass = (struct line_pass){0};
        if (fuses_operation && meets_operation(fft, list->count, index, direction, false))
            continue;
        if (fuses_operation && meets_operation(fft, list->count, index, direction, true))
            action = fft->middle == PHYSICAL ? ACTION_PRODUCT : ACTION_CONVOLUTION;
        if (!line_pass_choose(fft_platform(fft), problem, list, index, action, pass))
            return false;
    }
    return true;
}

penna_status lines_describe_passes(struct fft_plan *fft, const struct fft_problem *problem,
                                   const struct stage_list *list)
{
    penna_status status = PENNA_OK;

    for (int i = 0; i < list->count * DIRECTIONS && status == PENNA_OK; i++) {
        struct line_pass *pass = &fft->stages[i / DIRECTIONS].passes[i % DIRECTIONS];

        if (pass->inputs > 0)
            status = line_pass_describe(problem, list, i / DIRECTIONS, pass, &fft->programs[i]);
    }
    return status;
}

static penna_status prepare(struct fft_plan *fft, const struct fft_problem *problem,
                            const struct stage_list *list)
{
    const struct platform *platform = fft_platform(fft);
    penna_status status = PENNA_OK;

    (void)problem;
    for (int i = 0; i < list->count * DIRECTIONS && status == PENNA_OK; i++) {
        struct local_stage *stage = &fft->stages[i / DIRECTIONS];
        struct line_pass *pass = &stage->passes[i % DIRECTIONS];
        struct dest_list *dests = &stage->dests[i % DIRECTIONS];
        const struct box own = tiling_box(&list->stages[i / DIRECTIONS].sides->tiling, platform->group.rank);

        if (!pass->program || box_is_empty(&own))
            continue;
        status = line_pass_prepare(platform, own.extent, dests, pass);
        dests->enabled &= platform->settings.fft_fusion != PGAS_NEVER;
        if (has_operation(pass))
            fft->pointwise.partial_count = line_pass_blocks(platform, pass, fft->pointwise.sets);
    }
    return status;
}

/** The view of a stage's array on that @p side, in that @p buffer. */
static struct view view_in(const struct fft_plan *fft, const struct local_stage *stage, int side, int buffer)
{
    return buffer < 0 ? fft->ends[side].view : stage->views[side];
}

static penna_status run_pass(const struct step *step, const struct execution *execution)
{
    const struct fft_plan *fft = (const struct fft_plan *)execution->plan;
    const struct local_stage *stage = step->data;
    const struct line_pass *pass = &stage->passes[step->direction];
    struct point_arguments points;
    void *arrays[2][PENNA_MAX_FIELDS];
    const struct line_run run = {
        .sets = execution->field_count / pass->outputs,
        .from = arrays[0],
        .to = arrays[1],
        .views = {view_in(fft, stage, pass->sides[0], step->from),
                  view_in(fft, stage, pass->sides[1], step->to)},
        .scales = {fft->scales[!step->direction], fft_scale_of(fft, stage, step->direction)},
        .peers = step->join == STEP_FUSED ? &execution->peer_outputs : NULL,
        .points = has_operation(pass) ? &points : NULL,
        .stream = execution->arguments->stream,
    };

    for (int i = 0; i < run.sets * pass->inputs; i++)
        arrays[0][i] = execution_array(execution, step->from, execution->first_field + i);
    execution_locate(execution, step->to, arrays[1]);
    if (has_operation(pass))
        pointwise_arguments(&fft->pointwise, execution->arguments->pointwise, &points);
    return line_pass_run(fft_platform(fft), pass, &run);
}

static const struct step_kind lines_step = {"lines", run_pass};
static const struct step_kind operation_step = {"lines with operation", run_pass};

/** Whether a pass can store each line where it loaded it. */
static bool works_in_place(const struct fft_plan *fft, const struct local_stage *stage,
                           const struct line_pass *pass, int buffer)
{
    const struct view from = view_in(fft, stage, pass->sides[0], buffer);
    const struct view to = view_in(fft, stage, pass->sides[1], buffer);

    return (!stage->real || pass->sides[0] == pass->sides[1]) && pass->inputs == pass->outputs &&
           memcmp(&from, &to, sizeof from) == 0;
}

static void add_pass(struct list_builder *builder, struct local_stage *stage, bool is_last)
{
    struct fft_plan *fft = builder->fft;
    const struct line_pass *pass = &stage->passes[builder->direction];
    const bool ends_list = is_last && builder->ends_in_output && fft->ends[pass->sides[1]].local;
    struct step step = {.kind = has_operation(pass) ? &operation_step : &lines_step,
                        .to = BUFFER_OUT,
                        .data = stage,
                        .passes = 1,
                        .bytes = stage->bytes[pass->sides[1]],
                        .detail = stage->detail,
                        .takes_handshake = pass->waits,
                        .needs_all_fields = has_operation(pass)};

    if (builder->buffer == BUFFER_IN && builder->variant & CALL_IN_UNALIGNED)
        builder_add_copy(builder, &fft->ends[pass->sides[0]], 0);

    const bool overwrites = builder->buffer == BUFFER_IN && builder->variant & CALL_IN_PLACE &&
                            !works_in_place(fft, stage, pass, BUFFER_IN);
    const bool writes_output = ends_list && !overwrites && !(builder->variant & CALL_OUT_UNALIGNED);
    if (!is_last)
        builder_join(builder, stage, true, &step);
    if (!writes_output)
        step.to = step.join == STEP_FUSED ||
                          (builder->buffer != BUFFER_IN && works_in_place(fft, stage, pass, builder->buffer))
                      ? builder->buffer
                      : other_buffer(builder->buffer);
    builder_add(builder, step);
    if (ends_list && !writes_output)
        builder_add_copy(builder, &fft->ends[pass->sides[1]], BUFFER_OUT);
}

static penna_status list_again(struct fft_plan *fft, bool sizing)
{
    (void)sizing;
    fft_list_steps(fft);
    return PENNA_OK;
}

const struct fft_method fft_method_lines = {"Penna's kernels", prepare, add_pass, list_again};
