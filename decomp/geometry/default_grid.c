#include "decomp/geometry/default_grid.h"

#include "pgas/base/arithmetic.h"

#include <math.h>

/* A grid serves every type, so cells are taken to be c128. */
static const double cell_bytes = 16;

/* A node copies a byte within its memory about so many times as fast as it sends one to another node. */
static const double link_cost = 16;

/* The largest pencil sets the solver's memory and its own work, which fewer messages do not repay. So it
 * stays within this factor of the least that any grid gives. */
static const double most_imbalance = 1.5;

struct problem {
    const int64_t *dims;
    int ranks;
    struct nodes nodes;
    bool column_major;
};

/** A 2D array has no use for Z pencils. */
static int pencils_used(const int64_t dims[3])
{
    return dims[2] == 1 ? 2 : 3;
}

/** The cells of the first rank, which has the most. */
static double pencil_cells(const int64_t dims[3], const int parts[2], int pencil)
{
    return (double)(dims[pencil] * divide_up(dims[pencil == 0], parts[0]) *
                    divide_up(dims[pencil == 2 ? 1 : 2], parts[1]));
}

static double largest_pencil(const int64_t dims[3], const int parts[2])
{
    double largest = 0;

    for (int pencil = 0; pencil < pencils_used(dims); pencil++)
        largest = fmax(largest, pencil_cells(dims, parts, pencil));
    return largest;
}

/** Of the exchange between the pencils @p side and @p side + 1. Ranks that have neither take no part. */
static double link_bytes(const struct problem *problem, const int parts[2], int side)
{
    const int64_t *dims = problem->dims;
    const double cells = fmax(pencil_cells(dims, parts, side), pencil_cells(dims, parts, side + 1));
    const double busy = (double)min64(parts[side], max64(dims[side], dims[side + 1]));
    const double mapped = nodes_mapped_ranks(problem->nodes, parts, problem->column_major, side);

    return nodes_link_bytes(problem->nodes, cells * cell_bytes, busy, fmin(busy, mapped));
}

/** In bytes copied: a pass over the largest pencil for each transform and each split side, and the link. */
static double fft_cost(const struct problem *problem, const int parts[2])
{
    double cost = largest_pencil(problem->dims, parts) * cell_bytes * (3 + (parts[0] > 1) + (parts[1] > 1));

    for (int side = 0; side + 1 < pencils_used(problem->dims); side++)
        cost += link_cost * link_bytes(problem, parts, side);
    return cost;
}

/** The next number of rows after @p rows that divides the @p ranks, or 0 after the last. */
static int next_rows(int ranks, int rows)
{
    while (rows < ranks)
        if (ranks % ++rows == 0)
            return rows;
    return 0;
}

/** Of grids that cost the same, it takes the squarest, and then that with fewer rows. */
static int cheapest_rows(const struct problem *problem)
{
    const int ranks = problem->ranks;
    double least_pencil = HUGE_VAL;
    double least_cost = HUGE_VAL;
    int best = 1;

    for (int rows = 1; rows > 0; rows = next_rows(ranks, rows))
        least_pencil = fmin(least_pencil, largest_pencil(problem->dims, (int[]){rows, ranks / rows}));
    for (int rows = 1; rows > 0; rows = next_rows(ranks, rows)) {
        const int parts[2] = {rows, ranks / rows};
        const double cost = fft_cost(problem, parts);
        const bool squarer = max64(parts[0], parts[1]) < max64(best, ranks / best);

        if (largest_pencil(problem->dims, parts) > most_imbalance * least_pencil)
            continue;
        if (cost < least_cost || (cost == least_cost && squarer)) {
            least_cost = cost;
            best = rows;
        }
    }
    return best;
}

void default_grid_choose(const int64_t dims[3], int ranks, struct nodes nodes, bool column_major,
                         int parts[2])
{
    const struct problem problem = {dims, ranks, nodes, column_major};

    if (parts[0] == 0)
        parts[0] = parts[1] ? ranks / parts[1] : cheapest_rows(&problem);
    if (parts[1] == 0)
        parts[1] = ranks / parts[0];
}
