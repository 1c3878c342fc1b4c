#ifndef DECOMP_CONTEXT_GRID_H
#define DECOMP_CONTEXT_GRID_H

#include "decomp/context/context.h"

struct penna_grid {
    struct object object;
    struct tiling tiling; /* of its X pencils, with the splits of all three */
    MPI_Comm lines[2];    /* this rank's row, and its column */
};

/** Local. Checks the options, makes the tiling, and notes what the ranks must share. Start the tiling
 *  zeroed, and release it even after a failure. */
penna_status grid_make_tiling(const penna_grid_options *given, int ranks, struct nodes nodes,
                              struct tiling *tiling, struct pgas_signature *signature);

#endif
