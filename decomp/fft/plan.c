#include "decomp/backends/fallback.h"
#include "decomp/fft/arrays.h"
#include "decomp/fft/layouts.h"
#include "decomp/fft/library.h"
#include "decomp/fft/overlap.h"
#include "decomp/fft/pointwise/steps.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

/** Undoes the choice of a method. */
static void release_method(struct fft_plan *fft)
{
    if (fft->method)
        fft->method->release(fft);
    for (int i = 0; i < PROGRAMS; i++)
        program_release(fft_platform(fft), &fft->programs[i]);
    fft->fuses_operation = false;
}

void fft_plan_release(penna_plan *plan)
{
    struct fft_plan *fft = (struct fft_plan *)plan;

    release_method(fft);
    for (int i = 0; i < fft->stage_count * DIRECTIONS; i++)
        free(fft->stages[i / DIRECTIONS].dests[i % DIRECTIONS].list);
    pointwise_release(fft_platform(fft), &fft->pointwise);
    for (int side = PHYSICAL; side <= SPECTRAL; side++)
        copy_list_release(&fft->ends[side].copies);
    layout_release(&fft->spectrum.layout);
    box_tree_release(&fft->spectrum.bricks);
}

/** A convolution's two directions always make up 1 / N. */
static void set_scales(struct fft_plan *fft, int scaling)
{
    const double n = fft->info.normalisation;
    const double otherwise = scaling == PENNA_SCALE_UNITARY ? 1 / sqrt(n) : 1;
    const bool backward =
        scaling == PENNA_SCALE_BACKWARD || (scaling == PENNA_SCALE_NONE && fft->middle == SPECTRAL);

    fft->scales[FORWARD] = scaling == PENNA_SCALE_FORWARD ? 1 / n : otherwise;
    fft->scales[BACKWARD] = backward ? 1 / n : otherwise;
}

/** Collective. Compiles what the plan and its method need. */
static penna_status load_programs(struct fft_plan *fft, const struct fft_problem *problem,
                                  const struct stage_list *list, penna_status status)
{
    if (!fft->method->describe_passes && !fft_has_operation(fft))
        return status;
    if (status == PENNA_OK && fft->method->describe_passes)
        status = fft->method->describe_passes(fft, problem, list);
    if (status == PENNA_OK && fft_has_operation(fft))
        status = pointwise_describe_steps(fft, fft_middle_layout(fft, problem, list).order);
    return programs_load(fft_platform(fft), fft->programs, PROGRAMS, status);
}

static bool has_transforms(const struct fft_problem *problem)
{
    return is_transform(problem->kinds[0]) || is_transform(problem->kinds[1]) ||
           is_transform(problem->kinds[2]);
}

static bool can_choose_passes(struct fft_plan *fft, const struct fft_problem *problem,
                              const struct stage_list *list, bool fuses_operation)
{
    fft->fuses_operation = fuses_operation;
    return !fft->method->choose_passes || fft->method->choose_passes(fft, problem, list);
}

/** Collective. Makes the @p list for Penna's own kernels, and leaves `by_passes` set if they serve on all
 * ranks. */
static penna_status choose_passes(struct fft_plan *fft, struct fft_problem *problem, bool for_tuner,
                                  struct stage_list *list)
{
    enum { CANNOT_TRANSFORM, CANNOT_FUSE, NO_ENGINE };
    struct platform *platform = fft_platform(fft);
    const bool asks_for_engine = fft->plan.binding.recipe & RECIPE_LIBRARY;
    int64_t obstacles[] = {true, true,
                           (for_tuner || asks_for_engine) && fft_engine_probe(fft->engine) != PENNA_OK};

