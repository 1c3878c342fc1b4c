/* A scatter's steps: a gather, an exchange, and what puts the cells that have come in their places. */
#ifndef DECOMP_LISTS_STEPS_H
#define DECOMP_LISTS_STEPS_H

#include "decomp/lists/tables.h"
#include "decomp/plan/execute.h"

/** It has an exchange for each direction, or only the first if its type has no arithmetic. */
struct scatter_plan {
    penna_plan plan;
    int unit;                  /* the bytes that arrays are aligned to */
    struct list_tables tables; /* but for their traffic, which the exchanges hold */

    const char *backend;         /* that new lists are bound to: a static name, or "auto" */
    const struct backend *bound; /* what that last gave; if the plan has another, it has been tuned */
    struct claim most;           /* that any of its lists has needed, so that the workspace seldom moves */
};

/** The `bound` of its kind, and its `describe_work`. */
penna_status scatter_list_steps(penna_plan *plan, bool sizing);
bool scatter_describe_work(const struct execution *execution, const struct step_list *list,
                           struct kernel_work *work);

#endif
