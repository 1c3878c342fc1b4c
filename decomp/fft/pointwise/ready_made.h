/* The operations that need no code of the caller's. */
#ifndef DECOMP_FFT_POINTWISE_READY_MADE_H
#define DECOMP_FFT_POINTWISE_READY_MADE_H

#include "decomp/fft/pointwise/pointwise.h"

/** Gives a ready-made operation its source, function and constants, for values of that @p type on that @p
 * side of the transform; or says why it cannot be used there. */
penna_status ready_made_fill(const struct fft_problem *problem, int side, penna_type type,
                             struct pointwise *pointwise);

/** The bytes in a cell of the array that it reads, or 0. */
size_t ready_made_array_element(const penna_pointwise *given);

#endif