    problem->by_passes = has_transforms(problem) && platform->settings.fft_kernels != PGAS_NEVER &&
                         (!fft->method->suits || fft->method->suits(&platform->settings, problem));
    problem->largest_plane = fft->method->largest_plane;
    penna_status status = problem->by_passes ? stage_list_create(problem, list) : PENNA_OK;
    if (status == PENNA_OK && problem->by_passes)
        status = passes_lay_out(problem, list);
    if (status == PENNA_OK && problem->by_passes) {
        obstacles[CANNOT_TRANSFORM] = !can_choose_passes(fft, problem, list, false);
        obstacles[CANNOT_FUSE] = !fft_has_operation(fft) || !list->local[fft->middle] ||
                                 platform->settings.fft_fusion == PGAS_NEVER ||
                                 !can_choose_passes(fft, problem, list, true);
    }
    status = pgas_agree_on_largest(&platform->group, status, obstacles, PGAS_COUNT(obstacles));
    problem->by_passes = status == PENNA_OK && !obstacles[CANNOT_TRANSFORM];
    if (problem->by_passes && !obstacles[NO_ENGINE]) {
        fft->plan.planned_bits = RECIPE_LIBRARY;
        problem->by_passes = !asks_for_engine;
    }
    if (problem->by_passes)
        can_choose_passes(fft, problem, list, !obstacles[CANNOT_FUSE]);
    return status;
}

/** Collective. Kernels that fail to compile or load leave an FFT to the engine, which needs none. */
static penna_status try_passes(struct fft_plan *fft, struct fft_problem *problem, bool for_tuner,
                               struct stage_list *list)
{
    struct platform *platform = fft_platform(fft);
    int64_t insists = platform->settings.fft_kernels == PGAS_ALWAYS || fft_has_operation(fft);
    penna_status status = choose_passes(fft, problem, for_tuner, list);

    if (status != PENNA_OK || !problem->by_passes)
        return status;
    status = pgas_agree_on_largest(&platform->group, PENNA_OK, &insists, 1);
    if (status == PENNA_OK)
        status = load_programs(fft, problem, list, PENNA_OK);
    if (status != PENNA_SYSTEM_ERROR || insists || pgas_group_health(&platform->group) != PENNA_OK)
        return status;
    if (fallback_should_warn(platform, WARNED_OF_FFT_LIBRARY))
        pgas_warn("an FFT is left to %s, and so slower: %s", problem->engine->name, pgas_message());
    problem->by_passes = false;
    fft->plan.planned_bits = 0;
    return PENNA_OK;
}

/** Local. Notes for the tuner whether RECIPE_OTHER_ORDER would change the order of some stage. */
static penna_status note_other_order(struct fft_plan *fft, struct fft_problem problem,
                                     const struct stage_list *list)
{
    struct stage_list other;

    problem.other_order = !problem.other_order;
    const penna_status status = stage_list_create(&problem, &other);
    for (int i = 0; i < list->count && status == PENNA_OK; i++)
        if (memcmp(list->stages[i].sides->order, other.stages[i].sides->order, sizeof(int[3])) != 0)
            fft->plan.planned_bits |= RECIPE_OTHER_ORDER;
    stage_list_release(&other);
    return status;
}

/** Collective, with a local status. Chooses the method, and makes its stages and programs. */
static penna_status choose_method(struct fft_plan *fft, struct fft_problem *problem, bool for_tuner,
                                  struct stage_list *list)
{
    fft->method = fft_platform(fft)->memory->own_fft;
    fft->plan.method = fft->method->name;

    penna_status status = try_passes(fft, problem, for_tuner, list);
    if (status != PENNA_OK || problem->by_passes)
        return status;
    release_method(fft);
    fft->method = &fft_method_library;
    fft->plan.method = problem->engine->name;
    problem->largest_plane = 0;
    stage_list_release(list);
    status = has_transforms(problem) ? fft_engine_probe(fft->engine) : PENNA_OK;
    if (status != PENNA_OK && fft_platform(fft)->settings.fft_kernels == PGAS_NEVER)
        status = PGAS_FAIL(status, "PENNA_FFT_KERNELS is never, and %s", pgas_message());
    if (status == PENNA_OK)
        status = stage_list_create(problem, list);
    if (status == PENNA_OK && for_tuner)
        status = note_other_order(fft, *problem, list);
    return load_programs(fft, problem, list, status);
}

