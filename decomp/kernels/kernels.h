/* Local work on a layout's arrays that is neither a copy nor a transform. Each header here has the work of
 * one GPU thread as a function that the host compiles too. */
#ifndef DECOMP_KERNELS_KERNELS_H
#define DECOMP_KERNELS_KERNELS_H

#include "decomp/kernels/fold.h"
#include "decomp/kernels/lines.h"
#include "decomp/kernels/walls.h"

/** None of these is called with nothing to do. */
struct local_kernels {
    penna_status (*load)(void); /* ahead of the first launch */
    penna_status (*fill_walls)(const struct wall_run *run, void *stream);
    penna_status (*fold)(const struct fold_run *run, void *stream);
    penna_status (*solve_lines)(const struct line_run *run, void *stream);
    bool keeps_checkpoints; /* see line_sweeps.h */
};

struct platform;

/** Those of the memory space or, with the reference copy engine, ones that do a GPU's threads in turn. */
const struct local_kernels *local_kernels_of(const struct platform *platform);

#endif
