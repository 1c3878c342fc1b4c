#include "benchmarks/sendrecv.h"

#include <limits.h>

/** A slab across @p axis. It takes in the halos of the axes before, which is how the corners get filled. */
static MPI_Datatype slab(const struct bench *bench, const penna_layout_info *info, int axis, int64_t start)
{
    const MPI_Datatype cells[] = {MPI_FLOAT, MPI_DOUBLE, MPI_C_FLOAT_COMPLEX, MPI_C_DOUBLE_COMPLEX};
    const int64_t width = bench->arguments.width;
    MPI_Datatype type = MPI_DATATYPE_NULL;
    int sizes[3];
    int counts[3];
    int starts[3];

    for (int other = 0; other < 3; other++) {
        sizes[other] = (int)info->shape[other];
        counts[other] = (int)(other < axis ? info->shape[other] : info->extent[other]);
        starts[other] = other < axis ? 0 : (int)width;
    }
    counts[axis] = (int)width;
    starts[axis] = (int)start;
    MPI_Type_create_subarray(3, sizes, counts, starts, MPI_ORDER_FORTRAN, cells[bench->arguments.type],
                             &type);
    MPI_Type_commit(&type);
    return type;
}

bool sendrecv_open(struct sendrecv *peer, const struct bench *bench, const penna_layout_info *info,
                   const struct fields *fields)
{
    const int64_t width = bench->arguments.width;
    bool fits = !bench->machine->is_gpu;

    for (int axis = 0; axis < 3; axis++)
        fits &= info->extent[axis] >= width && info->shape[axis] <= INT_MAX;
    if (!everywhere(fits))
        return false;
    *peer = (struct sendrecv){.bench = bench, .fields = fields};
    for (int axis = 0; axis < 3; axis++) {
        for (int high = 0; high < 2; high++) {
            must(penna_grid_neighbour(bench->grid, PENNA_X, axis, 2 * high - 1, true,
                                      &peer->neighbours[axis][high]));
            peer->edges[axis][high] = slab(bench, info, axis, high ? info->extent[axis] : width);
            peer->halos[axis][high] = slab(bench, info, axis, high ? info->extent[axis] + width : 0);
        }
    }
    return true;
}

void sendrecv_run(void *state)
{
    const struct sendrecv *peer = state;

    for (int field = 0; field < peer->bench->fields; field++)
        for (int axis = 0; axis < 3; axis++)
            for (int high = 0; high < 2; high++)
                MPI_Sendrecv(peer->fields->arrays[field], 1, peer->edges[axis][high],
                             peer->neighbours[axis][high], 0, peer->fields->arrays[field], 1,
                             peer->halos[axis][!high], peer->neighbours[axis][!high], 0, MPI_COMM_WORLD,
                             MPI_STATUS_IGNORE);
}

void sendrecv_close(struct sendrecv *peer)
{
    for (int side = 0; side < 6; side++) {
        MPI_Type_free(&peer->edges[side / 2][side % 2]);
        MPI_Type_free(&peer->halos[side / 2][side % 2]);
    }
}
