/* The step that ends a halo update with walls. */
#ifndef DECOMP_PLAN_WALLS_H
#define DECOMP_PLAN_WALLS_H

#include "decomp/geometry/halo.h"
#include "decomp/kernels/kernels.h"
#include "decomp/plan/execute.h"

/** Local. Checks any walls of the @p options, fills a zeroed @p table, and adds the step after the plan's
 *  exchange. Release the table even after a failure. */
penna_status walls_plan(penna_plan *plan, const struct halo *halo, const penna_halo_options *options,
                        struct pgas_signature *signature, struct wall_table *table);

void walls_release(struct wall_table *table, const struct pgas_space *space);

#endif
