#include "decomp/fft/passes.h"

#include <string.h>

struct pass_role pass_role_of(const struct fft_plan *fft, int index, int count, int direction)
{
    const int before = side_before(direction);
    const penna_pointwise *operation = &fft->pointwise.given;

    if (!fft->fuses_operation || index != (fft->middle == PHYSICAL ? 0 : count - 1))
        return (struct pass_role){{before, !before}, false, 1, 1};
    if (before != fft->middle)
        return (struct pass_role){0};
    return (struct pass_role){{!before, !before}, true, operation->inputs, operation->outputs};
}

static struct pass_role role_in(const struct fft_plan *fft, const struct local_stage *stage, int direction)
{
    return pass_role_of(fft, (int)(stage - fft->stages), fft->stage_count, direction);
}

/** The view of a stage's array on that @p side, in that @p buffer. */
static struct view view_in(const struct fft_plan *fft, const struct local_stage *stage, int side, int buffer)
{
    return buffer < 0 ? fft->ends[side].view : stage->views[side];
}

void pass_call_read(const struct step *step, const struct execution *execution, struct pass_call *call)
{
    const struct fft_plan *fft = (const struct fft_plan *)execution->plan;
    const struct local_stage *stage = step->data;
    const struct pass_role role = role_in(fft, stage, step->direction);

    call->sets = execution->field_count / (role.has_operation ? role.outputs : 1);
    for (int i = 0; i < call->sets * role.inputs; i++)
        call->from[i] = execution_array(execution, step->from, execution->first_field + i);
    execution_locate(execution, step->to, call->to);
    call->views[0] = view_in(fft, stage, role.sides[0], step->from);
    call->views[1] = view_in(fft, stage, role.sides[1], step->to);
    call->scales[0] = fft_scale_of(fft, stage, !step->direction);
    call->scales[1] = fft_scale_of(fft, stage, step->direction);
    call->peers = step->join == STEP_FUSED ? &execution->peer_outputs : NULL;
    call->rows = execution->rows;
    call->stream = execution->arguments->stream;
    if (role.has_operation)
        pointwise_arguments(&fft->pointwise, execution->arguments->pointwise, &call->points);
}

/** Whether a pass can store each line where it loaded it. */
static bool works_in_place(const struct fft_plan *fft, const struct local_stage *stage,
                           const struct pass_role *role, int buffer)
{
    const struct view from = view_in(fft, stage, role->sides[0], buffer);
    const struct view to = view_in(fft, stage, role->sides[1], buffer);

    return (!stage->real || role->has_operation) && role->inputs == role->outputs &&
           memcmp(&from, &to, sizeof from) == 0;
}

void passes_add(struct list_builder *builder, struct local_stage *stage, bool is_last,
                const struct step_kind kinds[2], bool takes_handshake)
{
    struct fft_plan *fft = builder->fft;
    const struct pass_role role = role_in(fft, stage, builder->direction);
    const bool ends_list = is_last && builder->ends_in_output && fft->ends[role.sides[1]].local;
    struct step step = {.kind = &kinds[role.has_operation],
                        .to = BUFFER_OUT,
                        .data = stage,
                        .passes = 1,
                        .bytes = stage->bytes[role.sides[1]],
                        .detail = stage->detail,
                        .takes_handshake = takes_handshake,
                        .needs_all_fields = role.has_operation,
                        .takes_rows = !role.has_operation,
                        .row_axis = stage->row_axes[builder->direction]};

    if (builder->buffer == BUFFER_IN && builder->variant & CALL_IN_UNALIGNED)
        builder_add_copy(builder, &fft->ends[role.sides[0]], 0);

    const bool overwrites = builder->buffer == BUFFER_IN && builder->variant & CALL_IN_PLACE &&
                            !works_in_place(fft, stage, &role, BUFFER_IN);
    const bool writes_output = ends_list && !overwrites && !(builder->variant & CALL_OUT_UNALIGNED);
    if (!is_last)
        builder_join(builder, stage, true, &step);
    if (!writes_output)
        step.to = step.join == STEP_FUSED ||
                          (builder->buffer != BUFFER_IN && works_in_place(fft, stage, &role, builder->buffer))
                      ? builder->buffer
                      : other_buffer(builder->buffer);
    builder_add(builder, step);
    if (ends_list && !writes_output)
        builder_add_copy(builder, &fft->ends[role.sides[1]], BUFFER_OUT);
}

penna_status passes_fuse(struct fft_plan *fft, bool sizing)
{
    (void)sizing;
    fft_list_steps(fft);
    return PENNA_OK;
}
