/* Describes a solver's step, has Penna choose the grid and the backends, and plans with the choice.
 * Run it on any number of ranks. A second run takes the choice from the cache. */
#include <penna.h>
#include <stdio.h>

static void check(penna_status status)
{
    if (status != PENNA_OK) {
        fprintf(stderr, "%s\n", penna_error_message());
        MPI_Abort(MPI_COMM_WORLD, 1);
    }
}

enum { HALO, FFT, OPERATIONS };

int main(int argc, char **argv)
{
    penna_grid_options grid_options = {.size = sizeof grid_options, .dims = {64, 48, 40}};
    penna_layout_options haloed = {.size = sizeof haloed, .halo_low = {2, 2, 2}, .halo_high = {2, 2, 2}};
    penna_halo_options halo_options = {.size = sizeof halo_options, .fields = 3, .periodic = {1, 1, 1}};
    penna_fft_options fft_options = {.size = sizeof fft_options};

    /* A step updates the velocity's halos four times, and takes the pressure there and back. */
    const penna_operation operations[OPERATIONS] = {
        [HALO] = {.size = sizeof *operations,
                  .kind = PENNA_OPERATION_HALO,
                  .type = PENNA_F64,
                  .from_layout = &haloed,
                  .halo = &halo_options,
                  .weight = 4},
        [FFT] = {.size = sizeof *operations,
                 .kind = PENNA_OPERATION_FFT,
                 .type = PENNA_F64,
                 .from_layout = &haloed,
                 .fft = &fft_options,
                 .weight = 2},
    };
    const penna_workload workload = {
        .size = sizeof workload, .grid = &grid_options, .operations = operations, .count = OPERATIONS};
    penna_choice choice = {.size = sizeof choice};
    penna_context_info before = {.size = sizeof before}, after = {.size = sizeof after};
    penna_context *context;
    penna_grid *grid;
    penna_layout *pencils;
    penna_plan *halo, *fft;

    MPI_Init(&argc, &argv);
    check(penna_context_create(MPI_COMM_WORLD, NULL, &context));
    check(penna_tune(context, &workload, NULL, &choice));

    grid_options.ranks[0] = choice.ranks[0];
    grid_options.ranks[1] = choice.ranks[1];
    grid_options.rank_order = choice.rank_order;
    halo_options.backend = choice.backends[HALO];
    fft_options.backend = choice.backends[FFT];
    fft_options.recipe = choice.recipes[FFT];

    check(penna_context_query(context, &before));
    check(penna_grid_create(context, &grid_options, &grid));
    check(penna_layout_pencil(grid, PENNA_X, &haloed, &pencils));
    check(penna_plan_halo(pencils, PENNA_F64, &halo_options, &halo));
    check(penna_plan_fft(pencils, PENNA_F64, &fft_options, &fft));
    check(penna_context_query(context, &after));
    if (after.rank == 0) {
        printf("%s %d x %d ranks, with %s for halos and %s for FFTs: %.0f us a step\n",
               choice.cached ? "remembered" : "chose", choice.ranks[0], choice.ranks[1],
               choice.backends[HALO], choice.backends[FFT], choice.seconds * 1e6);
        printf("the plans were to take %lld bytes of heap, and took %lld\n", (long long)choice.heap_bytes,
               (long long)(after.heap_used - before.heap_used));
    }

    check(penna_context_destroy(context));
    return MPI_Finalize();
}
