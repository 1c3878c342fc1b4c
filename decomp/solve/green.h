/* The spectrum of the free-space Green's function, by which an open Poisson plan multiplies. */
#ifndef DECOMP_SOLVE_GREEN_H
#define DECOMP_SOLVE_GREEN_H

#include "decomp/fft/plan.h"
#include "decomp/solve/laplacian.h"

/** Collective. Makes a real array in the layout of the plan's spectrum, in its memory space. Release
 *  @p spectrum even after a failure. */
penna_status green_spectrum(const struct fft_plan *fft, const struct laplacian *laplacian, void **spectrum);

#endif
