/* Which rank a position belongs to. The host and kernels must agree on that, so this rounds alike in both. */
#ifndef DECOMP_PARTICLES_DIVISION_H
#define DECOMP_PARTICLES_DIVISION_H

#include "decomp/geometry/box_node.h"
#include "pgas/device/numbers.h"

#include <float.h>
#include <math.h>

struct division {
    enum pgas_number number; /* of a coordinate */
    int components;
    int64_t dims[3];
    double origin[3];
    double lengths[3];
    double cells_per_length[3];
    bool periodic[3];
};

/** The least number of the positions' type that is not below @p x. */
PGAS_ANYWHERE double division_round_up(const struct division *division, double x)
{
    if (division->number != PGAS_FLOAT)
        return x;
    return (double)((double)(float)x < x ? nextafterf((float)x, FLT_MAX) : (float)x);
}

/** Wraps a finite coordinate into the box if its @p axis is periodic, to a number of the positions' type. */
PGAS_ANYWHERE double division_wrap(const struct division *division, int axis, double x)
{
    const double low = division->origin[axis];
    const double high = low + division->lengths[axis];

    if (!division->periodic[axis] || (x >= low && x < high))
        return x;
    x = fma(-floor((x - low) / division->lengths[axis]), division->lengths[axis], x);
    x = division->number == PGAS_FLOAT ? (double)(float)fmin(fmax(x, low), high) : x;
    /* Rounding can leave it just outside, at either end, and both are next to the origin. */
    return x >= low && x < high ? x : division_round_up(division, low);
}

/** The owner of a finite @p position, once it is wrapped. Says whether it @p must_wrap. */
PGAS_ANYWHERE int division_owner(const struct division *division, const struct box_node nodes[],
                                 const double position[3], bool *must_wrap)
{
    int64_t cell[3];

    *must_wrap = false;
    for (int axis = 0; axis < 3; axis++) {
        const double x = division_wrap(division, axis, position[axis]);
        const double place = (x - division->origin[axis]) * division->cells_per_length[axis];

        *must_wrap |= x != position[axis];
        cell[axis] = place < 0                              ? 0
                     : place < (double)division->dims[axis] ? (int64_t)place
                                                            : division->dims[axis] - 1;
    }
    return box_nodes_owner(nodes, cell);
}

#endif
