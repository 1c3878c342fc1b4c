/* Where each rank runs. */
#ifndef BENCHMARKS_CHECK_PLACEMENT_H
#define BENCHMARKS_CHECK_PLACEMENT_H

#include "benchmarks/check/findings.h"
#include "pgas/memory/space.h"

/** Collective. Opens the GPU that the benchmarks would use, if that is allowed and every rank has one, and
 * otherwise leaves the space of @p gpu NULL. The placement's `threads` is left at 1. */
struct placement placement_find(bool allows_gpu, struct pgas_device *gpu);

#endif
