/* An operation's pass on the host. */
#ifndef DECOMP_FFT_POINTWISE_HOST_H
#define DECOMP_FFT_POINTWISE_HOST_H

#include "decomp/fft/pointwise/pointwise.h"

/** Each plane along the slowest axis leaves its own partial results, so threads change no bit. */
void pointwise_run_on_host(const struct pointwise *pointwise, const struct cell_arguments *cells,
                           const struct point_arguments *arguments);

void pointwise_total_on_host(const struct pointwise *pointwise, const struct total_arguments *totals);

#endif
