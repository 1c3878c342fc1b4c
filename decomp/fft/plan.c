#include "decomp/backends/packing.h"
#include "decomp/fft/steps.h"
#include "decomp/plan/execute.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { LARGE_FIELD_BYTES = 4 << 20 }; /* on a rank */
enum { SMALL_SCRATCH = 16 };          /* a work area under 1/16 of a field is allocated, to allow fusion */

static void release_fft(penna_plan *plan)
{
    struct fft_plan *fft = (struct fft_plan *)plan;

    for (int i = 0; i < fft->stage_count; i++) {
        for (struct dest_list *dests = fft->stages[i].dests; dests < fft->stages[i].dests + DIRECTIONS;
             dests++) {
            if (dests->scatter_map)
                fft->engine->release_scatter_map(dests);
            free(dests->list);
        }
        if (fft->stages[i].state)
            fft->engine->release(fft->stages[i].state);
    }
    free(fft->stages);
    for (int side = PHYSICAL; side <= SPECTRAL; side++)
        copy_list_release(&fft->ends[side].copies);
    layout_release(&fft->spectrum.layout);
}

/** Unless all is direct stores, large fields are exchanged one by one, overlapping the next's transform. */
static int fields_at_once(const penna_plan *plan)
{
    const struct platform *platform = &plan->object.context->platform;
    const int64_t large = platform->settings.ring_size ? platform->settings.ring_size : LARGE_FIELD_BYTES;
    const bool direct = plan->backend->stores_directly && !platform->team.network.ops;

    return direct ||
                   cells_in(plan->dims) / platform->group.size < large / (int64_t)penna_type_size(plan->type)
               ? plan->fields
               : 1;
}

static const struct plan_kind fft_kind = {
    .name = "an FFT",
    .label = "fft",
    .directions = {"forward", "backward"},
    .operation = PENNA_OPERATION_FFT,
    .size = sizeof(struct fft_plan),
    .has_inverse = true,
    .recipe_bits = RECIPES - 1,
    .fields_at_once = fields_at_once,
    .bound = fft_fuse_steps,
    .release = release_fft,
};

static penna_status read_problem(const penna_layout *input, penna_type type, const penna_fft_options *options,
                                 struct fft_problem *problem, struct pgas_signature *signature)
{
    static const char *const kinds[] = {"kind[0]", "kind[1]", "kind[2]"};
    const penna_context *context = input->object.context;
    penna_status status = plan_take_layout(input, "input", context, signature);

    *problem = (struct fft_problem){
        .input = &input->layout,
        .output = options->output ? &options->output->layout : NULL,
        .other_order = options->recipe & RECIPE_OTHER_ORDER,
        .engine = context->platform.memory->fft,
    };
    if (!problem->engine)
        return PGAS_FAIL(PENNA_UNSUPPORTED, NO_FFT_ENGINE);
    if (options->output)
        status = plan_take_layout(options->output, "output", context, signature);
    else
        pgas_signature_add(signature, "output", "NULL");
    pgas_signature_add(signature, "scaling", "%d", options->scaling);
    status = require_range(status, "scaling", options->scaling, PENNA_SCALE_NONE, PENNA_SCALE_UNITARY);
    pgas_signature_add(signature, "recipe", "%d", options->recipe);
    status = require_range(status, "recipe", options->recipe, 0, RECIPES - 1);
    status = require_range(status, "reserved", options->reserved, 0, 0);
    if (status == PENNA_OK)
        status = fft_problem_read(type, options, input->layout.tiling.dims, problem);
    signature_add_triple(signature, "modes", problem->modes);
    for (int axis = 0; axis < 3; axis++)
        pgas_signature_add(signature, kinds[axis], "%d", options->kind[axis]);
    return status;
}

static penna_status check_output(const struct fft_problem *problem)
{
    const int64_t *dims = problem->spectral_dims;
    const int64_t *given = problem->output->tiling.dims;

    if (memcmp(dims, given, sizeof problem->spectral_dims) != 0)
        return PGAS_FAIL(PENNA_INVALID_ARGUMENT,
                         "output has dims %lld x %lld x %lld, and the spectrum %lld x %lld x %lld",
                         (long long)given[0], (long long)given[1], (long long)given[2], (long long)dims[0],
                         (long long)dims[1], (long long)dims[2]);
    for (int axis = 0; axis < 3; axis++)
        if (problem->kinds[axis] == PENNA_FFT_WHOLE && !tiling_is_whole(&problem->output->tiling, axis))
            return PGAS_FAIL(PENNA_INVALID_ARGUMENT, "kind[%d] is PENNA_FFT_WHOLE, and output divides %c",
                             axis, axis_name(axis));
    return PENNA_OK;
}

