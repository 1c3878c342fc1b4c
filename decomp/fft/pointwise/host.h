/* An operation on the host. */
#ifndef DECOMP_FFT_POINTWISE_HOST_H
#define DECOMP_FFT_POINTWISE_HOST_H

#include "decomp/fft/pointwise/pointwise.h"

/** A rectangle of points, each with its inputs side by side, and its outputs. Strides are in bytes. */
struct point_run {
    int64_t first[3]; /* among this rank's cells */
    int axes[2];      /* the inner one first */
    int64_t counts[2];
    const char *in;
    int64_t in_strides[2];
    char *out; /* which has zeros */
    int64_t out_strides[2];
};

/** @p totals are the maxima and then the sums. These start them, add to them, and store them as the partial
 *  results with that @p number. */
void pointwise_clear(const struct pointwise *pointwise, double totals[]);
void pointwise_apply(const struct pointwise *pointwise, const struct point_arguments *arguments,
                     const struct point_run *run, double totals[]);
void pointwise_keep(const struct pointwise *pointwise, int64_t number, const double totals[]);

/** A pass of its own. Each plane along the slowest axis leaves its own partial results, so threads change no
 *  bit. */
void pointwise_run_on_host(const struct pointwise *pointwise, const struct cell_arguments *cells,
                           const struct point_arguments *arguments);

void pointwise_total_on_host(const struct pointwise *pointwise, const struct total_arguments *totals);

#endif
