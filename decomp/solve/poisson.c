/* A Poisson plan is a convolution's. Its middle is a tridiagonal solve along an axis that it does not
 * transform; or a division of each mode; or, with open sides, a product with a Green's function. */
#include "decomp/fft/api.h"
#include "decomp/solve/green.h"

#include <stdio.h>
#include <stdlib.h>

struct poisson_plan {
    struct fft_plan fft;
    struct laplacian laplacian; /* without its coordinates */
    double lambda;
    void *mean;     /* a double in the memory space, which a rank with the first mode sets */
    void *green;    /* with open sides, likewise */
    bool took_mean; /* in the latest call */

    /* With a line axis. */
    struct line_solver solver;
    double *coefficients;
    struct singular_row *singular;
};

static void release_poisson(penna_plan *plan)
{
    struct poisson_plan *poisson = (struct poisson_plan *)plan;
    const struct pgas_space *space = plan->object.context->platform.team.space;

    fft_plan_release(plan);
    line_solver_release(&poisson->solver, space);
    space->release(PGAS_IN_SPACE, poisson->mean);
    space->release(PGAS_IN_SPACE, poisson->green);
    free(poisson->coefficients);
    free(poisson->singular);
}

#define POISSON_MEMBERS                                                                                    \
    .name = "Poisson's equation", .label = "poisson", .directions = {"forward, and backward"},             \
    .operation = PENNA_OPERATION_POISSON, .size = sizeof(struct poisson_plan), .release = release_poisson, \
    FFT_KIND_MEMBERS

/** By whether it has a line axis. */
static const struct plan_kind poisson_kinds[] = {
    {POISSON_MEMBERS, .first_bit = FFT_FIRST_BIT},
    {POISSON_MEMBERS, .first_bit = {"lines are solved where they lie (adding 1 transposes to whole ones)",
                                    "lines are transposed to be whole, because of the 1 in it"}},
};

static const struct plan_kind *kind_of(const penna_plan *plan)
{
    return &poisson_kinds[plan && plan->kind == &poisson_kinds[1]];
}

/* The spectrum is scaled so that its first mode is the mean. The parameter is lambda. */
#define DIVIDE(parts)                                                                      \
    const double *k = point->k;                                                            \
    const double divisor = k[0] * k[0] + k[1] * k[1] + k[2] * k[2] + point->parameters[0]; \
    const penna_real factor = divisor > 0 ? (penna_real)(-1 / divisor) : 0;                \
    for (int part = 0; part < (parts); part++)                                             \
        ((penna_real *)out)[part] = factor * ((const penna_real *)in)[part];               \
    if (divisor == 0)                                                                      \
        *(double *)point->arrays[0] = (double)*(const penna_real *)in;

PENNA_POINTWISE(divide_f32, PENNA_F32, 1, 1, DIVIDE(1))
PENNA_POINTWISE(divide_f64, PENNA_F64, 1, 1, DIVIDE(1))
PENNA_POINTWISE(divide_c64, PENNA_C64, 1, 1, DIVIDE(2))
PENNA_POINTWISE(divide_c128, PENNA_C128, 1, 1, DIVIDE(2))

static penna_pointwise operation_for(const struct laplacian *laplacian, penna_type type,
                                     const penna_fft_options *transforms)
{
    static penna_pointwise (*const divisions[2][2])(void) = {{divide_f32, divide_f64},
                                                             {divide_c64, divide_c128}};
    const int32_t *kinds = transforms->kind;
    penna_pointwise operation = divisions[kinds[0] == PENNA_FFT_FOURIER || kinds[1] == PENNA_FFT_FOURIER ||
                                          kinds[2] == PENNA_FFT_FOURIER][type == PENNA_F64]();

    if (laplacian->is_open)
        return (penna_pointwise){.size = sizeof operation, .ready_made = PENNA_MULTIPLY_REAL};
    for (int axis = 0; axis < 3; axis++)
        operation.lengths[axis] = laplacian->axes[axis].length;
    return operation;
}

/** The halved axis goes before the other Fourier axes, so it is one that the layout has whole, if any is. */
static penna_fft_options transforms_for(const struct laplacian *laplacian, const struct layout *layout,
                                        const penna_poisson_options *given)
{
    penna_fft_options options = {.size = sizeof options,
                                 .backend = given->backend,
                                 .scaling = PENNA_SCALE_FORWARD,
                                 .recipe = given->recipe};

    for (int i = 2; i >= 0; i--) {
        const int axis = layout->order[i];

        options.open[axis] = laplacian->is_open;
        options.kind[axis] = axis_transform(&laplacian->axes[axis]);
        if (axis == laplacian->line_axis)
            options.kind[axis] = given->recipe & RECIPE_OTHER_ORDER ? PENNA_FFT_WHOLE : PENNA_FFT_NONE;
        if (options.kind[axis] == PENNA_FFT_FOURIER && layout->tiling.dims[axis] > 1 &&
            tiling_is_whole(&layout->tiling, axis))
            options.halve = PENNA_HALVE_X + axis;
    }
    return options;
}

