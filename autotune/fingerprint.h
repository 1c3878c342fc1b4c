/* The key of a choice in the tuning cache: a hash of the request, the hardware and the software. */
#ifndef AUTOTUNE_FINGERPRINT_H
#define AUTOTUNE_FINGERPRINT_H

#include "autotune/workload.h"

/** Collective. A key for the @p request, the ranks' own @p details of it, and the machine: each rank's
 * processor, device and neighbours, the libraries' versions, and the settings that bear on speed. */
penna_status fingerprint(penna_context *context, const struct pgas_signature *request, uint64_t details,
                         uint64_t *key);

/** Local. The details of a @p workload: what bears on its choice, and is not in its signature. */
uint64_t fingerprint_workload(const struct platform *platform, const struct workload *workload);

/** Local. A digest of all that this rank does in a call of @p plan. */
uint64_t fingerprint_plan(const penna_plan *plan);

#endif