static void set_scales(struct fft_plan *fft, int scaling)
{
    const double n = fft->info.normalisation;
    const double otherwise = scaling == PENNA_SCALE_UNITARY ? 1 / sqrt(n) : 1;

    fft->scales[0] = scaling == PENNA_SCALE_FORWARD ? 1 / n : otherwise;
    fft->scales[1] = scaling == PENNA_SCALE_BACKWARD ? 1 / n : otherwise;
}

static const struct platform *platform_of(const struct fft_plan *fft)
{
    return &fft->plan.object.context->platform;
}

static bool has_only_fourier(const struct fft_problem *problem, const struct stage *stage)
{
    for (int axis = 0; axis < 3; axis++)
        if (stage->axes[axis] && problem->kinds[axis] != PENNA_FFT_FOURIER)
            return false;
    return true;
}

static void describe_stage(const struct stage *stage, struct local_stage *local)
{
    const int *order = stage->sides[PHYSICAL].order;
    char axes[4] = "";

    for (int axis = 0; axis < 3; axis++)
        if (stage->axes[axis])
            axes[local->axis_count++] = axis_name(axis);
    snprintf(local->detail, sizeof local->detail, "%s, in order %c%c%c", axes, axis_name(order[0]),
             axis_name(order[1]), axis_name(order[2]));
}

static penna_status size_stages(struct fft_plan *fft, const struct fft_problem *problem,
                                const struct stage_list *list)
{
    const int rank = platform_of(fft)->group.rank;
    penna_status status = PENNA_OK;

    fft->stages = pgas_calloc((size_t)list->count, sizeof *fft->stages);
    for (int i = 0; i < list->count && fft->stages && status == PENNA_OK; i++) {
        const struct stage *stage = &list->stages[i];
        const struct fft_shape shape =
            stage_shape(problem, stage, layout_array(&stage->sides[PHYSICAL], rank).interior.extent);
        struct local_stage *local = &fft->stages[fft->stage_count++];

        local->real = shape.real_axis != NO_AXIS;
        for (int side = SPECTRAL; side >= PHYSICAL && status == PENNA_OK; side--) {
            local->views[side] = layout_array(&stage->sides[side], rank).view;
            status =
                plan_array_bytes(&stage->sides[side], rank, fft_element(&shape, side), &local->bytes[side]);
        }
        describe_stage(stage, local);
        fft->plan.field_bytes =
            max64(fft->plan.field_bytes, round_up(local->bytes[SPECTRAL], PGAS_ALIGNMENT));
    }
    return fft->stages ? status : PENNA_NO_MEMORY;
}

static penna_status prepare_engine(struct fft_plan *fft, const struct fft_problem *problem,
                                   const struct stage_list *list)
{
    const struct platform *platform = platform_of(fft);
    const int64_t field_bytes = fft->plan.field_bytes;
    const bool has_two_buffers = fft->scratch_offset > field_bytes * fft->plan.fields;
    penna_status status = PENNA_OK;

    fft->plan.own_bytes = fft->scratch_offset;
    for (int i = 0; i < list->count && status == PENNA_OK; i++) {
        const struct stage *stage = &list->stages[i];
        const struct array physical = layout_array(&stage->sides[PHYSICAL], platform->group.rank);
        const struct fft_shape shape = stage_shape(problem, stage, physical.interior.extent);
        struct local_stage *local = &fft->stages[i];
        int64_t scratch = 0;

        if (local->bytes[SPECTRAL] > 0)
            status = fft->engine->prepare(&shape, platform, &local->state, &scratch);
        local->uses_both_buffers = has_two_buffers && !local->real && has_only_fourier(problem, stage) &&
                                   scratch > field_bytes / SMALL_SCRATCH && scratch <= field_bytes;
        if (!local->uses_both_buffers)
            fft->plan.own_bytes = max64(fft->plan.own_bytes, fft->scratch_offset + scratch);
    }
    return status;
}

