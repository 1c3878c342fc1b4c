/* Whether a candidate gives the right answer. */
#ifndef AUTOTUNE_ANSWER_H
#define AUTOTUNE_ANSWER_H

#include "autotune/trial.h"

/** Collective. Runs each exchange of the trial's plan, and checks every cell that it should have written. A
 * @p turn is never used twice, so that nothing left over from another call can pass for the answer. */
penna_status answer_check(const struct trial *trial, uint64_t turn);

#endif
