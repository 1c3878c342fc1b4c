#include "decomp/fft/plan.h"

#include <math.h>
#include <string.h>

static void release_fft(penna_plan *plan)
{
    struct fft_plan *fft = (struct fft_plan *)plan;

    for (int i = 0; i < fft->step_count; i++)
        if (fft->steps[i].state)
            fft->engine->release(fft->steps[i].state);
    for (int side = PHYSICAL; side <= SPECTRAL; side++)
        copy_list_release(&fft->ends[side].copies);
    layout_release(&fft->spectrum.layout);
}

const struct plan_kind fft_kind = {.name = "an FFT",
                                   .operation = PENNA_OPERATION_FFT,
                                   .size = sizeof(struct fft_plan),
                                   .release = release_fft};

static penna_status read_problem(const penna_layout *input, penna_type type, const penna_fft_options *options,
                                 struct fft_problem *problem, struct pgas_facts *facts)
{
    static const char *const kinds[] = {"kind[0]", "kind[1]", "kind[2]"};
    const penna_context *context = input->object.context;
    const bool real = type == PENNA_F32 || type == PENNA_F64;
    penna_status status = plan_take_layout(input, "input", context, facts);

    *problem = (struct fft_problem){
        .input = &input->layout,
        .output = options->output ? &options->output->layout : NULL,
        .real_axis = NO_AXIS,
        .single = type == PENNA_F32 || type == PENNA_C64,
        .engine = fft_engine_find(context->platform.team.space),
    };
    if (!problem->engine)
        return PENNA_UNSUPPORTED;
    if (options->output)
        status = plan_take_layout(options->output, "output", context, facts);
    else
        pgas_facts_add(facts, "output", "NULL");
    pgas_facts_add(facts, "scaling", "%d", options->scaling);
    status = require_range(status, "scaling", options->scaling, PENNA_SCALE_NONE, PENNA_SCALE_UNITARY);
    for (int axis = 2; axis >= 0; axis--) {
        pgas_facts_add(facts, kinds[axis], "%d", options->kind[axis]);
        status = require_range(status, kinds[axis], options->kind[axis], PENNA_FFT_FOURIER, PENNA_FFT_NONE);
        problem->axes[axis] = options->kind[axis] == PENNA_FFT_FOURIER;
        problem->real_axis = real && problem->axes[axis] ? axis : problem->real_axis;
    }
    if (status == PENNA_OK && !real && type != PENNA_C64 && type != PENNA_C128)
        return PGAS_FAIL(PENNA_INVALID_ARGUMENT,
                         "type is %d, and an FFT needs PENNA_F32, PENNA_F64, PENNA_C64 or PENNA_C128", type);
    if (status == PENNA_OK && !problem->axes[0] && !problem->axes[1] && !problem->axes[2])
        return PGAS_FAIL(PENNA_INVALID_ARGUMENT, "kind is PENNA_FFT_NONE on every axis");
    return status;
}

static penna_status check_output(const struct fft_problem *problem)
{
    int64_t dims[3];

    fft_spectral_dims(problem, dims);
    if (!problem->output || memcmp(dims, problem->output->tiling.dims, sizeof dims) == 0)
        return PENNA_OK;

    const int64_t *given = problem->output->tiling.dims;
    return PGAS_FAIL(PENNA_INVALID_ARGUMENT,
                     "output has dims %lld x %lld x %lld, and the spectrum %lld x %lld x %lld",
                     (long long)given[0], (long long)given[1], (long long)given[2], (long long)dims[0],
                     (long long)dims[1], (long long)dims[2]);
}

static void set_scales(struct fft_plan *fft, int scaling)
{
    double cells = 1;

    for (int axis = 0; axis < 3; axis++)
        cells *= fft->axes[axis] ? (double)fft->plan.dims[axis] : 1;
    const double otherwise = scaling == PENNA_SCALE_UNITARY ? 1 / sqrt(cells) : 1;
    fft->scales[0] = scaling == PENNA_SCALE_FORWARD ? 1 / cells : otherwise;
    fft->scales[1] = scaling == PENNA_SCALE_BACKWARD ? 1 / cells : otherwise;
    fft->gain = scaling == PENNA_SCALE_NONE ? cells : 1;
}