/** The line kernel needs only that an array be aligned to its cells, as those of an operation must be. */
static void set_variants(struct fft_plan *fft, const struct fft_problem *problem)
{
    const bool takes_all = problem->by_passes ? fft->method->takes_any_alignment || fft_has_operation(fft)
                                              : fft->engine->takes_any_view;

    fft->plan.alignment = takes_all ? 0 : fft->complex_bytes;
    fft->plan.variants = takes_all ? CALL_IN_PLACE : CALL_IN_PLACE | CALL_IN_UNALIGNED | CALL_OUT_UNALIGNED;
}

/** Everything that needs no FFTW or cuFFT plan: the exchanges, the steps, and the size of their buffers. */
static penna_status build_steps(struct fft_plan *fft, const struct fft_problem *problem,
                                const struct stage_list *list)
{
    static const double usual_lengths[3] = {0};
    penna_status status = layout_copy(&list->spectrum, &fft->spectrum.layout);

    if (status == PENNA_OK && list->spectrum.tiling.bricks)
        status = box_tree_create(&list->spectrum.tiling, &fft->spectrum.bricks);
    if (status == PENNA_OK)
        status = fft_connect_arrays(fft, problem, list);
    if (status == PENNA_OK && fft->middle_steps) {
        const struct layout middle = fft_middle_layout(fft, problem, list);

        status = fft->middle_steps->connect(fft, &middle, problem->for_middle);
    }
    if (status != PENNA_OK)
        return status;

    const struct array modes = layout_own_array(&fft->spectrum);
    fft->modes = point_map_of(problem, SPECTRAL, &modes, usual_lengths);
    for (int side = PHYSICAL; side <= SPECTRAL; side++)
        fft->plan.array_bytes[side] = fft->ends[fft->middle == NO_MIDDLE ? side : !fft->middle].bytes;
    set_variants(fft, problem);
    fft->plan.works_in_output = problem->work_in_output;
    fft->info.output_bytes = problem->work_in_output ? fft->plan.field_bytes : 0;
    fft_list_steps(fft);
    fft->scratch_offset = plan_buffer_bytes(&fft->plan);
    return PENNA_OK;
}

static penna_status prepare_operation(struct fft_plan *fft, const struct fft_problem *problem,
                                      const struct stage_list *list)
{
    const int rank = fft_platform(fft)->group.rank;
    const struct layout middle = fft_middle_layout(fft, problem, list);
    const struct array values = layout_array(&middle, rank);
    const struct array callers = layout_array(callers_layout(problem, list, fft->middle), rank);

    fft->pointwise.map = point_map_of(problem, fft->middle, &callers, fft->pointwise.given.lengths);
    fft->pointwise.array_cells = callers.count;
    return pointwise_prepare_steps(fft, &values);
}

/* The engine plans last, since a long line can take it minutes. */
penna_status fft_plan_build(struct fft_plan *fft, struct fft_problem *problem, int scaling,
                            const struct plan_request *request)
{
    penna_context *context = fft->plan.object.context;
    const penna_type complex_type = problem->single ? PENNA_C64 : PENNA_C128;
    const bool for_tuner = request->backend == plan_unbound;
    struct stage_list list = {0};

    fft->engine = problem->engine;
    fft->complex_bytes = penna_type_size(complex_type);
    fft->info.spectrum_type = problem->real_axis == NO_AXIS ? fft->plan.type : complex_type;
    fft->info.normalisation = fft_normalisation(problem);
    set_scales(fft, scaling);

    penna_status status = choose_method(fft, problem, for_tuner, &list);
    if (status == PENNA_OK)
        status = build_steps(fft, problem, &list);
    if (status == PENNA_OK &&
        (for_tuner || !request->borrow_workspace)) /* the least that any backend needs */
        status = workspaces_have_room(&context->workspaces, fft->plan.fields * fft->plan.field_bytes);
    status = overlap_cut_exchanges(fft, problem, &list, status);
    if (status == PENNA_OK)
        status = fft->method->prepare(fft, problem, &list);
    if (status == PENNA_OK && fft_has_operation(fft))
        status = prepare_operation(fft, problem, &list);
    stage_list_release(&list);
    return status;
}
