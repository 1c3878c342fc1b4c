/* A box of cells, by global index. */
#ifndef DECOMP_GEOMETRY_BOX_H
#define DECOMP_GEOMETRY_BOX_H

#include "pgas/base/arithmetic.h"

#include <stdbool.h>

struct box {
    int64_t start[3];
    int64_t extent[3];
};

static inline int64_t cells_in(const int64_t extent[3])
{
    return extent[0] * extent[1] * extent[2];
}

static inline bool box_is_empty(const struct box *box)
{
    return box->extent[0] == 0 || box->extent[1] == 0 || box->extent[2] == 0;
}

/** Sets @p common to the cells in both boxes, and says whether there are any. */
static inline bool box_intersect(const struct box *a, const struct box *b, struct box *common)
{
    for (int axis = 0; axis < 3; axis++) {
        const int64_t start = max64(a->start[axis], b->start[axis]);
        const int64_t end = min64(a->start[axis] + a->extent[axis], b->start[axis] + b->extent[axis]);

        common->start[axis] = start;
        common->extent[axis] = max64(0, end - start);
    }
    return !box_is_empty(common);
}

static inline char axis_name(int axis)
{
    return "xyz"[axis];
}

#endif
