#include "decomp/geometry/tiling.h"

#include "decomp/geometry/default_grid.h"

#include <stdlib.h>
#include <string.h>

/** The first index of @p part, or the axis's length for the one past the last. */
static int64_t cut(const struct tiling *tiling, int axis, int side, int part)
{
    const int64_t length = tiling->dims[axis];
    const int parts = tiling->parts[side];

    if (tiling->cuts[axis][side])
        return tiling->cuts[axis][side][part];
    return length / parts * part + min64(part, length % parts);
}

/** The part that holds @p index. */
static int part_of(const struct tiling *tiling, int axis, int side, int64_t index)
{
    int low = 0;
    int high = tiling->parts[side] - 1;

    while (low < high) {
        const int middle = low + (high - low + 1) / 2;

        if (cut(tiling, axis, side, middle) <= index)
            low = middle;
        else
            high = middle - 1;
    }
    return low;
}

/** The axis that the tiling's pencils divide over @p side. */
static int divided_axis(int pencil, int side)
{
    return side + (side >= pencil);
}

static int64_t *make_cuts(struct tiling *tiling, int axis, int side)
{
    tiling->cuts[axis][side] = pgas_calloc((size_t)tiling->parts[side] + 1, sizeof(int64_t));
    return tiling->cuts[axis][side];
}

penna_status tiling_set_split(struct tiling *tiling, int axis, int side, const int64_t cells[])
{
    int64_t *cuts = make_cuts(tiling, axis, side);

    for (int part = 0; cuts && part < tiling->parts[side]; part++)
        cuts[part + 1] = cuts[part] + cells[part];
    return cuts ? PENNA_OK : PENNA_NO_MEMORY;
}

penna_status tiling_copy_as_pencils(const struct tiling *original, const int64_t dims[3], int pencil,
                                    struct tiling *copy)
{
    *copy = (struct tiling){
        .dims = {dims[0], dims[1], dims[2]},
        .parts = {original->parts[0], original->parts[1]},
        .column_major = original->column_major,
        .nodes = original->nodes,
        .pencil = pencil,
    };
    for (int axis = 0; axis < 3; axis++) {
        for (int side = 0; side < 2; side++) {
            if (!original->cuts[axis][side] || dims[axis] != original->dims[axis])
                continue;
            int64_t *cuts = make_cuts(copy, axis, side);
            if (!cuts)
                return PENNA_NO_MEMORY;
            memcpy(cuts, original->cuts[axis][side], ((size_t)original->parts[side] + 1) * sizeof *cuts);
        }
    }
    return PENNA_OK;
}

static bool owns_cells(const struct tiling *tiling, int rank)
{
    const struct box box = tiling_box(tiling, rank);

    return !box_is_empty(&box);
}

/** The process grid of the ranks that own cells: the rows and columns of pencils that have any. */
static struct tiling grid_of_owners(const struct tiling *tiling)
{
    struct tiling grid = {.column_major = tiling->column_major};
    int owners = 0;

    for (int side = 0; side < 2 && !tiling->bricks; side++) {
        const int axis = divided_axis(tiling->pencil, side);

        for (int part = 0; part < tiling->parts[side]; part++)
            grid.parts[side] += cut(tiling, axis, side, part + 1) > cut(tiling, axis, side, part);
    }
    for (int rank = 0; rank < tiling_ranks(tiling); rank++)
        owners += owns_cells(tiling, rank);
    default_grid_choose(tiling->dims, owners, tiling->nodes, grid.column_major, grid.parts);
    return grid;
}

penna_status tiling_pencils_of_owners(const struct tiling *original, const int64_t dims[3], int pencil,
                                      struct tiling *copy)
{
    struct tiling grid = grid_of_owners(original);
    const penna_status status = tiling_copy_as_pencils(original, dims, pencil, copy);

    if (status != PENNA_OK || tiling_ranks(&grid) == tiling_ranks(original))
        return status;
    memcpy(grid.dims, dims, sizeof grid.dims);
    grid.pencil = pencil;
    copy->bricks = pgas_calloc((size_t)tiling_ranks(original), sizeof *copy->bricks);
    for (int rank = 0, owner = 0; copy->bricks && rank < tiling_ranks(original); rank++)
        if (owns_cells(original, rank))
            copy->bricks[rank] = tiling_box(&grid, owner++);
    return copy->bricks ? PENNA_OK : PENNA_NO_MEMORY;
}

/** Whether an even split of any length would leave @p axis whole, and with the ranks that have it now. */
static bool is_undivided(const struct tiling *tiling, int axis)
{
    return !tiling->bricks &&
           (axis == tiling->pencil || tiling->parts[tiling_side(tiling->pencil, axis)] == 1);
}

