#include "decomp/fft/library.h"

enum { SMALL_SCRATCH = 16 }; /* a work area under 1/16 of a field is allocated, to allow fusion */

static bool has_only_fourier(const struct fft_problem *problem, const struct stage *stage)
{
    for (int axis = 0; axis < 3; axis++)
        if (stage->axes[axis] && problem->kinds[axis] != PENNA_FFT_FOURIER)
            return false;
    return true;
}

static penna_status prepare_engine(struct fft_plan *fft, const struct fft_problem *problem,
                                   const struct stage_list *list)
{
    const struct platform *platform = fft_platform(fft);
    const int64_t field_bytes = fft->plan.field_bytes;
    const bool has_two_buffers = fft->scratch_offset > field_bytes * fft->plan.fields;
    penna_status status = PENNA_OK;

    for (int i = 0; i < list->count && status == PENNA_OK; i++) {
        const struct stage *stage = &list->stages[i];
        const struct array physical = layout_array(&stage->sides[PHYSICAL], platform->group.rank);
        const struct fft_shape shape = stage_shape(problem, stage, physical.interior.extent);
        struct local_stage *local = &fft->stages[i];
        int64_t scratch = 0;

        if (local->bytes[SPECTRAL] > 0 && local->axis_count > 0)
            status = fft->engine->prepare(&shape, platform, &local->state, &scratch);
        local->uses_both_buffers = has_two_buffers && !local->real && has_only_fourier(problem, stage) &&
                                   scratch > field_bytes / SMALL_SCRATCH && scratch <= field_bytes;
        if (!local->uses_both_buffers)
            fft->scratch_bytes = max64(fft->scratch_bytes, scratch);
        local->scatters_directly =
            local->state && fft->engine->scatters_directly && fft->engine->scatters_directly(local->state);
    }
    return status;
}

/** The engine's arguments for a transform step, without the pointers. */
static struct fft_run run_of(const struct fft_plan *fft, const struct step *step)
{
    const struct local_stage *stage = step->data;
    const int direction = step->direction;
    const int before = side_before(direction);

    return (struct fft_run){
        .backward = direction == BACKWARD,
        .from_view = step->from == BUFFER_IN ? fft->ends[before].view : stage->views[before],
        .to_view = step->to == BUFFER_OUT ? fft->ends[!before].view : stage->views[!before],
        .scale = fft_scale_of(fft, stage, direction),
        .dests = step->join == STEP_FUSED ? &stage->dests[direction] : NULL,
        .compact_input = step->from == BUFFER_IN && fft->ends[before].has_gaps,
    };
}

static penna_status run_transform(const struct step *step, const struct execution *execution)
{
    enum { FROM, TO, OUT, OTHER, ROLES };
    const struct fft_plan *fft = (const struct fft_plan *)execution->plan;
    const struct local_stage *stage = step->data;
    const int buffers[] = {step->from, step->to,
                           step->join == STEP_FUSED && !step[1].job ? BUFFER_OUT : step->to,
                           other_buffer(step->to < 0 ? step->from : step->to)};
    const struct peer_outputs *peers = &execution->peer_outputs;
    struct fft_run run = run_of(fft, step);
    penna_status status = PENNA_OK;
    void *arrays[ROLES][PENNA_MAX_FIELDS];

    for (int role = FROM; role < (stage->uses_both_buffers ? ROLES : OTHER); role++)
        execution_locate(execution, buffers[role], arrays[role]);
    run.stream = execution->arguments->stream;
    for (int i = 0; i < execution->field_count && status == PENNA_OK; i++) {
        run.from = arrays[FROM][i];
        run.to = step->to == step->from && (step->from == BUFFER_IN || stage->real) ? NULL : arrays[TO][i];
        run.arrays = peers->arrays ? peers->arrays + (ptrdiff_t)i * peers->links : NULL;
        run.array = arrays[OUT][i];
        /* No peer stores to the other buffer until this field's exchange begins. */
        run.scratch =
            stage->uses_both_buffers ? arrays[OTHER][i] : execution->workspace + fft->scratch_offset;
        status = fft->engine->run(stage->state, &run);
    }
    return status;
}

static const struct step_kind transform_step = {"transform", run_transform};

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
    return builder->assumes_fusion ? fft->ends[SPECTRAL].bytes / (int64_t)fft->complex_bytes <= UINT32_MAX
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

