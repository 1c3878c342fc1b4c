/* Transposes an array whose cells hold their own x. */
#include <penna.h>
#include <stdio.h>

static int ok(penna_status status)
{
    if (status != PENNA_OK)
        fprintf(stderr, "%s\n", penna_error_message());
    return status == PENNA_OK;
}

int main(int argc, char **argv)
{
    const penna_grid_options options = {.size = sizeof options, .dims = {8, 6, 4}, .ranks = {2, 1}};
    penna_layout_info info = {.size = sizeof info};
    penna_context *context = NULL;
    penna_grid *grid = NULL;
    penna_layout *x = NULL, *y = NULL;
    penna_plan *plan = NULL;
    int32_t in[96], out[96];

    for (int i = 0; i < 96; i++)
        in[i] = i % 8;
    MPI_Init(&argc, &argv);
    int right = ok(penna_context_create(MPI_COMM_WORLD, NULL, &context)) &&
                ok(penna_grid_create(context, &options, &grid)) &&
                ok(penna_layout_pencil(grid, PENNA_X, NULL, &x)) &&
                ok(penna_layout_pencil(grid, PENNA_Y, NULL, &y)) &&
                ok(penna_layout_query(y, PENNA_THIS_RANK, &info)) &&
                ok(penna_plan_transpose(x, y, PENNA_I32, NULL, &plan)) &&
                ok(penna_transpose(plan, 1, (void *[]){in}, (void *[]){out}, NULL));
    for (int i = 0; i < 96 && right; i++)
        right = out[i] == info.start[0] + i % 4;
    puts(right ? "right" : "wrong");
    penna_context_destroy(context);
    return MPI_Finalize();
}