/** Converts a @p link's @p moves, out of a stage's dense array of that @p order, to destination boxes. */
static penna_status dest_list_add(struct dest_list *dests, const struct move_list *moves, int link,
                                  const int order[3])
{
    for (const struct move *move = moves->moves; move < moves->moves + moves->count; move++) {
        struct dest_box *list = pgas_make_room(dests->list, dests->count, &dests->capacity, sizeof *list);
        struct dest_box dest = {.link = link, .view = move->to};
        int64_t rest = move->from.offset;

        if (!list)
            return PENNA_NO_MEMORY;
        for (const int *axis = order + 3; axis-- > order; rest %= move->from.stride[*axis]) {
            dest.box.start[*axis] = rest / move->from.stride[*axis];
            dest.box.extent[*axis] = move->extent[*axis];
        }
        dests->list = list;
        list[dests->count++] = dest;
    }
    return PENNA_OK;
}

/** A transform stores a few lines at a time, so its writes would be tiny if the fastest axis changed. */
static bool can_fuse(const struct layout *from, const struct layout *to)
{
    return from->order[0] == to->order[0];
}

/** Adds a copy section to the @p end. Given @p order, that of @p from, it adds its boxes to @p dests too. */
static penna_status add_copies(struct fft_end *end, const struct array *from, const struct array *to,
                               size_t element, const int *order, struct dest_list *dests)
{
    struct move_list list = {0};
    penna_status status = copy_list_add_section(&end->copies);

    if (status == PENNA_OK)
        status = move_list_add(&list, &from->interior, from, to);
    if (status == PENNA_OK)
        status = add_direct_copies(&end->copies, &list, element, 0);
    if (status == PENNA_OK && order)
        status = dest_list_add(dests, &list, 0, order);
    free(list.moves);
    return status;
}

/** @p layout is the caller's on that side, and @p stage_layout is the adjacent stage's. */
static penna_status prepare_end(struct fft_plan *fft, int side, const struct layout *layout,
                                const struct layout *stage_layout)
{
    const struct platform *platform = platform_of(fft);
    const size_t element = penna_type_size(side == PHYSICAL ? fft->plan.type : fft->info.spectrum_type);
    const struct array array = layout_array(layout, platform->group.rank);
    const struct array dense = layout_array(stage_layout, platform->group.rank);
    struct fft_end *end = &fft->ends[side];
    penna_status status =
        plan_array_bytes(layout, platform->group.rank, element, &fft->plan.array_bytes[side]);

    if (status != PENNA_OK || !end->local || array.count == 0)
        return status;
    end->view = array.view;
    end->has_gaps = has_gaps(&dense.gaps);
    end->dense = array.view.offset == 0;
    for (int axis = 0; axis < 3; axis++)
        end->dense &= array.interior.extent[axis] == 1 || array.view.stride[axis] == dense.view.stride[axis];

    const bool fuses = can_fuse(stage_layout, layout) && !(side == PHYSICAL && fft->stages->real);
    const int toward = side == SPECTRAL ? FORWARD : BACKWARD;
    status = add_copies(end, &array, &dense, element, NULL, NULL); /* COPY_IN */
    if (status == PENNA_OK)
        status = add_copies(end, &dense, &array, element, fuses ? stage_layout->order : NULL,
                            &stage_at(fft, toward, fft->stage_count - 1)->dests[toward]);
    return status == PENNA_OK ? copy_list_compile(&end->copies, platform->copy, &platform->team.device)
                              : status;
}

/** Adds the exchange between stage @p number and the one before it, in one @p direction. The caller's input
 * counts as lying before the first stage, and the spectrum after the last. */
