/* An FFT's stages by the line kernel, on a GPU. */
#include "decomp/fft/passes.h"

/* With fewer cells, the seconds that kernels take to compile are seldom won back. */
enum { FEWEST_CELLS = 1 << 16 };

static bool suits(const struct library_settings *settings, const struct fft_problem *problem)
{
    for (int axis = 0; axis < 3; axis++)
        if (is_transform(problem->kinds[axis]) && problem->kinds[axis] != PENNA_FFT_FOURIER)
            return false;
    return settings->fft_kernels == PGAS_ALWAYS ||
           (settings->fft_fusion != PGAS_NEVER && cells_in(problem->lengths) >= FEWEST_CELLS);
}

static bool choose_passes(struct fft_plan *fft, const struct fft_problem *problem,
                          const struct stage_list *list)
{
    for (int i = 0; i < list->count * DIRECTIONS; i++) {
        const int index = i / DIRECTIONS;
        const int direction = i % DIRECTIONS;
        const struct pass_role role = pass_role_of(fft, index, list->count, direction);
        struct line_pass *pass = &fft->stages[index].passes[direction];
        enum line_action action = direction == FORWARD ? ACTION_FORWARD : ACTION_BACKWARD;

        *pass = (struct line_pass){0};
        if (role.has_operation)
            action = fft->middle == PHYSICAL ? ACTION_PRODUCT : ACTION_CONVOLUTION;
        if (role.inputs > 0 && !line_pass_choose(fft_platform(fft), problem, list, index, action, pass))
            return false;
    }
    return true;
}

static penna_status describe_passes(struct fft_plan *fft, const struct fft_problem *problem,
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
        stage->row_axes[i % DIRECTIONS] = pass->axes[ALONG_ROWS];
        dests->enabled &= platform->settings.fft_fusion != PGAS_NEVER;
        if (has_operation(pass))
            fft->pointwise.partial_count = line_pass_blocks(platform, pass, fft->pointwise.sets);
    }
    return status;
}

static penna_status run_pass(const struct step *step, const struct execution *execution)
{
    const struct local_stage *stage = step->data;
    struct pass_call call;

    pass_call_read(step, execution, &call);
    return line_pass_run(&execution->plan->object.context->platform, &stage->passes[step->direction], &call);
}

static void add_stage(struct list_builder *builder, struct local_stage *stage, bool is_last)
{
    static const struct step_kind kinds[] = {{"lines", run_pass}, {"lines with operation", run_pass}};

    passes_add(builder, stage, is_last, kinds, stage->passes[builder->direction].waits);
}

static void release(struct fft_plan *fft)
{
    for (int i = 0; i < 3 * DIRECTIONS; i++)
        line_pass_release(fft_platform(fft), &fft->stages[i / DIRECTIONS].passes[i % DIRECTIONS]);
}

const struct fft_method fft_method_lines = {
    .name = "Penna's kernels",
    .suits = suits,
    .choose_passes = choose_passes,
    .describe_passes = describe_passes,
    .prepare = prepare,
    .add_stage = add_stage,
    .fuse = passes_fuse,
    .release = release,
};