static const struct platform *platform_of(const struct fft_plan *fft)
{
    return &fft->plan.object.context->platform;
}

static penna_status prepare_steps(struct fft_plan *fft, const struct fft_problem *problem,
                                  const struct route *route)
{
    const struct platform *platform = platform_of(fft);
    const int rank = platform->group.rank;
    penna_status status = PENNA_OK;
    int64_t scratch = 0;

    for (int i = 0; i < route->count && status == PENNA_OK; i++) {
        const struct stage *stage = &route->stages[i];
        const struct array physical = layout_array(&stage->sides[PHYSICAL], rank);
        const struct fft_shape shape = stage_shape(problem, stage, physical.interior.extent);
        struct fft_step *step = &fft->steps[fft->step_count++];
        int64_t bytes = 0;

        step->real = shape.real_axis != NO_AXIS;
        step->views[PHYSICAL] = physical.view;
        step->views[SPECTRAL] = layout_array(&stage->sides[SPECTRAL], rank).view;
        status = plan_array_bytes(&stage->sides[SPECTRAL], rank, fft->complex_bytes, &bytes);
        fft->field_bytes = max64(fft->field_bytes, round_up(bytes, PGAS_ALIGNMENT));
        if (status == PENNA_OK && bytes > 0)
            status = fft->engine->prepare(&shape, platform->copy, &step->state, &bytes);
        scratch = max64(scratch, bytes);
    }

    const bool stays_put =
        route->count == 1 && route->local[PHYSICAL] && route->local[SPECTRAL] && !fft->steps->real;
    fft->scratch_offset = fft->field_bytes * fft->plan.fields * (stays_put ? 1 : 2);
    fft->plan.own_bytes = fft->scratch_offset + scratch;
    return status;
}

static penna_status prepare_end(struct fft_plan *fft, int side, const struct layout *layout, size_t element,
                                const struct view *dense)
{
    const struct platform *platform = platform_of(fft);
    const struct array array = layout_array(layout, platform->group.rank);
    const int64_t *extent = array.interior.extent;
    struct fft_end *end = &fft->ends[side];
    penna_status status =
        plan_array_bytes(layout, platform->group.rank, element, &fft->plan.array_bytes[side]);

    end->array = array;
    if (status != PENNA_OK || !end->local || array.count == 0)
        return status;
    end->dense = array.view.offset == 0;
    for (int axis = 0; axis < 3; axis++)
        end->dense &= extent[axis] == 1 || array.view.stride[axis] == dense->stride[axis];

    const struct move moves[] = {
        [COPY_IN] = {{extent[0], extent[1], extent[2]}, array.view, *dense},
        [COPY_OUT] = {{extent[0], extent[1], extent[2]}, *dense, array.view},
    };
    for (int way = COPY_IN; way <= COPY_OUT && status == PENNA_OK; way++) {
        const struct copy_box box = copy_box_of(&moves[way], element);

        status = copy_list_add_section(&end->copies);
        if (status == PENNA_OK)
            status = copy_list_add(&end->copies, &box);
    }
    return status == PENNA_OK ? copy_list_compile(&end->copies, platform->copy, &platform->team.device)
                              : status;
}

/** An exchange on the way forward. */
struct hop {
    const struct layout *sides[2];
    size_t element;
    bool callers[2]; /* that side is the caller's array */
};

