/* The program of docs/tutorial.md. scripts/manual copies each step
 * into that page. */

/* step: start */
#include <math.h>
#include <penna.h>
#include <stdio.h>

enum { N = 32 };

static void check(penna_status status)
{
    if (status != PENNA_OK) {
        fprintf(stderr, "%s\n", penna_error_message());
        MPI_Abort(MPI_COMM_WORLD, 1);
    }
}

int main(int argc, char **argv)
{
    const double h = 2 * acos(-1) / N;
    penna_context *context;
    int rank;

    MPI_Init(&argc, &argv);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    check(penna_context_create(MPI_COMM_WORLD, NULL, &context));

    /* step: pencils */
    const penna_grid_options box = {.size = sizeof box,
                                    .dims = {N, N, N}};
    const penna_layout_options haloed = {.size = sizeof haloed,
                                         .halo_low = {1, 1, 1},
                                         .halo_high = {1, 1, 1}};
    penna_layout_info x = {.size = sizeof x};
    penna_grid *grid;
    penna_layout *mesh;
    void *array;

    check(penna_grid_create(context, &box, &grid));
    check(penna_layout_pencil(grid, PENNA_X, &haloed, &mesh));
    check(penna_layout_query(mesh, PENNA_THIS_RANK, &x));
    check(penna_alloc(context, (size_t)x.count * sizeof(double),
                      &array));

    double *u = array;
#define AT(a, i, j, k) \
    ((a).first + (i) + (j) * (a).stride[1] + (k) * (a).stride[2])
#define EACH(a, i, j, k)                            \
    for (int64_t k = 0; k < (a).extent[2]; k++)     \
        for (int64_t j = 0; j < (a).extent[1]; j++) \
            for (int64_t i = 0; i < (a).extent[0]; i++)

    EACH (x, i, j, k)
        u[AT(x, i, j, k)] = sin(h * (double)(x.start[0] + i)) *
                            cos(h * (double)(x.start[2] + k));

    /* step: transpose */
    penna_layout_info z = {.size = sizeof z};
    penna_layout *columns;
    penna_plan *to_z;
    void *other;
    double largest = 0;

    check(penna_layout_pencil(grid, PENNA_Z, NULL, &columns));
    check(penna_layout_query(columns, PENNA_THIS_RANK, &z));
    check(penna_alloc(context, (size_t)z.count * sizeof(double),
                      &other));
    check(penna_plan_transpose(mesh, columns, PENNA_F64, NULL,
                               &to_z));
    check(penna_transpose(to_z, 1, &array, &other, NULL));

    const double *v = other;
    EACH (z, i, j, k) /* from the top of each column */
        largest = fmax(largest,
                       v[AT(z, i, j, k)] - v[AT(z, i, j, N - 1)]);
    check(penna_allreduce(context, &largest, 1, PENNA_F64,
                          PENNA_MAX, NULL));
    if (rank == 0)
        printf("rise along z: %.6f\n", largest);

    /* step: halo */
    const penna_halo_options wrap = {.size = sizeof wrap,
                                     .periodic = {1, 1, 1}};
    penna_plan *halo;
    double steepest = 0;

    check(penna_plan_halo(mesh, PENNA_F64, &wrap, &halo));
    check(penna_halo(halo, 1, &array, NULL));

    EACH (x, i, j, k)
        steepest = fmax(steepest, (u[AT(x, i, j, k + 1)] -
                                   u[AT(x, i, j, k - 1)]) /
                                      (2 * h));
    check(penna_allreduce(context, &steepest, 1, PENNA_F64,
                          PENNA_MAX, NULL));
    if (rank == 0)
        printf("steepest slope: %.6f\n", steepest);

    /* step: fft */
    enum { KEPT = (N - 1) / 3 * 2 + 1 };
    const penna_fft_options options = {.size = sizeof options,
                                       .scaling =
                                           PENNA_SCALE_FORWARD,
                                       .modes = {KEPT, KEPT, KEPT}};
    penna_layout_info s = {.size = sizeof s};
    const penna_layout *spectrum;
    penna_plan *fft;
    int64_t wave[3][N];
    void *modes;

    check(penna_plan_fft(mesh, PENNA_F64, &options, &fft));
    check(penna_fft_layout(fft, &spectrum));
    check(penna_layout_query(spectrum, PENNA_THIS_RANK, &s));
    for (int axis = 0; axis < 3; axis++)
        check(penna_fft_wavenumbers(fft, axis, wave[axis]));

    const size_t bytes = (size_t)s.count * sizeof(penna_complex);
    check(penna_alloc(context, bytes, &modes));
    check(penna_fft_forward(fft, 1, &array, &modes, NULL));

    /* step: product */
    const penna_pointwise square = {
        .size = sizeof square,
        .source = "out[0] = in[0] * in[0] / 2;"};
    penna_plan *product;
    void *flux;

    check(penna_plan_product(mesh, PENNA_F64, &square, &options,
                             &product));
    check(penna_alloc(context, bytes, &flux));

    /* step: tune */
    check(penna_plan_tune(product, PENNA_ARRAYS_HEAP, NULL, NULL));

    /* step: solve */
    const double dt = 0.01, viscosity = 0.1;
    penna_complex *u_hat = modes;
    const penna_complex *f = flux;

    for (int step = 0; step < 100; step++) {
        check(penna_product(product, &modes, &flux, NULL, NULL));
        EACH (s, i, j, k) {
            const int64_t m = AT(s, i, j, k);
            const double kx = (double)wave[0][i];
            const double ky = (double)wave[1][j];
            const double kz = (double)wave[2][k];
            const double decay = exp(-viscosity * dt *
                                     (kx * kx + ky * ky + kz * kz));

            u_hat[m].re = decay * (u_hat[m].re + dt * kx * f[m].im);
            u_hat[m].im = decay * (u_hat[m].im - dt * kx * f[m].re);
        }
    }
    check(penna_fft_backward(fft, 1, &modes, &array, NULL));

    /* step: end */
    penna_plan *sum;
    double total;

    EACH (x, i, j, k)
        u[AT(x, i, j, k)] *= u[AT(x, i, j, k)] / 2;
    check(penna_plan_reduction(mesh, PENNA_F64, NULL, &sum));
    check(penna_reduce(sum, 1, &array, &total, NULL));
    if (rank == 0)
        printf("energy at t = 1: %.6f\n", total / (N * N * N));

    check(penna_context_destroy(context));
    return MPI_Finalize();
}
