/* Callbacks are linked into whichever kernels cuFFT picks, so each fused plan is tested before it is used. */
#ifndef DECOMP_FFT_CUDA_SELF_TEST_H
#define DECOMP_FFT_CUDA_SELF_TEST_H

#include "decomp/fft/cuda/transform.h"

/** Transforms random data as the @p actual run would, in arrays of its own, without the unverified plans and
 * then with them. They become verified if the results agree. */
penna_status transform_self_test(struct transform *transform, const struct fft_run *actual);

#endif
