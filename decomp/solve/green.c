#include "decomp/solve/green.h"

#include <complex.h>
#include <float.h>
#include <stdlib.h>

/** The integral of sin(t) / t from 0 to @p x: by its series, or else by Lentz's method from the continued
 *  fraction of the exponential integral at ix. */
static double sine_integral(double x)
{
    if (x < 4) {
        double term = x;
        double sum = x;

        for (int k = 3; fabs(term) > DBL_EPSILON * sum; k += 2) {
            term *= -x * x / (k * (k - 1));
            sum += term / k;
        }
        return sum;
    }

    double complex b = 1 + x * (double complex)I;
    double complex c = 1 / DBL_MIN;
    double complex d = 1 / b;
    double complex fraction = d;
    double complex change = 0;
    for (int k = 1; fabs(creal(change) - 1) + fabs(cimag(change)) > 4 * DBL_EPSILON && k < 100; k++) {
        b += 2;
        d = 1 / (b - k * k * d);
        c = b - k * k / c;
        change = c * d;
        fraction *= change;
    }
    return M_PI / 2 + cimag(fraction * cexp(-x * (double complex)I));
}

/** 1 / r without the wavenumbers that the coarsest axis cannot hold. */
static double band_limited(double r, double coarsest)
{
    return r > 0 ? 2 / M_PI * sine_integral(M_PI * r / coarsest) / r : 2 / coarsest;
}

/** An antiderivative of 1 / r in all three coordinates, none of which is 0. */
static double corner_term(const double x[3])
{
    const double r = sqrt(x[0] * x[0] + x[1] * x[1] + x[2] * x[2]);
    double sum = 0;

    for (int axis = 0; axis < 3; axis++) {
        const double a = x[(axis + 1) % 3];
        const double b = x[(axis + 2) % 3];

        sum += a * b * asinh(x[axis] / hypot(a, b)) - x[axis] * x[axis] / 2 * atan(a * b / (x[axis] * r));
    }
    return sum;
}

/** The mean of 1 / r over the cell at @p x. Far away the exact sum would cancel, and two terms of a series
 *  do. */
static double cell_mean(const double x[3], double r, const double h[3], double coarsest)
{
    double sum = 0;

    if (r > 16 * coarsest) {
        for (int axis = 0; axis < 3; axis++)
            sum += h[axis] * h[axis] / 24 * (3 * x[axis] * x[axis] / (r * r) - 1);
        return (1 + sum / (r * r)) / r;
    }
    for (int corner = 0; corner < 8; corner++) {
        double at[3];
        double sign = 1;

        for (int axis = 0; axis < 3; axis++) {
            const double side = corner >> axis & 1 ? 1 : -1;

            at[axis] = x[axis] + side * h[axis] / 2;
            sign *= side;
        }
        sum += sign * corner_term(at);
    }
    return sum / (h[0] * h[1] * h[2]);
}

/** The Green's function times a cell's volume, on a dense X pencil of the doubled grid. Its lines are
 *  even. */
static void fill(const struct laplacian *laplacian, const penna_layout_info *info, bool is_float,
                 void *values)
{
    const double h[] = {axis_spacing(&laplacian->axes[0]), axis_spacing(&laplacian->axes[1]),
                        axis_spacing(&laplacian->axes[2])};
    const double coarsest = fmax(h[0], fmax(h[1], h[2]));
    const int64_t length = info->dims[0];

    for (int64_t line = 0; line < info->count / length; line++) {
        const int64_t j = info->start[1] + line % info->extent[1];
        const int64_t k = info->start[2] + line / info->extent[1];

        for (int64_t i = 0; i <= length / 2; i++) {
            const double x[] = {(double)i * h[0], (double)min64(j, info->dims[1] - j) * h[1],
                                (double)min64(k, info->dims[2] - k) * h[2]};
            const double r = sqrt(x[0] * x[0] + x[1] * x[1] + x[2] * x[2]);
            const double value =
                -h[0] * h[1] * h[2] / (4 * M_PI) *
                (laplacian->is_spectral ? band_limited(r, coarsest) : cell_mean(x, r, h, coarsest));

            set_number(values, is_float, line * length + i, value);
            set_number(values, is_float, line * length + (length - i) % length, value);
        }
    }
}

/** The objects that the transform needs for a while. */
struct transform {
    penna_layout_info doubled;
    penna_plan *plan;
    void *array;   /* in the memory space, for the transform in place */
    void *on_host; /* a copy of it */
    int64_t bytes;
};

