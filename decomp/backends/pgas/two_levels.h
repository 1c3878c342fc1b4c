#ifndef DECOMP_BACKENDS_PGAS_TWO_LEVELS_H
#define DECOMP_BACKENDS_PGAS_TWO_LEVELS_H

#include "decomp/backends/backend.h"

/** Collective. If the @p backend is "pgas" between nodes, and the @p exchange has many small pieces, replaces
 * it with one that aggregates them. */
penna_status two_levels_choose(const struct exchange *exchange, const struct backend **backend);

#endif
