#ifndef DECOMP_CONTEXT_GRID_H
#define DECOMP_CONTEXT_GRID_H

#include "decomp/context/context.h"

struct penna_grid {
    struct object object;
    struct tiling tiling; /* of its X pencils, with the splits of all three */
    MPI_Comm lines[2];    /* this rank's row, and its column */
};

#endif
