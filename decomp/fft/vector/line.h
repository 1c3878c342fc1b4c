/* The plan of the transform along one axis: its radices, and its tables in the transform's precision. */
#ifndef DECOMP_FFT_VECTOR_LINE_H
#define DECOMP_FFT_VECTOR_LINE_H

#include "decomp/fft/engine.h"

/** A length with a larger prime factor is left to Bluestein's algorithm. */
enum { LARGEST_PRIME_RADIX = 97, MOST_RADICES = 64 };

/** The radices whose butterflies are unrolled, largest first. */
#define UNROLLED_RADICES(RADIX) \
    RADIX(16) RADIX(12) RADIX(10) RADIX(8) RADIX(7) RADIX(6) RADIX(5) RADIX(4) RADIX(3) RADIX(2) RADIX(1)

/** It joins `radix` transforms of `span` points into one. */
struct radix_stage {
    int radix;
    int64_t span;
    void *roots;    /* of unity, of the radix's odd part */
    void *twiddles; /* radix - 1 for each point of the span */
};

/** A complex transform, by decimation in time. */
struct fourier {
    int64_t size;
    int64_t padded_size; /* that the stages transform: more than `size` with Bluestein's algorithm */
    struct radix_stage stages[MOST_RADICES];
    int stage_count;
    int64_t *places; /* where each butterfly of the first stage puts its results */
    void *chirp;     /* NULL but for Bluestein's algorithm */
    void *chirp_spectrum;
};

/** The PHYSICAL or SPECTRAL side of a line. Arrays lack `gap_cells` of its values, before `gap_index`. */
struct line_side {
    int parts;     /* of a value: 1 if it is real, 2 if complex */
    int64_t cells; /* in an array */
    int64_t gap_index;
    int64_t gap_cells;
};

/** Set the members up to `sides`, and zero the rest. */
struct line_plan {
    int kind; /* PENNA_FFT_* */
    int64_t length;
    bool single;
    struct line_side sides[2];

    int64_t real_size; /* of the real transform that it is done by, or 0 */
    struct fourier fourier;
    void *real_twiddles;      /* if that is even, and so a complex one of half the size */
    void *cosine_twiddles[2]; /* after the Fourier transform, and before it */
    int64_t numbers;          /* that a line's buffer must hold */
    int64_t scratch_numbers;
};

/** Sets the sizes, and allocates nothing. */
void line_plan_size(struct line_plan *line);

/** The most that line_plan_fill() allocates. */
int64_t line_plan_bytes(const struct line_plan *line);

/** Then makes the tables. line_plan_release() follows even a failure. */
penna_status line_plan_fill(struct line_plan *line);

void line_plan_release(struct line_plan *line);

#endif
