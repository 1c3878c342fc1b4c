#include "decomp/solve/laplacian.h"

static bool is_wall(int side)
{
    return side == PENNA_SIDE_DIRICHLET || side == PENNA_SIDE_NEUMANN;
}

static int dirichlet_sides(const struct laplacian_axis *axis)
{
    return (axis->sides[0] == PENNA_SIDE_DIRICHLET) + (axis->sides[1] == PENNA_SIDE_DIRICHLET);
}

/** Between the faces of its cells, or between its nodes with those that the array leaves out. */
static int64_t intervals(const struct laplacian_axis *axis)
{
    return axis->on_nodes && is_wall(axis->sides[0]) ? axis->cells - 1 + dirichlet_sides(axis) : axis->cells;
}

static penna_status read_axis(const penna_poisson_options *options, int number, struct laplacian_axis *axis)
{
    const int32_t given[] = {options->low[number], options->high[number]};
    const double length = options->lengths[number];

    for (int end = 0; end < 2; end++) {
        if (given[end] < PENNA_SIDE_DEFAULT || given[end] > PENNA_SIDE_OPEN)
            return PGAS_FAIL(PENNA_INVALID_ARGUMENT, "%s[%d] is %d, and must be one of PENNA_SIDE_*",
                             end ? "high" : "low", number, given[end]);
        axis->sides[end] = given[end] == PENNA_SIDE_MIRROR ? PENNA_SIDE_NEUMANN : given[end];
    }
    axis->on_nodes = options->on_nodes[number] != 0;
    if ((given[0] == PENNA_SIDE_DEFAULT) != (given[1] == PENNA_SIDE_DEFAULT))
        return PGAS_FAIL(
            PENNA_INVALID_ARGUMENT,
            "just one of low[%d] and high[%d] is set, and an axis is periodic at both sides or neither",
            number, number);
    if (intervals(axis) < 1)
        return PGAS_FAIL(PENNA_INVALID_ARGUMENT, "%c has Neumann walls on its end nodes, and so needs two",
                         axis_name(number));
    if (!isfinite(length) || length < 0)
        return PGAS_FAIL(PENNA_INVALID_ARGUMENT, "lengths[%d] is %g, and must be positive, or 0", number,
                         length);
    axis->length = length > 0 ? length : (double)intervals(axis);
    return PENNA_OK;
}

static penna_status read_coordinates(const penna_poisson_options *options, int axis,
                                     struct laplacian *laplacian, struct pgas_signature *signature)
{
    const double *coordinates = options->coordinates[axis];
    const int64_t given = coordinates ? options->coordinate_counts[axis] : 0;
    const int64_t count = intervals(&laplacian->axes[axis]) + 1;

    if (laplacian->coordinates)
        return PGAS_FAIL(PENNA_UNSUPPORTED,
                         "%c and %c both have coordinates, and only one axis can be stretched",
                         axis_name(laplacian->line_axis), axis_name(axis));
    if (given != count)
        return PGAS_FAIL(PENNA_INVALID_ARGUMENT,
                         "there are %lld coordinates, and %c needs %lld from end to end", (long long)given,
                         axis_name(axis), (long long)count);
    for (int64_t i = 0; i < count; i++)
        if (!isfinite(coordinates[i]) || (i > 0 && coordinates[i] <= coordinates[i - 1]))
            return PGAS_FAIL(PENNA_INVALID_ARGUMENT,
                             "a coordinate along %c is %g, and all %lld must be finite, and rise",
                             axis_name(axis), coordinates[i], (long long)count);
    pgas_signature_add(signature, "coordinates", "a list along %c with the digest %llx", axis_name(axis),
                       (unsigned long long)pgas_digest(coordinates, (size_t)count * sizeof *coordinates));
    laplacian->line_axis = axis;
    laplacian->coordinates = coordinates;
    return PENNA_OK;
}

/** The last axis that the ranks divide, which then needs no transposes; or else the slowest that has
 *  cells. */
static int choose_line_axis(const struct layout *layout)
{
    for (int axis = 2; axis >= 0; axis--)
        if (!tiling_is_whole(&layout->tiling, axis))
            return axis;
    for (int i = 2; i > 0; i--)
        if (layout->tiling.dims[layout->order[i]] > 1)
            return layout->order[i];
    return layout->order[0];
}

