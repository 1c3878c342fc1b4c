/* Overlapping the exchange of one field between nodes with the passes on either side (plan/chunks.h). */
#ifndef DECOMP_FFT_OVERLAP_H
#define DECOMP_FFT_OVERLAP_H

#include "decomp/fft/plan.h"
#include "decomp/fft/stages.h"

/** Collective, given and giving a local status. Cuts those exchanges between stages into chunks that send
 * large pieces to other nodes. */
penna_status overlap_cut_exchanges(struct fft_plan *fft, const struct fft_problem *problem,
                                   const struct stage_list *list, penna_status status);

/** Joins each exchange in chunks to the steps beside it that can run meanwhile. Each rank decides for itself.
 */
void overlap_join_steps(struct step_list *list);

#endif