penna_status tiling_copy_resized(const struct tiling *original, int axis, int64_t length, struct tiling *copy)
{
    const int ranks = tiling_ranks(original);
    int64_t dims[3] = {original->dims[0], original->dims[1], original->dims[2]};

    dims[axis] = length;
    const penna_status status = tiling_copy_as_pencils(original, dims, original->pencil, copy);
    if (status != PENNA_OK || is_undivided(original, axis) ||
        (!original->bricks && length == original->dims[axis]))
        return status;

    copy->bricks = pgas_calloc((size_t)ranks, sizeof *copy->bricks);
    for (int rank = 0; copy->bricks && rank < ranks; rank++) {
        struct box *brick = &copy->bricks[rank];

        *brick = tiling_box(original, rank);
        if (length == original->dims[axis])
            continue;
        brick->extent[axis] = box_is_empty(brick) ? 0 : length;
        brick->start[axis] = 0;
    }
    return copy->bricks ? PENNA_OK : PENNA_NO_MEMORY;
}

void tiling_release(struct tiling *tiling)
{
    for (int axis = 0; axis < 3; axis++)
        for (int side = 0; side < 2; side++)
            free(tiling->cuts[axis][side]);
    free(tiling->bricks);
    *tiling = (struct tiling){0};
}

void tiling_position(const struct tiling *tiling, int rank, int position[2])
{
    const int fast = !tiling->column_major;

    position[fast] = rank % tiling->parts[fast];
    position[1 - fast] = rank / tiling->parts[fast];
}

int tiling_rank_at(const struct tiling *tiling, const int position[2])
{
    const int fast = !tiling->column_major;

    return position[1 - fast] * tiling->parts[fast] + position[fast];
}

struct box tiling_box(const struct tiling *tiling, int rank)
{
    struct box box = {.extent = {tiling->dims[0], tiling->dims[1], tiling->dims[2]}};
    int position[2];

    if (tiling->bricks)
        return tiling->bricks[rank];
    tiling_position(tiling, rank, position);
    for (int side = 0; side < 2; side++) {
        const int axis = divided_axis(tiling->pencil, side);

        box.start[axis] = cut(tiling, axis, side, position[side]);
        box.extent[axis] = cut(tiling, axis, side, position[side] + 1) - box.start[axis];
    }
    return box;
}

bool tiling_is_whole(const struct tiling *tiling, int axis)
{
    if (!tiling->bricks) {
        const int side = tiling_side(tiling->pencil, axis);

        return axis == tiling->pencil ||
               part_of(tiling, axis, side, 0) == part_of(tiling, axis, side, tiling->dims[axis] - 1);
    }
    for (int rank = 0; rank < tiling_ranks(tiling); rank++)
        if (!box_is_empty(&tiling->bricks[rank]) && tiling->bricks[rank].extent[axis] != tiling->dims[axis])
            return false;
    return true;
}

static void position_of_cell(const struct tiling *tiling, const int64_t cell[3], int position[2])
{
    for (int side = 0; side < 2; side++) {
        const int axis = divided_axis(tiling->pencil, side);

        position[side] = part_of(tiling, axis, side, cell[axis]);
    }
}

int tiling_owner(const struct tiling *tiling, const int64_t cell[3])
{
    const struct box sought = {{cell[0], cell[1], cell[2]}, {1, 1, 1}};
    struct box common;
    int position[2];
    int rank = 0;

    if (!tiling->bricks) {
        position_of_cell(tiling, cell, position);
        return tiling_rank_at(tiling, position);
    }
    while (!box_intersect(&tiling->bricks[rank], &sought, &common))
        rank++;
    return rank;
}

static penna_status add_if_owner(const struct tiling *tiling, int rank, const struct box *region,
                                 struct rank_list *list)
{
    const struct box box = tiling_box(tiling, rank);
    struct box common;

    return box_intersect(&box, region, &common) ? rank_list_add(list, rank) : PENNA_OK;
}

penna_status tiling_find_owners(const struct tiling *tiling, const struct box *region, struct rank_list *list)
{
    int first[2] = {0, 0};
    int last[2] = {tiling->parts[0] - 1, tiling->parts[1] - 1};
    int at[2];
    penna_status status = PENNA_OK;

    if (!tiling->bricks) {
        int64_t far_corner[3];

        for (int axis = 0; axis < 3; axis++)
            far_corner[axis] = region->start[axis] + region->extent[axis] - 1;
        position_of_cell(tiling, region->start, first);
        position_of_cell(tiling, far_corner, last);
    }
    for (at[0] = first[0]; at[0] <= last[0]; at[0]++)
        for (at[1] = first[1]; at[1] <= last[1] && status == PENNA_OK; at[1]++)
            status = add_if_owner(tiling, tiling_rank_at(tiling, at), region, list);
    return status;
}
