/* Checks that a candidate's exchanges deliver the right data. */
#ifndef AUTOTUNE_VERIFY_H
#define AUTOTUNE_VERIFY_H

#include "autotune/trial.h"

/** Collective. Runs each exchange of the trial's plan, and checks every cell that it should have written. A
 * @p nonce seeds the data and is never reused, so that what an earlier call left cannot pass the check. */
penna_status verify_exchanges(const struct trial *trial, uint64_t nonce);

#endif
