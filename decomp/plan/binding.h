/* Giving a plan its backend and its workspace, and taking them away again. All of this is done with no work
 * in flight on any rank. */
#ifndef DECOMP_PLAN_BINDING_H
#define DECOMP_PLAN_BINDING_H

#include "decomp/plan/plan.h"

/** Collective. What an unbound plan would need with the backend that @p binding names, its workspace counted
 *  even if it is borrowed. Takes nothing from the heap, and no workspace. */
penna_status plan_size(penna_plan *plan, struct binding binding, struct footprint *needs);

/** Collective. Makes an unbound plan ready to run, or else leaves it as it was. "auto" takes the first
 * backend of its order (backends/order.h) that works on all ranks, and warns if that is a fallback. */
penna_status plan_bind(penna_plan *plan, struct binding binding);

/** Local, though all ranks do it. The shared workspace shrinks at the next workspaces_fit(). */
void plan_unbind(penna_plan *plan);

/** The same, but any buffers of its own are kept, for the next binding to use if they are large enough. */
void plan_unbind_but_buffers(penna_plan *plan);

#endif
