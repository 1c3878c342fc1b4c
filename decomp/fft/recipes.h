/* Which bits of a recipe would change an FFT plan. */
#ifndef DECOMP_FFT_RECIPES_H
#define DECOMP_FFT_RECIPES_H

#include "decomp/fft/plan.h"

/** The bits that are settled when a plan is made. The others may change whenever it is unbound. */
enum { RECIPE_LAYOUTS = RECIPE_TURNS_LINES };

/** Local, and the same on all ranks. Those of RECIPE_LAYOUTS that would change the order of some stage,
 *  given arguments that penna_plan_fft() has accepted. */
penna_status fft_live_layout_bits(const penna_layout *input, penna_type type,
                                  const penna_fft_options *options, int *bits);

/** Local. The bits that would part an exchange of a bound plan from its step, on this rank. */
int fft_live_fusion_bits(const struct fft_plan *fft);

#endif