static penna_status add_exchange(struct fft_plan *fft, const struct layout *input,
                                 const struct stage_list *list, int direction, int number)
{
    const bool callers[] = {number == 0, number == list->count};
    const struct layout *sides[] = {callers[PHYSICAL] ? input : &list->stages[number - 1].sides[SPECTRAL],
                                    callers[SPECTRAL] ? &fft->spectrum.layout
                                                      : &list->stages[number].sides[PHYSICAL]};
    const bool is_real = callers[PHYSICAL] || list->stages[number - 1].stays_real;
    const int from = side_before(direction);
    struct job *job = NULL;

    if ((callers[PHYSICAL] && list->local[PHYSICAL]) || (callers[SPECTRAL] && list->local[SPECTRAL]))
        return PENNA_OK;

    penna_status status =
        plan_add_exchange(&fft->plan, is_real ? penna_type_size(fft->plan.type) : fft->complex_bytes, &job);
    if (status != PENNA_OK)
        return status;
    job->exchange.always_peer_accessible = !callers[!from];
    status =
        traffic_of_transpose(sides[from], sides[!from], platform_of(fft)->group.rank, &job->exchange.traffic);
    if (callers[PHYSICAL] || callers[SPECTRAL] || !can_fuse(sides[PHYSICAL], sides[SPECTRAL]))
        return status;

    struct local_stage *sender = &fft->stages[direction == FORWARD ? number - 1 : number];
    for (int link = 0;
         link < job->exchange.traffic.count && status == PENNA_OK && !(direction == BACKWARD && sender->real);
         link++)
        status = dest_list_add(&sender->dests[direction], &job->exchange.traffic.links[link].sends, link,
                               sides[from]->order);
    return status;
}

/** Everything that needs no FFTW or cuFFT plan: the exchanges, the steps, and the size of their buffers. */
static penna_status build_steps(struct fft_plan *fft, const struct fft_problem *problem,
                                const struct stage_list *list)
{
    struct layout *spectrum = &fft->spectrum.layout;
    penna_status status = layout_copy(&list->spectrum, spectrum);

    for (int side = PHYSICAL; side <= SPECTRAL; side++)
        fft->ends[side].local = list->local[side];
    if (status == PENNA_OK)
        status = size_stages(fft, problem, list);
    if (status == PENNA_OK)
        status = prepare_end(fft, PHYSICAL, problem->input, &list->stages[0].sides[PHYSICAL]);
    if (status == PENNA_OK)
        status = prepare_end(fft, SPECTRAL, spectrum, &list->stages[list->count - 1].sides[SPECTRAL]);
    for (int number = 0; number <= list->count && status == PENNA_OK; number++)
        status = add_exchange(fft, problem->input, list, FORWARD, number);
    for (int number = list->count; number >= 0 && status == PENNA_OK; number--)
        status = add_exchange(fft, problem->input, list, BACKWARD, number);
    if (status != PENNA_OK)
        return status;
    fft_list_steps(fft);
    fft->scratch_offset = plan_buffer_bytes(&fft->plan);
    return PENNA_OK;
}

/** Collective, with a local status. The engine plans last, since a long line can take it minutes. */
static penna_status build(struct fft_plan *fft, const struct fft_problem *problem, int scaling,
                          bool borrows_workspace)
{
    penna_context *context = fft->plan.object.context;
    const penna_type complex_type = problem->single ? PENNA_C64 : PENNA_C128;
    struct stage_list list;

    fft->engine = problem->engine;
    fft->complex_bytes = penna_type_size(complex_type);
    fft->plan.alignment = fft->engine->takes_any_view ? 0 : fft->complex_bytes;
    fft->plan.variants = fft->engine->takes_any_view ? CALL_IN_PLACE : CALL_VARIANTS - 1;
    fft->info.spectrum_type = problem->real_axis == NO_AXIS ? fft->plan.type : complex_type;
    fft->info.normalisation = fft_normalisation(problem);
    memcpy(fft->kinds, problem->kinds, sizeof fft->kinds);
    memcpy(fft->modes, problem->modes, sizeof fft->modes);
    set_scales(fft, scaling);

    penna_status status = stage_list_create(problem, &list);
    if (status == PENNA_OK)
        status = build_steps(fft, problem, &list);
    if (status == PENNA_OK && !borrows_workspace) /* a plan with no buffer still needs a field to work on */
        status =
            workspaces_have_room(&context->workspaces, max64(fft->scratch_offset, fft->plan.field_bytes));
    status = pgas_agree(&context->platform.group, status);
    if (status == PENNA_OK)
        status = prepare_engine(fft, problem, &list);
    stage_list_release(&list);
    return status;
}

