/* What a checked config says of the cells: pure functions, and its translation into Penna's options. */
#ifndef COMPAT_GEOMETRY_H
#define COMPAT_GEOMETRY_H

#include "compat/result.h"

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

/** The interior cells of the largest such pencil on any rank. */
int64_t compat_largest_pencil(const cudecompGridDescConfig_t *config, int pencil);

/** @p halo and @p padding may be NULL. */
penna_layout_options compat_layout(const cudecompGridDescConfig_t *config, int pencil, const int32_t halo[],
                                   const int32_t padding[]);

/** The room for a grid's splits, in integers, for each rank. */
enum { SPLITS_FOR_A_RANK = 4 };

/** The options point into @p splits. */
penna_grid_options compat_grid(const cudecompGridDescConfig_t *config, int64_t splits[]);

#endif