static penna_status add_exchanges(struct fft_plan *fft, const struct layout *input, size_t element,
                                  const struct route *route)
{
    const struct stage *stages = route->stages;
    const int last = route->count - 1;
    penna_status status = PENNA_OK;
    struct hop hops[4];
    int count = 0;

    if (!route->local[PHYSICAL])
        hops[count++] = (struct hop){{input, &stages[0].sides[PHYSICAL]}, element, {true, false}};
    for (int i = 0; i < last; i++)
        hops[count++] = (struct hop){
            {&stages[i].sides[SPECTRAL], &stages[i + 1].sides[PHYSICAL]}, fft->complex_bytes, {false, false}};
    if (!route->local[SPECTRAL])
        hops[count++] = (struct hop){
            {&stages[last].sides[SPECTRAL], &fft->spectrum.layout}, fft->complex_bytes, {false, true}};

    fft->plan.exchanges_per_call = count;
    for (int i = 0; i < 2 * count && status == PENNA_OK; i++) {
        const struct hop *hop = &hops[i < count ? i : 2 * count - 1 - i];
        const int to = i < count ? SPECTRAL : PHYSICAL;
        struct exchange *exchange = NULL;

        status = plan_add_exchange(&fft->plan, hop->element, &exchange);
        if (status != PENNA_OK)
            break;
        exchange->always_reachable = !hop->callers[to];
        status = traffic_of_transpose(hop->sides[!to], hop->sides[to], platform_of(fft)->group.rank,
                                      &exchange->traffic);
    }
    return status;
}

static penna_status follow_route(struct fft_plan *fft, const struct fft_problem *problem, size_t element,
                                 const struct route *route)
{
    const int last = route->count - 1;
    struct layout *spectrum = &fft->spectrum.layout;
    penna_status status =
        layout_copy(problem->output ? problem->output : &route->stages[last].sides[SPECTRAL], spectrum);

    if (!problem->output)
        memcpy(spectrum->order, problem->input->order, sizeof spectrum->order);
    for (int side = PHYSICAL; side <= SPECTRAL; side++)
        fft->ends[side].local = route->local[side];
    if (status == PENNA_OK)
        status = prepare_steps(fft, problem, route);
    if (status == PENNA_OK)
        status = prepare_end(fft, PHYSICAL, problem->input, element, &fft->steps[0].views[PHYSICAL]);
    if (status == PENNA_OK)
        status = prepare_end(fft, SPECTRAL, spectrum, fft->complex_bytes, &fft->steps[last].views[SPECTRAL]);
    return status == PENNA_OK ? add_exchanges(fft, problem->input, element, route) : status;
}

/** Local. */
static penna_status build(struct fft_plan *fft, const struct fft_problem *problem, size_t element,
                          int scaling)
{
    struct route route;

    fft->engine = problem->engine;
    fft->complex_bytes = problem->real_axis == NO_AXIS ? element : 2 * element;
    memcpy(fft->axes, problem->axes, sizeof fft->axes);
    set_scales(fft, scaling);

    penna_status status = route_create(problem, &route);
    if (status == PENNA_OK)
        status = follow_route(fft, problem, element, &route);
    route_release(&route);
    return status;
}

penna_status penna_plan_fft(const penna_layout *input, penna_type type, const penna_fft_options *options,
                            penna_plan **plan)
{
    penna_fft_options known;
    struct fft_problem problem = {0};
    struct pgas_facts facts;
    penna_plan *made = NULL;

    if (plan)
        *plan = NULL;
    if (!input)
        return require(input, "input");

    penna_context *context = input->object.context;
    penna_status status = OPTIONS_READ(penna_fft_options, options, &known);
    struct plan_request request = {type, known.backend, known.fields, known.borrow_workspace != 0, input};

    pgas_facts_begin(&facts, __func__);
    if (status == PENNA_OK)
        status = require(plan, "plan");
    if (status == PENNA_OK)
        status = read_problem(input, type, &known, &problem, &facts);
    if (status == PENNA_OK)
        status = check_output(&problem);
    status = context_agree(context, plan_begin(context, &fft_kind, &request, status, &facts, &made), &facts);
    if (status == PENNA_OK && problem.input) {
        struct fft_plan *fft = (struct fft_plan *)made;

        fft->spectrum.object = (struct object){.context = context, .serial = ++context->serials};
        status =
            pgas_agree(&context->platform.group, build(fft, &problem, penna_type_size(type), known.scaling));
    }
    return plan_end(made, &request, status, plan);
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

        wavenumbers[i] =
            fft->axes[axis] && index > fft->plan.dims[axis] / 2 ? index - fft->plan.dims[axis] : index;
    }
    return PENNA_OK;
}
