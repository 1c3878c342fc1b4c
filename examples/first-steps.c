/* Divides an array into X pencils, and transposes it into Y pencils. Run it on any number of ranks. */
#include <penna.h>
#include <stdio.h>

static void check(penna_status status)
{
    if (status != PENNA_OK) {
        fprintf(stderr, "%s\n", penna_error_message());
        MPI_Abort(MPI_COMM_WORLD, 1);
    }
}

int main(int argc, char **argv)
{
    const penna_grid_options options = {.size = sizeof options, .dims = {64, 48, 32}, .ranks = {0, 1}};
    penna_layout_info x = {.size = sizeof x}, y = {.size = sizeof y};
    penna_context *context;
    penna_grid *grid;
    penna_layout *x_pencils, *y_pencils;
    penna_plan *x_to_y;
    void *in, *out;

    MPI_Init(&argc, &argv);
    check(penna_context_create(MPI_COMM_WORLD, NULL, &context)); /* NULL: the defaults, so host memory */
    check(penna_grid_create(context, &options, &grid));
    check(penna_layout_pencil(grid, PENNA_X, NULL, &x_pencils));
    check(penna_layout_pencil(grid, PENNA_Y, NULL, &y_pencils));
    check(penna_layout_query(x_pencils, PENNA_THIS_RANK, &x));
    check(penna_layout_query(y_pencils, PENNA_THIS_RANK, &y));
    check(penna_plan_transpose(x_pencils, y_pencils, PENNA_F64, NULL, &x_to_y));
    check(penna_alloc(context, (size_t)x.count * sizeof(double), &in));
    check(penna_alloc(context, (size_t)y.count * sizeof(double), &out));

    for (int64_t i = 0; i < x.count; i++) /* each cell holds its own x */
        ((double *)in)[i] = (double)(i % x.extent[0]);
    check(penna_transpose(x_to_y, 1, &in, &out, NULL));
    if (y.count > 0)
        printf("this Y pencil starts at x = %lld, and holds %g there\n", (long long)y.start[0],
               *(double *)out);

    check(penna_context_destroy(context)); /* and everything that was made from it */
    return MPI_Finalize();
}