static penna_status check_open(const struct laplacian *laplacian)
{
    for (const struct laplacian_axis *axis = laplacian->axes; axis < laplacian->axes + 3; axis++)
        if (axis->sides[0] != PENNA_SIDE_OPEN || axis->sides[1] != PENNA_SIDE_OPEN || laplacian->coordinates)
            return PGAS_FAIL(PENNA_UNSUPPORTED,
                             "if any side is open then all six must be, and no axis stretched; a convolution "
                             "plan can take the Green's function of another case");

    const double h[] = {axis_spacing(&laplacian->axes[0]), axis_spacing(&laplacian->axes[1]),
                        axis_spacing(&laplacian->axes[2])};
    /* Its Green's function has one highest wavenumber for all directions. */
    if (laplacian->is_spectral && fmax(h[0], fmax(h[1], h[2])) > 1.001 * fmin(h[0], fmin(h[1], h[2])))
        return PGAS_FAIL(PENNA_UNSUPPORTED,
                         "with open sides, spectral needs cells that are cubes, and these are %g by %g by %g",
                         h[0], h[1], h[2]);
    return PENNA_OK;
}

penna_status laplacian_read(const penna_poisson_options *options, const struct layout *layout,
                            struct laplacian *laplacian, struct pgas_signature *signature)
{
    penna_status status = require_range(PENNA_OK, "reserved", options->reserved, 0, 0);

    *laplacian = (struct laplacian){.is_spectral = options->spectral != 0, .line_axis = -1};
    for (int number = 0; number < 3 && status == PENNA_OK; number++) {
        struct laplacian_axis *axis = &laplacian->axes[number];

        axis->cells = layout->tiling.dims[number];
        status = read_axis(options, number, axis);
        laplacian->is_open |= axis->sides[0] == PENNA_SIDE_OPEN || axis->sides[1] == PENNA_SIDE_OPEN;
        pgas_signature_add(signature, NULL, "%c has the sides %d and %d, on %s, and the length %.17g",
                           axis_name(number), axis->sides[0], axis->sides[1],
                           axis->on_nodes ? "nodes" : "cells", axis->length);
    }
    pgas_signature_add(signature, "spectral", "%d", laplacian->is_spectral);
    pgas_signature_add(signature, "lambda", "%.17g", options->lambda);
    for (int axis = 0; axis < 3 && status == PENNA_OK; axis++)
        if (options->coordinates[axis] || options->coordinate_counts[axis])
            status = read_coordinates(options, axis, laplacian, signature);
    if (!laplacian->coordinates)
        pgas_signature_add(signature, "coordinates", "NULL");
    if (status == PENNA_OK && laplacian->is_open)
        status = check_open(laplacian);
    if (laplacian->line_axis < 0 && !laplacian->is_spectral && !laplacian->is_open)
        laplacian->line_axis = choose_line_axis(layout);
    return status == PENNA_OK ? laplacian_check_lambda(laplacian, options->lambda) : status;
}

penna_status laplacian_check_lambda(const struct laplacian *laplacian, double lambda)
{
    if (!isfinite(lambda) || lambda < 0)
        return PGAS_FAIL(PENNA_INVALID_ARGUMENT, "lambda is %g, and must be 0 or more", lambda);
    if (laplacian->is_open && lambda != 0)
        return PGAS_FAIL(PENNA_UNSUPPORTED, "lambda is %g, and with open sides must be 0", lambda);
    return PENNA_OK;
}

bool laplacian_is_singular(const struct laplacian *laplacian)
{
    const struct laplacian_axis *axes = laplacian->axes;

    return !laplacian->is_open &&
           dirichlet_sides(&axes[0]) + dirichlet_sides(&axes[1]) + dirichlet_sides(&axes[2]) == 0;
}

double axis_spacing(const struct laplacian_axis *axis)
{
    return axis->length / (double)intervals(axis);
}

int axis_transform(const struct laplacian_axis *axis)
{
    /* By whether it is on nodes, and whether the low and the high wall are Dirichlet. */
    static const int kinds[2][2][2] = {
        {{PENNA_FFT_COSINE_2, PENNA_FFT_COSINE_4}, {PENNA_FFT_SINE_4, PENNA_FFT_SINE_2}},
        {{PENNA_FFT_COSINE_1, PENNA_FFT_COSINE_3}, {PENNA_FFT_SINE_3, PENNA_FFT_SINE_1}},
    };

    if (!is_wall(axis->sides[0]))
        return PENNA_FFT_FOURIER;
    return kinds[axis->on_nodes][axis->sides[0] == PENNA_SIDE_DIRICHLET]
                [axis->sides[1] == PENNA_SIDE_DIRICHLET];
}

