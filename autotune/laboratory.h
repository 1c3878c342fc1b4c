/* The laboratory that really runs the candidates: one at a time, each with its own kind of workspace. */
#ifndef AUTOTUNE_LABORATORY_H
#define AUTOTUNE_LABORATORY_H

#include "autotune/search.h"

/** Collective. Searches with the plans of @p workload or, if that is NULL, with an unbound @p plan alone.
 *  The context is left holding what it held, and remembers none of the candidates' failures. */
penna_status laboratory_search(penna_context *context, const struct problem *problem,
                               const struct workload *workload, penna_plan *plan, struct solution *solution);

#endif