static penna_status connect_lines(struct fft_plan *fft, const struct layout *layout, const void *given)
{
    const struct laplacian *laplacian = given;
    const int axis = laplacian->line_axis;
    const struct line_problem problem = {layout, fft->info.spectrum_type, axis,
                                         laplacian->axes[axis].sides[0] == PENNA_SIDE_DEFAULT,
                                         laplacian_is_singular(laplacian)};

    fft->plan.planned_bits &= ~RECIPE_OTHER_ORDER;
    if (fft->plan.binding.recipe & RECIPE_OTHER_ORDER || !tiling_is_whole(&layout->tiling, axis))
        fft->plan.planned_bits |= RECIPE_OTHER_ORDER;
    return line_solver_connect(&((struct poisson_plan *)fft)->solver, &fft->plan, &problem);
}

static void add_line_steps(struct list_builder *builder)
{
    line_solver_add_steps(&((struct poisson_plan *)builder->fft)->solver, builder->buffer, builder->list);
}

/** Collective. Each line's shift is the eigenvalue of its mode along the other two axes, less lambda. */
static penna_status factorise(struct poisson_plan *poisson, double lambda, penna_status status)
{
    const struct laplacian *laplacian = &poisson->laplacian;
    struct line_solver *solver = &poisson->solver;
    const int64_t *extent = solver->table.extent;
    double *shifts = status == PENNA_OK
                         ? pgas_calloc((size_t)(extent[LINE_FAST] * extent[LINE_SLOW]), sizeof *shifts)
                         : NULL;
    struct line_systems systems = {
        .shifts = shifts,
        .singular = lambda == 0 && laplacian_is_singular(laplacian) ? poisson->singular : NULL,
        .mean = poisson->mean};

    status = status == PENNA_OK && !shifts ? PENNA_NO_MEMORY : status;
    for (int i = LOWER; i < COEFFICIENTS && status == PENNA_OK; i++)
        systems.shared[i] = poisson->coefficients + i * solver->length;
    for (int64_t line = 0; line < extent[LINE_FAST] * extent[LINE_SLOW] && status == PENNA_OK; line++) {
        const int64_t place[] = {line % extent[LINE_FAST], line / extent[LINE_FAST]};

        shifts[line] = -lambda;
        for (int i = LINE_FAST; i <= LINE_SLOW; i++)
            shifts[line] += axis_eigenvalue(&laplacian->axes[solver->axes[i]], laplacian->is_spectral,
                                            solver->own.start[solver->axes[i]] + place[i]);
    }
    status = line_solver_factorise(solver, fft_platform(&poisson->fft), &systems, status);
    free(shifts);
    return status;
}

/** Collective, with no work in flight. @p status is the caller's so far. */
static penna_status set_lambda(struct poisson_plan *poisson, double lambda, penna_status status)
{
    struct platform *platform = fft_platform(&poisson->fft);

    if (poisson->laplacian.line_axis >= 0)
        status = factorise(poisson, lambda, status);
    status = pgas_agree(&platform->group, status);
    poisson->lambda = status == PENNA_OK ? lambda : poisson->lambda;
    return status;
}

/** Collective. The tuner skips a plan's operation, so its plans need no Green's function. */
static penna_status complete(struct poisson_plan *poisson, const struct laplacian *laplacian, double lambda)
{
    penna_status status =
        fft_platform(&poisson->fft)->team.space->allocate(PGAS_IN_SPACE, sizeof(double), &poisson->mean);

    poisson->laplacian = *laplacian;
    poisson->laplacian.coordinates = NULL;
    if (status == PENNA_OK)
        status =
            pgas_transfer(&fft_platform(&poisson->fft)->team.device, poisson->mean, NULL, sizeof(double));
    if (status == PENNA_OK && laplacian->line_axis >= 0) {
        poisson->coefficients = pgas_calloc((size_t)poisson->solver.length, COEFFICIENTS * sizeof(double));
        poisson->singular = pgas_calloc((size_t)poisson->solver.length, sizeof *poisson->singular);
        status = poisson->coefficients && poisson->singular ? PENNA_OK : PENNA_NO_MEMORY;
    }
    if (status == PENNA_OK && laplacian->line_axis >= 0)
        laplacian_rows(laplacian, poisson->coefficients, poisson->singular);
    status = set_lambda(poisson, lambda, status);
    if (status == PENNA_OK && laplacian->is_open && poisson->fft.plan.backend)
        status = green_spectrum(&poisson->fft, laplacian, &poisson->green);
    return status;
}

