/* Looks at the adapters, the processors and NCCL's set-up, for the choice of a backend. */
#ifndef DECOMP_BACKENDS_SURVEY_H
#define DECOMP_BACKENDS_SURVEY_H

#include "decomp/backends/backend.h"

/** Collective, once the team is open. Sets the platform's findings. */
penna_status survey_take(struct platform *platform);

/** Local. The network that this machine has an adapter for. /sys lies under @p root, which is "" but in
 * tests. */
enum fast_network survey_network(const char *root);

/** Local. What NCCL will find on that @p network, with /dev and /etc under @p root. */
struct nccl_setup survey_nccl(const char *root, enum fast_network network);

#endif
