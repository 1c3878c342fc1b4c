/* A seven-point stencil on doubles, with x fastest and a halo of 1. */
#ifndef BENCHMARKS_STENCIL_KERNEL_H
#define BENCHMARKS_STENCIL_KERNEL_H

#include <penna.h>

#ifdef __cplusplus
extern "C" {
#endif

struct stencil {
    double *in; /* both whole arrays, of fewer than 2^31 cells */
    double *out;
    int extent[3];
    int stride[3];
};

/** Sets each cell of `out` to the sum of those seven of `in`. NULL, or why the launch failed. */
const char *stencil_launch(const struct stencil *stencil, void *stream);

/** The same, with the update of the halo of `in` inside the kernel. */
penna_status stencil_launch_with_halo(const struct stencil *stencil, penna_plan *halo, void *stream);

#ifdef __cplusplus
}
#endif

#endif
