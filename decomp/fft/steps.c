#include "decomp/fft/steps.h"

#include "decomp/plan/execute.h"

/** The engine's arguments for a transform step, without the pointers. The first transform of a direction does
 * the scaling: on a GPU it is the likeliest to have a store callback, in which scaling is free. */
static struct fft_run run_of(const struct fft_plan *fft, const struct step *step, int direction)
{
    const struct local_stage *stage = step->data;
    const int before = side_before(direction);

    return (struct fft_run){
        .backward = direction == BACKWARD,
        .from_view = step->from == BUFFER_IN ? fft->ends[before].view : stage->views[before],
        .to_view = step->to == BUFFER_OUT ? fft->ends[!before].view : stage->views[!before],
        .scale = stage == stage_at(fft, direction, 0) ? fft->scales[direction] : 1,
        .dests = step->join == STEP_FUSED ? &stage->dests[direction] : NULL,
        .compact_input = step->from == BUFFER_IN && fft->ends[before].has_gaps,
    };
}

/** The buffer of the workspace that is not this one. */
static int other_buffer(int buffer)
{
    return buffer == 0;
}

static penna_status run_transform(const struct step *step, const struct execution *execution)
{
    enum { FROM, TO, OUT, OTHER, ROLES };
    const struct fft_plan *fft = (const struct fft_plan *)execution->plan;
    const struct local_stage *stage = step->data;
    const int buffers[] = {step->from, step->to, BUFFER_OUT,
                           other_buffer(step->to < 0 ? step->from : step->to)};
    struct fft_run run = run_of(fft, step, execution->arguments->direction);
    penna_status status = PENNA_OK;
    void *arrays[ROLES][PENNA_MAX_FIELDS];

    for (int role = FROM; role < (stage->uses_both_buffers ? ROLES : OTHER); role++)
        execution_locate(execution, buffers[role], arrays[role]);
    run.stream = execution->arguments->stream;
    run.arrays = execution->peer_outputs;
    for (int i = 0; i < execution->field_count && status == PENNA_OK; i++) {
        run.from = arrays[FROM][i];
        run.to = arrays[TO][i];
        run.array = arrays[OUT][i];
        /* No peer stores to the other buffer until this field's exchange begins. */
        run.scratch =
            stage->uses_both_buffers ? arrays[OTHER][i] : execution->workspace + fft->scratch_offset;
        status = fft->engine->run(stage->state, &run);
    }
    return status;
}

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

static const struct step_kind transform_step = {"transform", run_transform};
static const struct step_kind copy_step = {"copy", run_copy};

/** The state while one step list is built. */
struct list_builder {
    struct fft_plan *fft;
    struct step_list *list;
    int direction;
    int variant;
    bool assumes_fusion; /* fuse wherever it is allowed: the engine has not been asked yet */
    int buffer;          /* that holds the array after the steps so far */
    int next_job;
};

static void add_step(struct list_builder *builder, struct step step)
{
    step.from = builder->buffer;
    builder->buffer = step.to;
    steps_add(builder->list, step);
}

static void add_exchange(struct list_builder *builder, int to)
{
    add_step(builder, (struct step){.job = builder->fft->plan.jobs[builder->next_job++], .to = to});
}

static void add_copy(struct list_builder *builder, struct fft_end *end, int to)
{
    add_step(builder, (struct step){.kind = &copy_step,
                                    .to = to,
                                    .data = &end->copies,
                                    .passes = 1,
                                    .bytes = end->copies.sections->bytes});
}

/** Whether the engine can use the caller's array directly. @p unaligned is that array's CALL_* bit. */
static bool is_usable(const struct list_builder *builder, const struct fft_end *end, int unaligned)
{
    return !end->has_gaps && (builder->fft->engine->takes_any_view || end->dense) &&
           !(builder->variant & unaligned);
}

/** Whether the engine can supply the zeros of the dropped modes while it loads the caller's array. */
static bool fills_gaps(const struct list_builder *builder, const struct local_stage *stage)
{
    const struct fft_plan *fft = builder->fft;

    if (!fft->engine->fills_gaps || !stage->state || builder->variant & CALL_IN_UNALIGNED)
        return false;
    return builder->assumes_fusion
               ? fft->plan.array_bytes[SPECTRAL] / (int64_t)fft->complex_bytes <= UINT32_MAX
               : fft->engine->fills_gaps(stage->state);
}

static bool can_read_input(const struct list_builder *builder, const struct local_stage *stage,
                           bool writes_output)
{
    const struct fft_end *source = &builder->fft->ends[side_before(builder->direction)];
    const struct fft_end *target = &builder->fft->ends[!side_before(builder->direction)];
    const bool overwrites = writes_output && builder->variant & CALL_IN_PLACE;

    if (stage->real && builder->direction == BACKWARD) /* complex-to-real destroys its input */
        return false;
    if (source->has_gaps)
        return !overwrites && fills_gaps(builder, stage);
    return !(overwrites && (stage->real || !source->dense || !target->dense)) &&
           is_usable(builder, source, CALL_IN_UNALIGNED);
}

static bool can_scatter(const struct list_builder *builder, const struct local_stage *stage)
{
    const struct dest_list *dests = &stage->dests[builder->direction];

    return dests->count > 0 && (builder->assumes_fusion || dests->enabled);
}