static penna_status plan_transform(const struct fft_plan *fft, int64_t modes, struct transform *transform)
{
    penna_context *context = fft->plan.object.context;
    const int64_t *dims = fft->plan.dims;
    const int64_t number = (int64_t)penna_type_size(fft->plan.type);
    const penna_grid_options doubled = {.size = sizeof doubled,
                                        .dims = {2 * dims[0], 2 * dims[1], 2 * dims[2]}};
    penna_fft_options options = {.size = sizeof options, .output = &fft->spectrum};
    penna_grid *grid = NULL;
    penna_layout *pencils = NULL;
    penna_status status = penna_grid_create(context, &doubled, &grid);

    for (int axis = 0; axis < 3; axis++)
        options.halve = fft->modes.axes[axis].halved_length > 0 ? PENNA_HALVE_X + axis : options.halve;
    if (status == PENNA_OK)
        status = penna_layout_pencil(grid, PENNA_X, NULL, &pencils);
    if (status == PENNA_OK)
        status = penna_layout_query(pencils, PENNA_THIS_RANK, &transform->doubled);
    if (status == PENNA_OK)
        status = penna_plan_fft(pencils, fft->plan.type, &options, &transform->plan);
    transform->bytes = max64(transform->doubled.count, 2 * modes) * number;
    if (status == PENNA_OK)
        status = allocate_ordinary(&context->platform, PGAS_IN_SPACE, (size_t)transform->bytes + 1,
                                   &transform->array);
    return status;
}

/** Collective. Leaves the real parts of the spectrum at the start of the array. */
static penna_status run_transform(const struct fft_plan *fft, const struct laplacian *laplacian,
                                  int64_t modes, struct transform *transform)
{
    penna_context *context = fft->plan.object.context;
    const struct pgas_device *device = &context->platform.team.device;
    const bool is_float = fft->plan.type == PENNA_F32;
    const bool needs_copy = device->space->asynchronous;
    void *values =
        needs_copy ? transform->on_host = pgas_calloc(1, (size_t)transform->bytes) : transform->array;
    penna_status status = values ? PENNA_OK : PENNA_NO_MEMORY;

    if (status == PENNA_OK)
        fill(laplacian, &transform->doubled, is_float, values);
    if (status == PENNA_OK && needs_copy)
        status = pgas_transfer(device, transform->array, values, (size_t)transform->bytes);
    status = pgas_agree(&context->platform.group, status);
    if (status == PENNA_OK)
        status = pgas_agree(&context->platform.group, penna_fft_forward(transform->plan, 1, &transform->array,
                                                                        &transform->array, NULL));
    if (status == PENNA_OK)
        status = context_quiesce(context);
    if (status == PENNA_OK && needs_copy)
        status = pgas_transfer(device, values, transform->array, (size_t)transform->bytes);
    for (int64_t i = 0; i < modes && status == PENNA_OK; i++)
        set_number(values, is_float, i, number_at(values, is_float, 2 * i));
    return status;
}

penna_status green_spectrum(const struct fft_plan *fft, const struct laplacian *laplacian, void **spectrum)
{
    penna_context *context = fft->plan.object.context;
    const struct pgas_team *team = &context->platform.team;
    const int64_t serials = context->serials;
    const int64_t modes = layout_own_array(&fft->spectrum).count;
    const size_t bytes = (size_t)modes * penna_type_size(fft->plan.type);
    struct transform transform = {.doubled.size = sizeof transform.doubled};
    struct pgas_error error = {0};
    penna_status status = plan_transform(fft, modes, &transform);

    if (status == PENNA_OK)
        status = pgas_agree(team->group, run_transform(fft, laplacian, modes, &transform));
    pgas_error_keep(&error, status);
    pgas_error_keep(&error, objects_destroy_since(context, serials));
    if (error.status == PENNA_OK)
        pgas_error_keep(&error, allocate_ordinary(&context->platform, PGAS_IN_SPACE, bytes + 1, spectrum));
    if (error.status == PENNA_OK)
        pgas_error_keep(&error, pgas_agree(team->group, pgas_transfer(&team->device, *spectrum,
                                                                      transform.on_host ? transform.on_host
                                                                                        : transform.array,
                                                                      bytes)));
    if (!team->windows.keep_mapped) /* or MPI may still use it */
        team->space->release(PGAS_IN_SPACE, transform.array);
    free(transform.on_host);
    return pgas_error_take(&error);
}
