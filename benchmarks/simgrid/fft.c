/* Times and checks one forward c128 FFT on each process grid, and prints a line of JSON for each.
 *
 *   fft NX NY NZ RANK_ORDER [ROWS...]     the default grid, and then the others that have so many rows
 *
 * Simulated time has no noise and no cold start, so one call is enough. scripts/simulate-grids runs this. */
#include <penna.h>

#include <complex.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

enum { FIRST_ROWS_ARGUMENT = 5 };

static void stop(const char *why)
{
    fprintf(stderr, "%s\n", why);
    MPI_Abort(MPI_COMM_WORLD, 1);
    abort();
}

static void must(penna_status status)
{
    if (status != PENNA_OK)
        stop(penna_error_message());
}

static double complex *allocate(int64_t count)
{
    double complex *array = calloc((size_t)count + 1, sizeof *array);

    if (!array)
        stop("out of memory");
    return array;
}

static penna_layout_info info_of(const penna_layout *layout)
{
    penna_layout_info info = {.size = sizeof info};

    must(penna_layout_query(layout, PENNA_THIS_RANK, &info));
    return info;
}

/** The input is a product of three geometric sequences, so each mode is a product of three sums. */
static double complex factor(int axis, int64_t length, int64_t index, int is_spectrum)
{
    const double complex rate = -1.0 / (double)length + (0.7 + axis) * I;
    const double turn = 2 * acos(-1) * (double)index / (double)length;

    if (!is_spectrum)
        return cexp(rate * (double)index);
    return (1 - cexp(rate * (double)length)) / (1 - cexp(rate - turn * I));
}

/** A new array of this rank's part of the input, or of its exact spectrum. */
static double complex *known_array(const penna_layout_info *info, int is_spectrum)
{
    double complex *array = allocate(info->count);
    double complex *factors[3];

    for (int axis = 0; axis < 3; axis++) {
        factors[axis] = allocate(info->extent[axis]);
        for (int64_t i = 0; i < info->extent[axis]; i++)
            factors[axis][i] = factor(axis, info->dims[axis], info->start[axis] + i, is_spectrum);
    }
    for (int64_t z = 0; z < info->extent[2]; z++)
        for (int64_t y = 0; y < info->extent[1]; y++)
            for (int64_t x = 0; x < info->extent[0]; x++)
                array[x * info->stride[0] + y * info->stride[1] + z * info->stride[2]] =
                    factors[0][x] * factors[1][y] * factors[2][z];
    for (int axis = 0; axis < 3; axis++)
        free(factors[axis]);
    return array;
}

/** The modes that are not right to six digits. The smallest is far above the rounding error of the sums. */
static int64_t count_wrong(const penna_layout_info *info, const double complex *found)
{
    double complex *exact = known_array(info, 1);
    int64_t wrong = 0;

    for (int64_t i = 0; i < info->count; i++)
        wrong += !(cabs(found[i] - exact[i]) <= 1e-6 * cabs(exact[i]));
    free(exact);
    return wrong;
}

static void measure(const penna_grid_info *shape, const penna_layout *pencils, penna_plan *plan)
{
    penna_plan_info steps = {.size = sizeof steps};
    const penna_layout *spectrum = NULL;

    must(penna_plan_query(plan, &steps));
    must(penna_fft_layout(plan, &spectrum));

    const penna_layout_info cells = info_of(pencils);
    const penna_layout_info modes = info_of(spectrum);
    void *in = known_array(&cells, 0);
    void *out = allocate(modes.count);

    MPI_Barrier(MPI_COMM_WORLD);
    const double start = MPI_Wtime();
    must(penna_fft_forward(plan, 1, &in, &out, NULL));
    const double seconds = MPI_Wtime() - start;
    MPI_Barrier(MPI_COMM_WORLD);

    double largest[] = {seconds, fmax((double)cells.count, (double)modes.count), steps.peers};
    int64_t sums[] = {modes.count, count_wrong(&modes, out)};
    MPI_Allreduce(MPI_IN_PLACE, largest, 3, MPI_DOUBLE, MPI_MAX, MPI_COMM_WORLD);
    MPI_Allreduce(MPI_IN_PLACE, sums, 2, MPI_INT64_T, MPI_SUM, MPI_COMM_WORLD);
    if (shape->position[0] == 0 && shape->position[1] == 0)
        printf("{\"rows\": %d, \"columns\": %d, \"seconds\": %.9g, \"cells\": %.0f, \"peers\": %.0f, "
               "\"exchanges\": %d, \"right_modes\": %lld}\n",
               shape->ranks[0], shape->ranks[1], largest[0], largest[1], largest[2], steps.exchanges,
               (long long)(sums[0] - sums[1]));
    fflush(stdout);
    free(in);
    free(out);
}

/** Returns its rows. */
static int try_grid(penna_context *context, const penna_grid_options *options)
{
    penna_grid_info shape = {.size = sizeof shape};
    penna_grid *grid = NULL;
    penna_layout *pencils = NULL;
    penna_plan *plan = NULL;

    must(penna_grid_create(context, options, &grid));
    must(penna_grid_query(grid, &shape));
    must(penna_layout_pencil(grid, PENNA_X, NULL, &pencils));
    must(penna_plan_fft(pencils, PENNA_C128, NULL, &plan));
    measure(&shape, pencils, plan);
    must(penna_plan_destroy(plan));
    must(penna_layout_destroy(pencils));
    must(penna_grid_destroy(grid));
    return shape.ranks[0];
}

int main(int argc, char **argv)
{
    penna_grid_options options = {.size = sizeof options};
    penna_context *context = NULL;

    MPI_Init(&argc, &argv);
    if (argc < FIRST_ROWS_ARGUMENT)
        stop("usage: fft NX NY NZ RANK_ORDER [ROWS...]");
    for (int axis = 0; axis < 3; axis++)
        options.dims[axis] = strtoll(argv[1 + axis], NULL, 10);
    options.rank_order = (int32_t)strtol(argv[4], NULL, 10);
    must(penna_context_create(MPI_COMM_WORLD, NULL, &context));

    const int default_rows = try_grid(context, &options);
    for (int i = FIRST_ROWS_ARGUMENT; i < argc; i++) {
        options.ranks[0] = (int32_t)strtol(argv[i], NULL, 10);
        if (options.ranks[0] != default_rows)
            try_grid(context, &options);
    }
    must(penna_context_destroy(context));
    MPI_Finalize();
    return 0;
}