penna_status penna_plan_fft(const penna_layout *input, penna_type type, const penna_fft_options *options,
                            penna_plan **plan)
{
    penna_fft_options known;
    struct fft_problem problem = {0};
    struct pgas_signature signature;
    penna_plan *made = NULL;

    if (plan)
        *plan = NULL;
    if (!input)
        return require(input, "input");

    penna_context *context = input->object.context;
    penna_status status = OPTIONS_READ(penna_fft_options, options, &known);
    struct plan_request request = {type,  known.backend, known.fields, known.borrow_workspace != 0,
                                   input, known.recipe};

    pgas_signature_begin(&signature, __func__);
    if (status == PENNA_OK)
        status = require(plan, "plan");
    if (status == PENNA_OK)
        status = read_problem(input, type, &known, &problem, &signature);
    if (status == PENNA_OK && problem.output)
        status = check_output(&problem);
    status = context_agree(context, plan_begin(context, &fft_kind, &request, status, &signature, &made),
                           &signature);
    if (status == PENNA_OK && problem.input) {
        struct fft_plan *fft = (struct fft_plan *)made;
        const bool borrows_workspace =
            request.borrow_workspace && request.backend != plan_unbound; /* not in a tuning */

        fft->spectrum.object = (struct object){.context = context, .serial = ++context->serials};
        status = pgas_agree(&context->platform.group, build(fft, &problem, known.scaling, borrows_workspace));
    }
    return plan_end(made, &request, status, plan);
}

penna_status fft_has_other_order(const penna_layout *input, penna_type type, const penna_fft_options *options,
                                 bool *has)
{
    struct fft_problem problem;
    struct pgas_signature unused = {""};
    struct stage_list lists[2] = {0};
    penna_status status = read_problem(input, type, options, &problem, &unused);

    for (int other = 0; other < 2 && status == PENNA_OK; other++) {
        problem.other_order = other;
        status = stage_list_create(&problem, &lists[other]);
    }
    *has = false;
    for (int i = 0; i < lists->count && status == PENNA_OK; i++)
        *has |= memcmp(lists[0].stages[i].sides->order, lists[1].stages[i].sides->order, sizeof(int[3])) != 0;
    stage_list_release(&lists[0]);
    stage_list_release(&lists[1]);
    return status;
}

penna_status penna_fft_forward(penna_plan *plan, int fields, void *const in[], void *const out[],
                               penna_stream stream)
{
    return plan_execute(plan, &fft_kind,
                        (struct arguments){__func__, fields, in, out, stream, .direction = FORWARD});
}

penna_status penna_fft_backward(penna_plan *plan, int fields, void *const in[], void *const out[],
                                penna_stream stream)
{
    return plan_execute(plan, &fft_kind,
                        (struct arguments){__func__, fields, in, out, stream, .direction = BACKWARD});
}

penna_status penna_fft_query(const penna_plan *plan, penna_fft_info *info)
{
    const penna_status status = plan_check_kind(plan, &fft_kind);

    return status == PENNA_OK ? INFO_WRITE(penna_fft_info, info, &((const struct fft_plan *)plan)->info)
                              : status;
}

penna_status penna_fft_layout(const penna_plan *plan, const penna_layout **spectrum)
{
    penna_status status = plan_check_kind(plan, &fft_kind);

    if (status == PENNA_OK)
        status = require(spectrum, "spectrum");
    if (status == PENNA_OK)
        *spectrum = &((const struct fft_plan *)plan)->spectrum;
    return status;
}

penna_status penna_fft_wavenumbers(const penna_plan *plan, int axis, int64_t wavenumbers[])
{
    const penna_status status =
        require_range(plan_check_kind(plan, &fft_kind), "axis", axis, PENNA_X, PENNA_Z);

    if (status != PENNA_OK)
        return status;

    const struct fft_plan *fft = (const struct fft_plan *)plan;
    const struct box own = layout_own_array(&fft->spectrum).interior;
    if (own.extent[axis] > 0 && !wavenumbers)
        return require(wavenumbers, "wavenumbers");
    for (int64_t i = 0; i < own.extent[axis]; i++) {
        const int64_t index = own.start[axis] + i;

        wavenumbers[i] = fft->kinds[axis] == PENNA_FFT_FOURIER && index > fft->modes[axis] / 2
                             ? index - fft->modes[axis]
                             : index;
    }
    return PENNA_OK;
}
