/* Callbacks go into whichever kernels cuFFT picks, so each fused call is tried before it is trusted. */
#ifndef DECOMP_FFT_CUDA_PROOF_H
#define DECOMP_FFT_CUDA_PROOF_H

#include "decomp/fft/cuda/transform.h"

/** Transforms noise as the @p model run would, without the untrusted calls and with them, in arrays of its
 *  own. They are trusted if the results agree. */
penna_status transform_prove(struct transform *transform, const struct fft_run *model);

#endif
