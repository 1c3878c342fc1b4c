/* The checks of an execution call's arguments. */
#ifndef DECOMP_PLAN_VALIDATE_H
#define DECOMP_PLAN_VALIDATE_H

#include "decomp/plan/execute.h"

/** Fills in the @p execution, given its plan and arguments. If this fails, the call is over. If only this
 * rank's arguments are wrong, it succeeds with a `refusal`. */
penna_status execution_validate(struct execution *execution, const struct plan_kind *kind);

#endif
