/* What a scatter runs by: its exchanges' traffic, and the tables of the copies and sums around them.
 *
 * Cells travel packed, in the order of the peers' ranks, and for each peer in the order of the ghosts. */
#ifndef DECOMP_LISTS_TABLES_H
#define DECOMP_LISTS_TABLES_H

#include "decomp/lists/origins.h"
#include "decomp/plan/steps.h"

/** A ghost's index counts from the first ghost. */
struct list_tables {
    int64_t owned;
    int64_t most_cells;   /* of any rank's array */
    int64_t shifted_axes; /* up to the last that any rank's ghosts are shifted along */
    struct traffic traffic[DIRECTIONS];
    /** `from` has the own cells that are sent, and `to` their ghosts' indices on the peers. */
    struct index_table sent;
    /** `from` has the ghosts as they are packed. The ranges' offsets lead to the peers' packed cells. */
    struct index_table returned;
    bool arrives_in_order; /* the ghosts are packed as they lie */
    struct term_table sums;
    struct link_parts pulses;
    void *memory; /* behind all those, in the memory space */
};

/** Collective. Fills zeroed @p tables. Release them even after a failure, which all ranks share. */
penna_status list_tables_create(struct platform *platform, const struct ghosts *ghosts,
                                struct list_tables *tables);

void list_tables_release(const struct platform *platform, struct list_tables *tables);

#endif
