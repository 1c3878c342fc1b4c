#include "compat/geometry.h"

static int32_t smaller(int32_t a, int32_t b)
{
    return a < b ? a : b;
}

static int64_t larger(int64_t a, int64_t b)
{
    return a > b ? a : b;
}

void compat_position(const cudecompGridDescConfig_t *config, int rank, int32_t position[2])
{
    const int fastest = config->rank_order != CUDECOMP_RANK_ORDER_COL_MAJOR;

    position[fastest] = rank % config->pdims[fastest];
    position[!fastest] = rank / config->pdims[fastest];
}

int compat_rank_at(const cudecompGridDescConfig_t *config, const int32_t position[2])
{
    const int fastest = config->rank_order != CUDECOMP_RANK_ORDER_COL_MAJOR;

    return position[!fastest] * config->pdims[fastest] + position[fastest];
}

int32_t compat_divided_length(const cudecompGridDescConfig_t *config, int axis)
{
    const int32_t *dist = config->gdims_dist;

    return dist[0] && dist[1] && dist[2] ? dist[axis] : config->gdims[axis];
}

/** The first index of a part. Those after the last that has any cells start at the end of the axis. */
static int32_t cut(const cudecompGridDescConfig_t *config, int axis, int32_t parts, int32_t index)
{
    const int32_t length = compat_divided_length(config, axis);

    if (index >= smaller(parts, length))
        return config->gdims[axis];
    return length / parts * index + smaller(index, length % parts);
}

static struct part part_of(const cudecompGridDescConfig_t *config, int axis, int32_t parts, int32_t index)
{
    const int32_t start = cut(config, axis, parts, index);

    return (struct part){index, parts, smaller(parts, compat_divided_length(config, axis)), start,
                         cut(config, axis, parts, index + 1) - start};
}

struct part compat_pencil_part(const cudecompGridDescConfig_t *config, const int32_t position[2], int pencil,
                               int axis)
{
    const int side = compat_side(pencil, axis);

    if (side == NO_SIDE)
        return part_of(config, axis, 1, 0);
    return part_of(config, axis, config->pdims[side], position[side]);
}

/** The interior cells of the largest such pencil on any rank, or -1 if they are too many. */
static int64_t largest_pencil(const cudecompGridDescConfig_t *config, int pencil)
{
    const int32_t corner[2] = {0, 0};
    int64_t cells = 1;

    for (int axis = 0; axis < 3; axis++) {
        const struct part first = compat_pencil_part(config, corner, pencil, axis);
        const int64_t extent =
            larger(first.extent, part_of(config, axis, first.parts, first.filled - 1).extent);

        if ((double)cells * (double)extent > MOST_ELEMENTS)
            return -1;
        cells *= extent;
    }
    return cells;
}

int64_t compat_transpose_workspace(const cudecompGridDescConfig_t *config)
{
    const int64_t x = largest_pencil(config, PENNA_X);
    const int64_t y = largest_pencil(config, PENNA_Y);
    const int64_t z = largest_pencil(config, PENNA_Z);

    if (x < 0 || y < 0 || z < 0)
        return -1;
    return larger(compat_round_up(larger(x, z)) + y, compat_round_up(y) + larger(x, z));
}

bool compat_has_empty_pencils(const cudecompGridDescConfig_t *config)
{
    for (int side = 0; side < SIDES; side++)
        if (smaller(compat_divided_length(config, side), compat_divided_length(config, side + 1)) <
            config->pdims[side])
            return true;
    return false;
}

penna_layout_options compat_layout(const cudecompGridDescConfig_t *config, int pencil, const int32_t halo[],
                                   const int32_t padding[])
{
    const int32_t *given = config->transpose_mem_order[pencil];
    const int fastest = config->transpose_axis_contiguous[pencil] ? pencil : PENNA_X;
    penna_layout_options options = {.size = sizeof options};

    for (int i = 0; i < 3; i++) {
        options.order[i] = given[i] >= 0 ? given[i] : (fastest + i) % 3;
        options.halo_low[i] = options.halo_high[i] = halo ? halo[i] : 0;
        options.padding[i] = padding ? padding[i] : 0;
    }
    return options;
}

static const int64_t *split(const cudecompGridDescConfig_t *config, int axis, int32_t parts, int64_t cells[])
{
    for (int32_t index = 0; index < parts; index++)
        cells[index] = part_of(config, axis, parts, index).extent;
    return cells;
}

penna_grid_options compat_grid(const cudecompGridDescConfig_t *config, int64_t splits[])
{
    const int32_t rows = config->pdims[0];
    const int32_t columns = config->pdims[1];
    int64_t *const over_columns = splits + 2 * (size_t)rows;

    return (penna_grid_options){
        .size = sizeof(penna_grid_options),
        .dims = {config->gdims[0], config->gdims[1], config->gdims[2]},
        .ranks = {rows, columns},
        .rank_order =
            config->rank_order == CUDECOMP_RANK_ORDER_COL_MAJOR ? PENNA_COLUMN_MAJOR : PENNA_ROW_MAJOR,
        .x_over_rows = split(config, PENNA_X, rows, splits),
        .y_over_rows = split(config, PENNA_Y, rows, splits + rows),
        .y_over_columns = split(config, PENNA_Y, columns, over_columns),
        .z_over_columns = split(config, PENNA_Z, columns, over_columns + columns),
    };
}
