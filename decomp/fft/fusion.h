/* Fusing a step with the exchange or copy after it: the step stores each result where that would put it. */
#ifndef DECOMP_FFT_FUSION_H
#define DECOMP_FFT_FUSION_H

#include "decomp/fft/plan.h"

/** Adds the @p moves out of a stage's dense array, of that @p order, as the outlets of a @p link. */
penna_status outlets_add(struct outlets *outlets, const struct move_list *moves, int link,
                         const int order[3]);

/** Local. Readies the engine for the outlets that the plan's backend can use. */
penna_status fusion_open(penna_plan *plan);

void fusion_release(struct fft_plan *fft);

/** Whether that job's exchange runs the step before it. */
static inline bool is_fused(const struct fft_plan *fft, int job)
{
    return fft->outlets[job].open && fft->plan.jobs[job]->exchange.takes_producer &&
           !(fft->recipe & RECIPE_PARTS << job);
}

#endif