/** While a fused step runs, peers store to the buffer that is not its `to`, so it must not use that one. */
static void join_to_exchange(const struct list_builder *builder, const struct local_stage *stage,
                             struct step *step)
{
    const penna_plan *plan = &builder->fft->plan;
    const struct job *job = plan->jobs[builder->next_job];
    const bool is_allowed = job->prepared.takes_producer && !stage->uses_both_buffers &&
                            (builder->buffer == BUFFER_IN || builder->buffer == step->to);

    step->recipe_bit =
        is_allowed && stage->dests[builder->direction].count > 0 ? RECIPE_UNFUSED << builder->next_job : 0;
    step->obstacle = stage->dests[builder->direction].obstacle;
    if (step->recipe_bit & ~plan->binding.recipe && can_scatter(builder, stage))
        step->join = STEP_FUSED;
    else if (job->exchange.fields < plan->fields)
        step->join = STEP_PIPELINED;
}

/** A transform, with a copy on either side where the engine cannot use the caller's array. */
static void add_transform(struct list_builder *builder, struct local_stage *stage, bool is_last)
{
    const int before = side_before(builder->direction);
    struct fft_end *target = &builder->fft->ends[!before];
    const bool writes_output = is_last && target->local && is_usable(builder, target, CALL_OUT_UNALIGNED);
    const bool copies_out = is_last && target->local && !writes_output;
    struct step step = {.kind = &transform_step,
                        .to = BUFFER_OUT,
                        .data = stage,
                        .passes = stage->axis_count,
                        .bytes = stage->bytes[!before],
                        .detail = stage->detail,
                        .uses_both_buffers = stage->uses_both_buffers};

    if (builder->buffer == BUFFER_IN && !can_read_input(builder, stage, writes_output))
        add_copy(builder, &builder->fft->ends[before], 0);
    if (!writes_output)
        step.to =
            builder->buffer == BUFFER_IN || stage->real ? other_buffer(builder->buffer) : builder->buffer;
    if (!is_last)
        join_to_exchange(builder, stage, &step);
    else if (copies_out && can_scatter(builder, stage) && !(builder->variant & CALL_OUT_UNALIGNED) &&
             !(builder->buffer == BUFFER_IN && builder->variant & CALL_IN_PLACE))
        step.join = STEP_FUSED;
    add_step(builder, step);
    if (copies_out)
        add_copy(builder, target, BUFFER_OUT);
}

static void list_steps(struct fft_plan *fft, int direction, int variant, bool assumes_fusion)
{
    const int before = side_before(direction);
    struct list_builder builder = {
        fft,       &fft->plan.lists[direction][variant], direction, variant, assumes_fusion,
        BUFFER_IN, direction * fft->plan.job_count / 2};

    *builder.list = (struct step_list){0};
    for (int position = 0; position < fft->stage_count; position++) {
        struct local_stage *stage = stage_at(fft, direction, position);

        if (position > 0 || !fft->ends[before].local)
            add_exchange(&builder, other_buffer(builder.buffer));
        if (stage->bytes[SPECTRAL] > 0)
            add_transform(&builder, stage, position == fft->stage_count - 1);
    }
    if (!fft->ends[!before].local)
        add_exchange(&builder, BUFFER_OUT);
}

void fft_list_steps(struct fft_plan *fft)
{
    for (int direction = FORWARD; direction < DIRECTIONS; direction++)
        for (int variant = 0; variant <= fft->plan.variants; variant++)
            list_steps(fft, direction, variant, false);
}

/** A peer cannot tell a fused exchange from a plain one, so each rank falls back on its own. */
static penna_status fuse_step(struct fft_plan *fft, const struct step *step, int direction)
{
    const struct platform *platform = &fft->plan.object.context->platform;
    const bool always = platform->settings.fft_fusion == PGAS_ALWAYS;
    struct local_stage *stage = step->data;
    struct dest_list *dests = step->join == STEP_FUSED ? &stage->dests[direction] : NULL;

    if (!fft->engine->fuse && dests)
        dests->enabled = true;
    if (!fft->engine->fuse ||
        fft->engine->fuse(stage->state, run_of(fft, step, direction), dests, always) == PENNA_OK)
        return PENNA_OK;
    if (dests)
        dests->obstacle = "its callbacks failed, as a warning has said";
    if (always)
        return PGAS_FAIL(PENNA_UNSUPPORTED, "PENNA_FFT_FUSION is always, and a step cannot be fused: %s",
                         pgas_message());
    if (!fft->has_warned)
        pgas_warn("rank %d leaves a step of an FFT unfused, and so slower: %s", platform->group.rank,
                  pgas_message());
    fft->has_warned = true;
    return PENNA_OK;
}

/* The list for aligned arrays out of place has every fusion that any other has. */
penna_status fft_fuse_steps(penna_plan *plan)
{
    struct fft_plan *fft = (struct fft_plan *)plan;
    const bool fuses = plan->object.context->platform.settings.fft_fusion != PGAS_NEVER;
    penna_status status = PENNA_OK;

    for (int direction = FORWARD; direction < DIRECTIONS && fuses; direction++) {
        const struct step_list *list = &plan->lists[direction][0];

        list_steps(fft, direction, 0, true);
        for (int i = 0; i < list->count && status == PENNA_OK; i++)
            if (list->steps[i].kind == &transform_step)
                status = fuse_step(fft, &list->steps[i], direction);
    }
    fft_list_steps(fft);
    return status;
}
