/* The boxes of a halo update, and of its reverse. */
#ifndef DECOMP_GEOMETRY_HALO_H
#define DECOMP_GEOMETRY_HALO_H

#include "decomp/geometry/traffic.h"

struct halo {
    const struct layout *layout;
    int64_t low[3]; /* widths */
    int64_t high[3];
    bool periodic[3];
    bool faces_only;
};

/** From the owners' interiors to the halos. No two moves write the same cell. */
penna_status traffic_of_halo(const struct halo *halo, int rank, struct traffic *traffic);

/** The sides of @p rank's box beyond which the update's @p moves write, as the bits of PENNA_X_LOW and so on.
 */
unsigned halo_sides_of(const struct halo *halo, int rank, const struct move_list *moves);

/** From the halos to a buffer on each owner. Its moves are the update's reversed, link by link and in the
 * same order, and a rank receives them packed one after another. */
penna_status traffic_of_halo_reverse(const struct halo *halo, int rank, struct traffic *traffic);

#endif
