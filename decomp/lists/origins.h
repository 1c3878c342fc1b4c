/* Following a scatter's pulses back to the cell that each ghost is a copy of. Its owner then sends it
 * straight there, so all pulses are one exchange, and no cell waits for another. */
#ifndef DECOMP_LISTS_ORIGINS_H
#define DECOMP_LISTS_ORIGINS_H

#include "pgas/base/sparse.h"

/** Indices are 32-bit in the tables, and counts are in MPI. */
#define MOST_LISTED_CELLS ((int64_t)INT32_MAX)

struct origin {
    uint32_t rank;
    uint32_t index; /* of one of its own cells */
    double shift[3];
};

/** One rank's array. Start it with `owned` alone, and pgas_free_traded() the origins. */
struct ghosts {
    int64_t owned;
    int64_t count;
    struct origin *origins;
    int64_t counts[PENNA_MAX_PULSES]; /* of each pulse */
};

/** Local. Checks all of a list that does not depend on other ranks or pulses. */
penna_status list_check(const penna_list *list, int ranks, bool can_shift);

/** Collective. Appends the ghosts of a pulse, whose @p list has passed that check. */
penna_status ghosts_add_pulse(struct pgas_group *group, const penna_list *list, struct ghosts *ghosts);

#endif
