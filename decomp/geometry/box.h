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

/** Unused cells in an array, where an FFT's dropped modes would be: per axis, `cells` just before `index`. */
struct gaps {
    int64_t index[3];
    int64_t cells[3];
};

static inline bool has_gaps(const struct gaps *gaps)
{
    return gaps->cells[0] > 0 || gaps->cells[1] > 0 || gaps->cells[2] > 0;
}

/** The unused cells that come before @p index. */
static inline int64_t gap_before(const struct gaps *gaps, int axis, int64_t index)
{
    return index >= gaps->index[axis] ? gaps->cells[axis] : 0;
}

/** Cuts a box where it spans a gap, and counts the pieces. */
static inline int box_cut(const struct box *box, const struct gaps *gaps, struct box pieces[8])
{
    int count = 1;

    pieces[0] = *box;
    for (int axis = 0; axis < 3; axis++) {
        const int64_t low = gaps->index[axis] - box->start[axis];

        if (gaps->cells[axis] == 0 || low <= 0 || low >= box->extent[axis])
            continue;
        for (int i = 0; i < count; i++) {
            pieces[count + i] = pieces[i];
            pieces[count + i].start[axis] += low;
            pieces[count + i].extent[axis] -= low;
            pieces[i].extent[axis] = low;
        }
        count *= 2;
    }
    return count;
}

static inline char axis_name(int axis)
{
    return "xyz"[axis];
}

#endif
