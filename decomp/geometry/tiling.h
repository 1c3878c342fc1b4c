/* Which rank owns which cells: pencils on a process grid, or a list of bricks (any box for each rank). */
#ifndef DECOMP_GEOMETRY_TILING_H
#define DECOMP_GEOMETRY_TILING_H

#include "decomp/geometry/box.h"
#include "decomp/geometry/nodes.h"
#include "decomp/geometry/rank_list.h"

/** The process grid has parts[0] rows and parts[1] columns. A `side` is one of those two dimensions. */
struct tiling {
    int64_t dims[3];
    int parts[2]; /* bricks have a process grid too, for the pencils that an FFT passes through */
    bool column_major;
    int64_t *cuts[3][2]; /* [axis][side]: parts + 1 boundaries, or NULL for an even split */
    int pencil;          /* the axis that is whole: not split between ranks */
    struct box *bricks;  /* by rank; NULL for pencils */
    struct nodes nodes;  /* for choosing a process grid of some of the ranks */
};

static inline int tiling_ranks(const struct tiling *tiling)
{
    return tiling->parts[0] * tiling->parts[1];
}

/** The side of the process grid over which @p pencil divides another @p axis. */
static inline int tiling_side(int pencil, int axis)
{
    return axis > 3 - pencil - axis;
}

/** Gives @p axis its own split over @p side, from each part's @p cells, which add up to its length. */
penna_status tiling_set_split(struct tiling *tiling, int axis, int side, const int64_t cells[]);

/** Copies @p original as the pencils of a @p dims array. An axis keeps its splits if it keeps its length. */
penna_status tiling_copy_as_pencils(const struct tiling *original, const int64_t dims[3], int pencil,
                                    struct tiling *copy);

/** The same, but for the ranks alone that own cells in @p original. Their pencils are then bricks. */
penna_status tiling_pencils_of_owners(const struct tiling *original, const int64_t dims[3], int pencil,
                                      struct tiling *copy);

/** Copies @p original, with @p length cells along @p axis, which every rank holds whole. */
penna_status tiling_copy_resized(const struct tiling *original, int axis, int64_t length,
                                 struct tiling *copy);

/** Takes a zeroed or half-made tiling too. */
void tiling_release(struct tiling *tiling);

void tiling_position(const struct tiling *tiling, int rank, int position[2]);
int tiling_rank_at(const struct tiling *tiling, const int position[2]);
struct box tiling_box(const struct tiling *tiling, int rank);

/** Whether every rank that owns cells holds all of @p axis. */
bool tiling_is_whole(const struct tiling *tiling, int axis);

/** The owner of a cell within the array. */
int tiling_owner(const struct tiling *tiling, const int64_t cell[3]);

/** Adds the ranks that own any of @p region. For pencils, the time grows with their number alone. */
penna_status tiling_find_owners(const struct tiling *tiling, const struct box *region,
                                struct rank_list *list);

#endif