/** A transform, with a copy on either side where the engine cannot use the caller's array. A stage with no
 * axis is those copies alone. */
static void add_transform(struct list_builder *builder, struct local_stage *stage, bool is_last)
{
    const int before = side_before(builder->direction);
    struct fft_end *target = &builder->fft->ends[!before];
    const bool ends_list = is_last && builder->ends_in_output && target->local;
    const bool writes_output =
        ends_list && stage->axis_count > 0 && is_usable(builder, target, CALL_OUT_UNALIGNED);
    const bool copies_out = ends_list && !writes_output;
    struct step step = {.kind = &transform_step,
                        .to = BUFFER_OUT,
                        .data = stage,
                        .passes = stage->axis_count,
                        .bytes = stage->bytes[!before],
                        .detail = stage->detail,
                        .uses_both_buffers = stage->uses_both_buffers};

    if (builder->buffer == BUFFER_IN &&
        (stage->axis_count == 0 || !can_read_input(builder, stage, writes_output)))
        builder_add_copy(builder, &builder->fft->ends[before], 0);
    if (!writes_output)
        step.to =
            builder->buffer == BUFFER_IN || stage->real ? other_buffer(builder->buffer) : builder->buffer;
    if (!is_last)
        builder_join(
            builder, stage,
            stage->scatters_directly ||
                (!stage->uses_both_buffers && (builder->buffer == BUFFER_IN || builder->buffer == step.to)),
            &step);
    if (step.join == STEP_FUSED && stage->scatters_directly)
        step.to = builder->buffer;
    if (copies_out && !builder->fft->plan.works_in_output && builder_can_scatter(builder, stage) &&
        !(builder->variant & CALL_OUT_UNALIGNED) &&
        !(builder->buffer == BUFFER_IN && builder->variant & CALL_IN_PLACE))
        step.join = STEP_FUSED;
    if (stage->axis_count > 0)
        builder_add(builder, step);
    if (copies_out)
        builder_add_copy(builder, target, BUFFER_OUT);
}

/** A peer cannot tell a fused exchange from a plain one, so each rank falls back on its own. */
static penna_status fuse_step(struct fft_plan *fft, const struct step *step)
{
    const struct platform *platform = fft_platform(fft);
    const bool always = platform->settings.fft_fusion == PGAS_ALWAYS;
    struct local_stage *stage = step->data;
    struct dest_list *dests = step->join == STEP_FUSED ? &stage->dests[step->direction] : NULL;

    if (!fft->engine->fuse && dests)
        dests->enabled = true;
    if (!fft->engine->fuse || fft->engine->fuse(stage->state, run_of(fft, step), dests, always) == PENNA_OK)
        return PENNA_OK;
    if (dests)
        dests->obstacle = "its callbacks failed, as a warning has said";
    if (always)
        return PGAS_FAIL(PENNA_UNSUPPORTED, "PENNA_FFT_FUSION is always, and a step cannot be fused: %s",
                         pgas_message());
    pgas_error_keep(&fft->plan.unfused, PENNA_UNSUPPORTED);
    return PENNA_OK;
}

/* The list for aligned arrays out of place has every fusion that any other has. */
static penna_status fuse_steps(struct fft_plan *fft, bool sizing)
{
    const bool fuses = fft_platform(fft)->settings.fft_fusion != PGAS_NEVER && !(sizing && fft->engine->fuse);
    penna_status status = PENNA_OK;

    for (int index = 0; index < fft_list_count(fft) && fuses; index++) {
        const struct step_list *list = &fft->plan.lists[index][0];

        fft_list_one(fft, index, 0, true);
        for (int i = 0; i < list->count && status == PENNA_OK; i++)
            if (list->steps[i].kind == &transform_step)
                status = fuse_step(fft, &list->steps[i]);
    }
    fft_list_steps(fft);
    return status;
}

static void release(struct fft_plan *fft)
{
    for (struct local_stage *stage = fft->stages; stage < fft->stages + fft->stage_count; stage++) {
        for (struct dest_list *dests = stage->dests; dests < stage->dests + DIRECTIONS; dests++)
            if (dests->scatter_map)
                fft->engine->release_scatter_map(dests);
        if (stage->state)
            fft->engine->release(stage->state);
    }
}

const struct fft_method fft_method_library = {
    .prepare = prepare_engine, .add_stage = add_transform, .fuse = fuse_steps, .release = release};
