/* The process grid that Penna takes when the caller leaves it open: the one on which an FFT costs least. */
#ifndef DECOMP_GEOMETRY_DEFAULT_GRID_H
#define DECOMP_GEOMETRY_DEFAULT_GRID_H

#include "decomp/geometry/nodes.h"

#include <stdint.h>

/** Fills in the @p parts that are 0, so that there are @p ranks in all. They must allow that. */
void default_grid_choose(const int64_t dims[3], int ranks, struct nodes nodes, bool column_major,
                         int parts[2]);

#endif
