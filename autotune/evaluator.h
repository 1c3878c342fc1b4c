/* The evaluator that runs real plans: one candidate at a time, each with its own kind of workspace. */
#ifndef AUTOTUNE_EVALUATOR_H
#define AUTOTUNE_EVALUATOR_H

#include "autotune/search.h"

/** Collective. Searches with the plans of @p workload or, if that is NULL, with an unbound @p plan alone.
 *  The context is left holding what it held, and remembers none of the candidates' failures. */
penna_status evaluator_search(penna_context *context, const struct problem *problem,
                              const struct workload *workload, penna_plan *plan, struct solution *solution);

#endif
