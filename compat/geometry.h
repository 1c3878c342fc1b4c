/* What a checked config says of the cells: pure functions, and its translation into Penna's options. */
#ifndef COMPAT_GEOMETRY_H
#define COMPAT_GEOMETRY_H

#include "compat/result.h"

/** The sides of the process grid are its rows and its columns. */
enum { SIDES = 2, NO_SIDE = SIDES };

/** The side over which @p pencil divides @p axis. */
static inline int compat_side(int pencil, int axis)
{
    return axis == pencil ? NO_SIDE : axis > 3 - pencil - axis;
}

/** These two need a config whose rank order is settled. */
void compat_position(const cudecompGridDescConfig_t *config, int rank, int32_t position[2]);
int compat_rank_at(const cudecompGridDescConfig_t *config, const int32_t position[2]);

/** One of the parts into which an axis is cut. */
struct part {
    int32_t index;
    int32_t parts;
    int32_t filled; /* the parts that have any cells, which are the first ones */
    int32_t start;
    int32_t extent;
};

/** The cells along @p axis that are divided evenly. */
int32_t compat_divided_length(const cudecompGridDescConfig_t *config, int axis);

/** The part of @p axis in the @p pencil at a @p position in the process grid. */
struct part compat_pencil_part(const cudecompGridDescConfig_t *config, const int32_t position[2], int pencil,
                               int axis);

/** Far more elements than any memory holds, and few enough that the workspace's sums do not overflow. */
#define MOST_ELEMENTS 0x1p59

/** cuDecomp starts each part of its workspace at a multiple of 64 elements. */
static inline int64_t compat_round_up(int64_t elements)
{
    return (elements + 63) / 64 * 64;
}

/** The elements of `work` that cuDecomp's transposes need, or -1 if a pencil has too many. */
int64_t compat_transpose_workspace(const cudecompGridDescConfig_t *config);

bool compat_has_empty_pencils(const cudecompGridDescConfig_t *config);

/** @p halo and @p padding may be NULL. */
penna_layout_options compat_layout(const cudecompGridDescConfig_t *config, int pencil, const int32_t halo[],
                                   const int32_t padding[]);

/** The room for a grid's splits, in integers, for each rank. */
enum { SPLITS_FOR_A_RANK = 4 };

/** The options point into @p splits. */
penna_grid_options compat_grid(const cudecompGridDescConfig_t *config, int64_t splits[]);

#endif
