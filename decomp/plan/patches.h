/* The sums that end a halo accumulation. */
#ifndef DECOMP_PLAN_PATCHES_H
#define DECOMP_PLAN_PATCHES_H

#include "decomp/backends/backend.h"

struct patches {
    struct sums table;
    void *memory; /* behind the table, in the memory space */
};

/** Local. What the @p update sends is added up from the buffer that @p returned fills, in the order of its
 *  moves, and what the update receives is zeroed. Release the patches even after a failure. */
penna_status patches_create(struct patches *patches, const struct exchange *update,
                            const struct exchange *returned, const struct layout *layout,
                            enum pgas_number number);

void patches_release(struct patches *patches, const struct pgas_space *space);

#endif
