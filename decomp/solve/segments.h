/* How the ranks cut the lines of one axis into segments, and which rank joins each line's ends. All lines are
 * cut wherever any rank's box begins or ends, so a brick may hold several segments. */
#ifndef DECOMP_SOLVE_SEGMENTS_H
#define DECOMP_SOLVE_SEGMENTS_H

#include "decomp/geometry/traffic.h"

struct segments {
    int count;
    int64_t *cuts; /* the first row of each, and then the axis's length */
    /* Arrays of the ends, with two cells along the axis for each segment: where they are made, and joined. */
    struct layout ends[2];
};

/** @p axes are by LINE_FAST, LINE_SLOW and LINE_ROW. Release zeroed @p segments even after a failure. */
penna_status segments_create(const struct tiling *tiling, const int axes[3], struct segments *segments);
void segments_release(struct segments *segments);

/** The traffic that takes the ends to where they are joined or, if it @p returns, back. With @p extras, those
 *  of the first line go too. */
penna_status segments_traffic(const struct segments *segments, int rank, bool returns, bool extras,
                              struct traffic *traffic);

#endif
