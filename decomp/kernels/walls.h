/* Filling the halo cells that lie beyond walls, each from its mirror image. No such image is itself beyond a
 * wall, so the cells can be filled in any order. */
#ifndef DECOMP_KERNELS_WALLS_H
#define DECOMP_KERNELS_WALLS_H

#include "decomp/kernels/numbers.h"

/** By global index. */
struct wall_slab {
    int64_t start[3];
    int64_t extent[3];
    int64_t cells_before;
};

struct wall_table {
    penna_wall *walls;         /* six for each field, in the memory space */
    struct wall_slab slabs[6]; /* by side, and disjoint */
    int64_t cells;
    int64_t dims[3];
    int64_t origin; /* the number that global cell (0, 0, 0) would begin at */
    int64_t stride[3];
    int components;
    bool periodic[3];
    bool is_float;
};

struct wall_run {
    struct wall_table table;
    int fields;
    int threads;
    const uint64_t *call_failed; /* if set and nonzero, nothing is done */
    void *arrays[PENNA_MAX_FIELDS];
};

/** A cell is `sign` times the one at `source`, plus `offset`. */
struct reflection {
    int64_t source;
    double sign;
    double offset;
};

/** How far within the end cell lies the image of the halo cell that is @p beyond it by so many. */
PGAS_ANYWHERE int64_t image_depth(const penna_wall *wall, int64_t beyond)
{
    return wall->place == PENNA_WALL_ON_END    ? beyond
           : wall->place == PENNA_WALL_ON_HALO ? beyond - 2
                                               : beyond - 1;
}

/** False if the @p cell is beyond a side at which the field has no wall. */
PGAS_ANYWHERE bool reflect(const struct wall_table *table, int field, const int64_t cell[3],
                           struct reflection *reflection)
{
    reflection->source = table->origin;
    reflection->sign = 1;
    reflection->offset = 0;
    for (int axis = 0; axis < 3; axis++) {
        const int64_t last = table->dims[axis] - 1;
        const int64_t beyond = cell[axis] < 0 ? -cell[axis] : cell[axis] - last;
        const penna_wall *wall = &table->walls[6 * field + 2 * axis + (cell[axis] >= 0)];

        if (beyond <= 0 || table->periodic[axis]) {
            reflection->source += cell[axis] * table->stride[axis];
            continue;
        }

        const int64_t depth = image_depth(wall, beyond);
        if (wall->kind == PENNA_SIDE_DEFAULT)
            return false;
        reflection->source += (cell[axis] < 0 ? depth : last - depth) * table->stride[axis];
        if (wall->kind == PENNA_SIDE_NEUMANN) {
            reflection->offset += (double)(beyond + depth) * wall->value;
        } else if (wall->kind == PENNA_SIDE_DIRICHLET) {
            reflection->sign = depth < 0 ? 0 : -reflection->sign;
            reflection->offset = depth < 0 ? wall->value : 2 * wall->value - reflection->offset;
        }
    }
    return true;
}

/** Fills so many cells from @p cell on along an @p axis, which are all beyond the same walls. */
PGAS_ANYWHERE void fill_wall_cells(const struct wall_run *run, int field, const int64_t cell[3], int axis,
                                   int64_t count)
{
    const struct wall_table *table = &run->table;
    const int64_t target =
        table->origin + cell[0] * table->stride[0] + cell[1] * table->stride[1] + cell[2] * table->stride[2];
    const int64_t stride = table->stride[axis];
    const bool is_float = table->is_float;
    void *array = run->arrays[field];
    struct reflection from;

    if (!reflect(table, field, cell, &from))
        return;
    for (int component = 0; component < table->components; component++) {
        for (int64_t at = component; at < count * stride; at += stride) {
            const double image =
                from.sign == 0 ? 0 : from.sign * number_at(array, is_float, from.source + at);

            set_number(array, is_float, target + at, image + from.offset);
        }
    }
}

/** The work of one thread of a kernel, for an @p index below the table's `cells`. */
PGAS_ANYWHERE void fill_wall_cell(const struct wall_run *run, int field, int64_t index)
{
    const struct wall_slab *slab = &run->table.slabs[5];
    int64_t cell[3];

    while (slab->cells_before > index)
        slab--;
    index -= slab->cells_before;
    for (int axis = 0; axis < 3; index /= slab->extent[axis++])
        cell[axis] = slab->start[axis] + index % slab->extent[axis];
    fill_wall_cells(run, field, cell, 0, 1);
}

#endif