penna_status penna_plan_poisson(const penna_layout *layout, penna_type type,
                                const penna_poisson_options *options, penna_plan **plan)
{
    static const struct middle_steps line_steps = {connect_lines, add_line_steps};
    struct laplacian laplacian = {.line_axis = -1};
    penna_poisson_options known;
    struct pgas_signature signature;
    struct pgas_error error = {0};

    if (plan)
        *plan = NULL;
    if (!layout)
        return require(layout, "layout");

    penna_status status = require_real(OPTIONS_READ(penna_poisson_options, options, &known), type);
    pgas_signature_begin(&signature, __func__);
    if (status == PENNA_OK)
        status = laplacian_read(&known, &layout->layout, &laplacian, &signature);

    const bool has_lines = laplacian.line_axis >= 0;
    const penna_fft_options transforms = transforms_for(&laplacian, &layout->layout, &known);
    const penna_pointwise operation = operation_for(&laplacian, type, &transforms);
    const struct fft_call call = {
        &poisson_kinds[has_lines],      layout,    type, &transforms, SPECTRAL, &operation,
        has_lines ? &line_steps : NULL, &laplacian};

    status = fft_make_plan(&call, status, &signature, plan);
    if (status != PENNA_OK || !plan)
        return status;
    pgas_error_keep(&error, complete((struct poisson_plan *)*plan, &laplacian, known.lambda));
    if (error.status != PENNA_OK) {
        penna_plan_destroy(*plan);
        *plan = NULL;
    }
    return pgas_error_take(&error);
}

penna_status penna_poisson_set_lambda(penna_plan *plan, double lambda)
{
    char setting[64];

    if (!plan)
        return require(plan, "plan");

    penna_status status = plan_check_kind(plan, kind_of(plan));
    if (status == PENNA_OK)
        status = laplacian_check_lambda(&((struct poisson_plan *)plan)->laplacian, lambda);
    snprintf(setting, sizeof setting, "lambda is %.17g", lambda);
    status = plan_begin_change(plan, __func__, status, setting);
    return status == PENNA_OK ? set_lambda((struct poisson_plan *)plan, lambda, PENNA_OK) : status;
}

penna_status penna_poisson(penna_plan *plan, int fields, void *const in[], void *const out[],
                           penna_stream stream)
{
    penna_pointwise_arguments operation = {.size = sizeof operation};
    struct arguments arguments = {__func__, fields, in, out, stream, .pointwise = &operation};

    if (plan && plan->kind == kind_of(plan)) {
        struct poisson_plan *poisson = (struct poisson_plan *)plan;

        poisson->took_mean = poisson->lambda == 0 && laplacian_is_singular(&poisson->laplacian);
        operation.parameters[0] = poisson->lambda;
        operation.arrays[0] = poisson->green ? poisson->green : poisson->mean;
        arguments.alignment = penna_type_size(plan->type);
    }
    return plan_execute(plan, kind_of(plan), arguments);
}

penna_status penna_poisson_mean(penna_plan *plan, double *mean)
{
    const struct poisson_plan *poisson = (const struct poisson_plan *)plan;
    double own = 0;

    if (!plan)
        return require(plan, "plan");

    struct platform *platform = &plan->object.context->platform;
    penna_status status = plan_check_kind(plan, kind_of(plan));

    status = plan_begin_change(plan, __func__, status == PENNA_OK ? require(mean, "mean") : status, NULL);
    if (status != PENNA_OK || !mean)
        return status;

    const struct box modes = layout_own_array(&poisson->fft.spectrum).interior;
    if (poisson->took_mean && !box_is_empty(&modes) && modes.start[0] == 0 && modes.start[1] == 0 &&
        modes.start[2] == 0)
        status = pgas_transfer(&platform->team.device, &own, poisson->mean, sizeof own);
    status = pgas_agree(&platform->group, status);
    if (status == PENNA_OK)
        status = pgas_mpi_allreduce(&platform->group, platform->group.comm, &own, 1, MPI_DOUBLE, MPI_SUM);
    *mean = status == PENNA_OK ? own : *mean;
    return status;
}