double axis_eigenvalue(const struct laplacian_axis *axis, bool is_spectral, int64_t index)
{
    const double h = axis_spacing(axis);
    const double half_waves = is_wall(axis->sides[0]) ? (double)index + dirichlet_sides(axis) / 2.0
                                                      : 2 * (double)min64(index, axis->cells - index);
    const double k = M_PI * half_waves / axis->length;
    const double root = is_spectral ? k : 2 * sin(k * h / 2) / h;

    return -root * root;
}

/** The width of one of them along the line axis. There is none beyond a wall. */
static double interval(const struct laplacian *laplacian, int64_t index)
{
    const struct laplacian_axis *axis = &laplacian->axes[laplacian->line_axis];
    const int64_t count = intervals(axis);

    if (is_wall(axis->sides[0]) && (index < 0 || index >= count))
        return 0;
    index = (index + count) % count;
    return laplacian->coordinates ? laplacian->coordinates[index + 1] - laplacian->coordinates[index]
                                  : axis_spacing(axis);
}

/** One over the distance from a @p row's value to the one before it, which may be a Dirichlet wall's, or the
 *  last. Nothing crosses a Neumann wall. The row may be the one past the last. */
static double conductance(const struct laplacian *laplacian, int64_t row)
{
    const struct laplacian_axis *axis = &laplacian->axes[laplacian->line_axis];

    if ((row == 0 && axis->sides[0] == PENNA_SIDE_NEUMANN) ||
        (row == axis->cells && axis->sides[1] == PENNA_SIDE_NEUMANN))
        return 0;
    if (axis->on_nodes)
        return 1 / interval(laplacian, row - (axis->sides[0] != PENNA_SIDE_DIRICHLET));
    return 2 / (interval(laplacian, row - 1) + interval(laplacian, row));
}

static double volume(const struct laplacian *laplacian, int64_t row)
{
    const struct laplacian_axis *axis = &laplacian->axes[laplacian->line_axis];
    const int64_t after = row + (axis->sides[0] == PENNA_SIDE_DIRICHLET);

    return axis->on_nodes ? (interval(laplacian, after - 1) + interval(laplacian, after)) / 2
                          : interval(laplacian, row);
}

/** The response solves all rows but the last for ones, with the last value held at 0. The matrix is symmetric
 *  in the weights, so each row's share in a solution's mean is its weight times that response. */
static void describe_singular(const struct laplacian *laplacian, const double coefficients[],
                              struct singular_row rows[])
{
    const int64_t count = laplacian->axes[laplacian->line_axis].cells;
    double total = 0;
    double mean = 0;

    for (int64_t i = 0; i < count; i++)
        total += volume(laplacian, i);
    rows[count - 1].response = 0;
    for (int64_t i = 0; i < count - 1; i++) { /* the Thomas algorithm, with `share` for the upper factors */
        const double lower = i > 0 ? coefficients[LOWER * count + i] : 0;
        const double pivot = coefficients[DIAGONAL * count + i] - lower * rows[max64(0, i - 1)].share;

        rows[i].response = (1 - lower * rows[max64(0, i - 1)].response) / pivot;
        rows[i].share = coefficients[UPPER * count + i] / pivot;
    }
    for (int64_t i = count - 1; i >= 0; i--) {
        rows[i].response -= i < count - 1 ? rows[i].share * rows[i + 1].response : 0;
        rows[i].weight = volume(laplacian, i) / total;
        rows[i].share = rows[i].weight * rows[i].response;
        mean += rows[i].share;
    }
    for (int64_t i = 0; i < count; i++)
        rows[i].response -= mean;
}

void laplacian_rows(const struct laplacian *laplacian, double coefficients[], struct singular_row singular[])
{
    const int64_t count = laplacian->axes[laplacian->line_axis].cells;

    for (int64_t i = 0; i < count; i++) {
        coefficients[LOWER * count + i] = conductance(laplacian, i) / volume(laplacian, i);
        coefficients[UPPER * count + i] = conductance(laplacian, i + 1) / volume(laplacian, i);
        coefficients[DIAGONAL * count + i] =
            -coefficients[LOWER * count + i] - coefficients[UPPER * count + i];
    }
    if (laplacian_is_singular(laplacian))
        describe_singular(laplacian, coefficients, singular);
}
