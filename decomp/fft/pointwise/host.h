/* An operation on the host. */
#ifndef DECOMP_FFT_POINTWISE_HOST_H
#define DECOMP_FFT_POINTWISE_HOST_H

#include "decomp/fft/pointwise/pointwise.h"

/** A rectangle of points, and the values of one set of fields there. Strides are in bytes. */
struct point_run {
    int64_t first[3]; /* among this rank's cells */
    int axes[2];      /* the inner one first */
    int64_t counts[2];
    int64_t strides[2];
    const char *from;
    char *to; /* may be `from` */
    int64_t field_stride;
    int64_t part_stride; /* from a real part to its imaginary one */
    double scale;        /* of the inputs */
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
