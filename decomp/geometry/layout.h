/* How each rank's cells lie in its array. */
#ifndef DECOMP_GEOMETRY_LAYOUT_H
#define DECOMP_GEOMETRY_LAYOUT_H

#include "decomp/geometry/tiling.h"

struct layout {
    struct tiling tiling;
    int order[3]; /* fastest first */
    int64_t halo_low[3];
    int64_t halo_high[3];
    int64_t padding[3];
    int64_t (*paddings)[3]; /* by rank, in place of `padding`; NULL if all ranks have the same */
    struct gaps gaps;       /* only along axes that are whole: where an FFT has the modes that it drops */
};

/** Where a box lies in an array, in elements. */
struct view {
    int64_t offset;
    int64_t stride[3];
};

/** One rank's array. */
struct array {
    struct box interior;
    struct view view; /* of the interior */
    struct gaps gaps;
    int64_t shape[3]; /* with halos, padding and gaps */
    int64_t count;
};

struct array layout_array(const struct layout *layout, int rank);

/** The view of a box of @p array, interior or halo, that begins at the global index @p start and
 *  spans no gap. */
struct view array_view(const struct array *array, const int64_t start[3]);

/** The view of @p extent cells with no gaps between them. */
struct view dense_view(const int64_t extent[3], const int order[3]);

/** Whether two layouts of the same ranks give every cell the same rank and element. */
bool layouts_coincide(const struct layout *a, const struct layout *b);

penna_status layout_copy(const struct layout *original, struct layout *copy);

/** Takes a zeroed or half-made layout too. */
void layout_release(struct layout *layout);

#endif
