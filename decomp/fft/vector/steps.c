/* An FFT's stages by the vector kernels, on the host. */
#include "decomp/fft/vector/pass.h"
#include "pgas/memory/room.h"

#include <stdlib.h>

enum {
    LARGEST_PLANE = 5 << 20, /* of all the fields that a pass holds at once */
    SMALL_BYTES = 4 << 20    /* of tables and buffers, which need no look at the node's memory */
};

struct vector_plan {
    struct line_plan lines[3]; /* by axis */
    struct vector_pass passes[3][DIRECTIONS];
    struct thread_buffers buffers;
};

static void size_line(const struct fft_problem *problem, const struct stage *stage, int axis,
                      struct line_plan *line)
{
    const int parts = stage->stays_real ? 1 : 2;
    const int64_t cells = stage->sides[PHYSICAL].tiling.dims[axis];
    struct gaps dropped;

    fft_drop_modes(problem, axis, &dropped);
    *line = (struct line_plan){
        .kind = problem->kinds[axis],
        .length = problem->lengths[axis],
        .single = problem->single,
        .sides = {{axis == problem->real_axis ? 1 : parts, cells, cells, problem->lengths[axis] - cells},
                  {parts, problem->spectral_dims[axis], dropped.index[axis], dropped.cells[axis]}},
    };
    line_plan_size(line);
}

static void size_stage(struct fft_plan *fft, const struct fft_problem *problem, const struct stage *stage,
                       int index)
{
    struct vector_plan *plan = fft->method_state;
    const struct platform *platform = fft_platform(fft);

    for (int axis = 0; axis < 3; axis++)
        if (stage->axes[axis])
            size_line(problem, stage, axis, &plan->lines[axis]);
    for (int direction = 0; direction < DIRECTIONS; direction++) {
        const struct pass_role role = pass_role_of(fft, index, fft->stage_count, direction);
        struct vector_pass *pass = &plan->passes[index][direction];

        if (role.inputs == 0)
            continue;
        vector_pass_size(platform, stage, plan->lines, role, pass);
        fft->stages[index].row_axes[direction] = pass->sweeps->axes[ALONG_ROWS];
        plan->buffers.stride = max64(plan->buffers.stride, vector_pass_bytes(pass));
        fft->stages[index].dests[direction].enabled = platform->settings.fft_fusion != PGAS_NEVER;
        if (role.has_operation)
            fft->pointwise.partial_count = vector_pass_partials(pass) * fft->pointwise.sets;
    }
}

static penna_status allocate(const struct platform *platform, struct vector_plan *plan)
{
    const size_t buffer_bytes = (size_t)(plan->buffers.stride * plan->buffers.threads);
    size_t bytes = buffer_bytes;
    void *memory = NULL;

    for (int axis = 0; axis < 3; axis++)
        bytes += (size_t)line_plan_bytes(&plan->lines[axis]);

    penna_status status =
        bytes > SMALL_BYTES ? pgas_host_has_room(bytes, &platform->team.node.sharers) : PENNA_OK;
    if (status == PENNA_OK)
        status = pgas_space_host.allocate(PGAS_IN_SPACE, buffer_bytes, &memory);
    plan->buffers.memory = memory;
    for (int axis = 0; axis < 3 && status == PENNA_OK; axis++)
        if (plan->lines[axis].length > 0)
            status = line_plan_fill(&plan->lines[axis]);
    return status;
}

static penna_status prepare(struct fft_plan *fft, const struct fft_problem *problem,
                            const struct stage_list *list)
{
    struct vector_plan *plan = pgas_calloc(1, sizeof *plan);

    fft->method_state = plan;
    if (!plan)
        return PENNA_NO_MEMORY;
    for (int axis = 0; axis < 3; axis++) /* so that no size overflows */
        if (is_transform(problem->kinds[axis]) && !pgas_host_could_hold(problem->lengths[axis]))
            return PGAS_FAIL(PENNA_NO_MEMORY, "out of host memory for a line of %lld cells",
                             (long long)problem->lengths[axis]);
    plan->buffers.threads = fft_platform(fft)->team.device.threads;
    for (int i = 0; i < list->count; i++)
        if (fft->stages[i].bytes[SPECTRAL] > 0)
            size_stage(fft, problem, &list->stages[i], i);
    return allocate(fft_platform(fft), plan);
}

static penna_status run_pass(const struct step *step, const struct execution *execution)
{
    const struct fft_plan *fft = (const struct fft_plan *)execution->plan;
    const struct vector_plan *plan = fft->method_state;
    const struct local_stage *stage = step->data;
    struct pass_call call;

    pass_call_read(step, execution, &call);
    if (call.sets > 0)
        vector_pass_run(&plan->passes[stage - fft->stages][step->direction], &call,
                        &stage->dests[step->direction], &fft->pointwise, &plan->buffers);
    return PENNA_OK;
}

static void add_stage(struct list_builder *builder, struct local_stage *stage, bool is_last)
{
    static const struct step_kind kinds[] = {{"lines", run_pass}, {"lines with operation", run_pass}};

    passes_add(builder, stage, is_last, kinds, false);
}

static void release(struct fft_plan *fft)
{
    struct vector_plan *plan = fft->method_state;

    if (!plan)
        return;
    for (int axis = 0; axis < 3; axis++)
        line_plan_release(&plan->lines[axis]);
    pgas_space_host.release(PGAS_IN_SPACE, plan->buffers.memory);
    free(plan);
}

const struct fft_method fft_method_vector = {
    .name = "Penna's vector kernels",
    .largest_plane = LARGEST_PLANE,
    .takes_any_alignment = true,
    .prepare = prepare,
    .add_stage = add_stage,
    .fuse = passes_fuse,
    .release = release,
};
