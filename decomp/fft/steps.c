#include "decomp/fft/steps.h"

#include "decomp/plan/execute.h"

/** What the engine is asked to do in a transform step, but for the arrays. The first of a direction scales,
 * since on a GPU it is the likeliest to be fused, and then scaling is free. */
static struct fft_run run_of(const struct fft_plan *fft, const struct step *step, int direction)
{
    const struct local_stage *stage = step->data;
    const int before = side_before(direction);

    return (struct fft_run){
        .backward = direction == BACKWARD,
        .from_view = step->from == BUFFER_IN ? fft->ends[before].view : stage->views[before],
        .to_view = step->to == BUFFER_OUT ? fft->ends[!before].view : stage->views[!before],
        .scale = stage == stage_at(fft, direction, 0) ? fft->scales[direction] : 1,
        .outlets = step->join == STEP_FUSED ? &stage->outlets[direction] : NULL,
        .lacks_gaps = step->from == BUFFER_IN && fft->ends[before].has_gaps,
    };
}

/** The buffer of the workspace that is not this one. */
static int other_buffer(int buffer)
{
    return buffer == 0;
}

static penna_status run_transform(const struct step *step, const struct execution *execution)
{
    enum { FROM, TO, OUT, SPARE, ROLES };
    const struct fft_plan *fft = (const struct fft_plan *)execution->plan;
    const struct local_stage *stage = step->data;
    const int buffers[] = {step->from, step->to, BUFFER_OUT,
                           other_buffer(step->to < 0 ? step->from : step->to)};
    struct fft_run run = run_of(fft, step, execution->arguments->direction);
    penna_status status = PENNA_OK;
    void *arrays[ROLES][PENNA_MAX_FIELDS];

    for (int role = FROM; role < (stage->borrows_scratch ? ROLES : SPARE); role++)
        execution_locate(execution, buffers[role], arrays[role]);
    run.stream = execution->arguments->stream;
    run.arrays = execution->peer_outputs;
    for (int i = 0; i < execution->field_count && status == PENNA_OK; i++) {
        run.from = arrays[FROM][i];
        run.to = arrays[TO][i];
        run.array = arrays[OUT][i];
        /* No peer stores to the spare buffer until this field's exchange begins. */
        run.scratch = stage->borrows_scratch ? arrays[SPARE][i] : execution->workspace + fft->scratch_offset;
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

/** One list, as it is being made. */
struct lister {
    struct fft_plan *fft;
    struct step_list *list;
    int direction;
    int variant;
    bool assumes_fusion; /* wherever it is allowed, before the engine has been asked */
    int buffer;          /* that holds the array after the steps so far */
    int next_job;
};

static void add_step(struct lister *lister, struct step step)
{
    step.from = lister->buffer;
    lister->buffer = step.to;
    steps_add(lister->list, step);
}

static void add_exchange(struct lister *lister, int to)
{
    add_step(lister, (struct step){.job = lister->fft->plan.jobs[lister->next_job++], .to = to});
}

static void add_copy(struct lister *lister, struct fft_end *end, int to)
{
    add_step(lister, (struct step){.kind = &copy_step,
                                   .to = to,
                                   .data = &end->copies,
                                   .passes = 1,
                                   .bytes = end->copies.sections->bytes});
}

/** Whether the engine can work on the caller's array as it is, unless the call is @p unaligned there. */
static bool is_usable(const struct lister *lister, const struct fft_end *end, int unaligned)
{
    return !end->has_gaps && (lister->fft->engine->takes_any_view || end->dense) &&
           !(lister->variant & unaligned);
}

/** Whether the engine can put in the zeros of the dropped modes as it loads the caller's array. */
static bool fills_gaps(const struct lister *lister, const struct local_stage *stage)
{
    const struct fft_plan *fft = lister->fft;

    if (!fft->engine->fills_gaps || !stage->state || lister->variant & CALL_IN_UNALIGNED)
        return false;
    return lister->assumes_fusion
               ? fft->plan.array_bytes[SPECTRAL] / (int64_t)fft->complex_bytes <= UINT32_MAX
               : fft->engine->fills_gaps(stage->state);
}

static bool can_read_input(const struct lister *lister, const struct local_stage *stage, bool writes_output)
{
    const struct fft_end *source = &lister->fft->ends[side_before(lister->direction)];
    const struct fft_end *goal = &lister->fft->ends[!side_before(lister->direction)];
    const bool overwrites = writes_output && lister->variant & CALL_IN_PLACE;

    if (stage->real && lister->direction == BACKWARD) /* it would destroy it */
        return false;
    if (source->has_gaps)
        return !overwrites && fills_gaps(lister, stage);
    return !(overwrites && (stage->real || !source->dense || !goal->dense)) &&
           is_usable(lister, source, CALL_IN_UNALIGNED);
}

static bool can_scatter(const struct lister *lister, const struct local_stage *stage)
{
    const struct outlets *outlets = &stage->outlets[lister->direction];

    return outlets->count > 0 && (lister->assumes_fusion || outlets->open);
}

/** Peers store to the buffer that is not the step's `to` while a fused step runs, so it must not need that.
 */
static void join_to_exchange(const struct lister *lister, const struct local_stage *stage, struct step *step)
{
    const penna_plan *plan = &lister->fft->plan;
    const struct job *job = plan->jobs[lister->next_job];
    const bool is_allowed = job->prepared.takes_producer && !stage->borrows_scratch &&
                            (lister->buffer == BUFFER_IN || lister->buffer == step->to);

    step->recipe_bit =
        is_allowed && stage->outlets[lister->direction].count > 0 ? RECIPE_UNFUSED << lister->next_job : 0;
    if (step->recipe_bit & ~plan->binding.recipe && can_scatter(lister, stage))
        step->join = STEP_FUSED;
    else if (job->exchange.fields < plan->fields)
        step->join = STEP_PIPELINED;
}

/** A transform, with a copy on either side where the engine cannot use the caller's array. */
static void add_transform(struct lister *lister, struct local_stage *stage, bool is_last)
{
    const int before = side_before(lister->direction);
    struct fft_end *goal = &lister->fft->ends[!before];
    const bool writes_output = is_last && goal->local && is_usable(lister, goal, CALL_OUT_UNALIGNED);
    const bool copies_out = is_last && goal->local && !writes_output;
    struct step step = {.kind = &transform_step,
                        .to = BUFFER_OUT,
                        .data = stage,
                        .passes = stage->axis_count,
                        .bytes = stage->bytes[!before],
                        .detail = stage->detail};

    if (lister->buffer == BUFFER_IN && !can_read_input(lister, stage, writes_output))
        add_copy(lister, &lister->fft->ends[before], 0);
    if (!writes_output)
        step.to = lister->buffer == BUFFER_IN || stage->real ? other_buffer(lister->buffer) : lister->buffer;
    if (!is_last)
        join_to_exchange(lister, stage, &step);
    else if (copies_out && can_scatter(lister, stage) && !(lister->variant & CALL_OUT_UNALIGNED) &&
             !(lister->buffer == BUFFER_IN && lister->variant & CALL_IN_PLACE))
        step.join = STEP_FUSED;
    add_step(lister, step);
    if (copies_out)
        add_copy(lister, goal, BUFFER_OUT);
}

static void list_steps(struct fft_plan *fft, int direction, int variant, bool assumes_fusion)
{
    const int before = side_before(direction);
    struct lister lister = {
        fft,       &fft->plan.lists[direction][variant], direction, variant, assumes_fusion,
        BUFFER_IN, direction * fft->plan.job_count / 2};

    *lister.list = (struct step_list){0};
    for (int place = 0; place < fft->stage_count; place++) {
        struct local_stage *stage = stage_at(fft, direction, place);

        if (place > 0 || !fft->ends[before].local)
            add_exchange(&lister, other_buffer(lister.buffer));
        if (stage->bytes[SPECTRAL] > 0)
            add_transform(&lister, stage, place == fft->stage_count - 1);
    }
    if (!fft->ends[!before].local)
        add_exchange(&lister, BUFFER_OUT);
}

void fft_list_steps(struct fft_plan *fft)
{
    for (int direction = FORWARD; direction < DIRECTIONS; direction++)
        for (int variant = 0; variant <= fft->plan.variants; variant++)
            list_steps(fft, direction, variant, false);
}

/** A fused step and a plain exchange look the same to a peer, so each rank fares as it can. */
static penna_status fuse_step(struct fft_plan *fft, const struct step *step, int direction)
{
    const struct platform *platform = &fft->plan.object.context->platform;
    const bool always = platform->settings.fft_fusion == PGAS_ALWAYS;
    struct local_stage *stage = step->data;
    struct outlets *outlets = step->join == STEP_FUSED ? &stage->outlets[direction] : NULL;

    if (!fft->engine->fuse && outlets)
        outlets->open = true;
    if (!fft->engine->fuse ||
        fft->engine->fuse(stage->state, run_of(fft, step, direction), outlets, always) == PENNA_OK)
        return PENNA_OK;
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
