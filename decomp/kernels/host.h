#ifndef DECOMP_KERNELS_HOST_H
#define DECOMP_KERNELS_HOST_H

#include "decomp/kernels/kernels.h"
#include "decomp/platform/threads.h"
#include "pgas/base/shares.h"

penna_status host_load_nothing(void);
penna_status host_fold(const struct fold_run *run, void *stream);
penna_status host_solve_lines(const struct line_run *run, void *stream);

#endif
