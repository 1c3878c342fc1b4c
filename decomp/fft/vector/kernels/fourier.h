/* Complex and real Fourier transforms of a group's buffer. Backward is forward with the real and imaginary
 * parts exchanged, so it needs no butterflies of its own. */
#ifndef DECOMP_FFT_VECTOR_KERNELS_FOURIER_H
#define DECOMP_FFT_VECTOR_KERNELS_FOURIER_H

#include "decomp/fft/vector/kernels/butterfly.h"

/** A buffer of complex values, whose parts may be exchanged. */
struct parts {
    vector *re;
    vector *im;
};

INLINE struct parts parts_of(vector *buffer, bool exchanged)
{
    return (struct parts){buffer + exchanged, buffer + !exchanged};
}

INLINE struct parts parts_from(struct parts buffer, int64_t first)
{
    return (struct parts){buffer.re + 2 * first, buffer.im + 2 * first};
}

INLINE complex_vector get(struct parts buffer, int64_t i)
{
    return (complex_vector){buffer.re[2 * i], buffer.im[2 * i]};
}

INLINE void put(struct parts buffer, int64_t i, complex_vector value)
{
    buffer.re[2 * i] = value.re;
    buffer.im[2 * i] = value.im;
}

/** One butterfly's loads and stores. */
struct operands {
    struct parts in;
    int64_t in_step;
    struct parts out;
    int64_t out_step;
    const real *twiddles; /* NULL if all are 1 */
    const real *roots;
};

INLINE complex_vector operand(const struct operands *at, int j)
{
    const complex_vector value = get(at->in, j * at->in_step);

    return at->twiddles && j > 0 ? times_entry(value, at->twiddles, j - 1) : value;
}

/** Each column is loaded just before its transform, and each row stored just after, to spare registers. */
INLINE void unrolled_butterfly(int radix, struct operands at)
{
    const int rows = rows_of(radix);
    const int columns = radix / rows;
    complex_vector table[LARGEST_UNROLLED];

    UNROLLED for (int column = 0; column < columns; column++)
    {
        UNROLLED for (int row = 0; row < rows; row++)
        {
            table[row * columns + column] = operand(&at, input_at(radix, row, column));
        }
        butterfly_column(radix, table, column);
    }
    UNROLLED for (int row = 0; row < rows; row++)
    {
        butterfly_small(columns, table + row * columns, 1, at.roots);
        UNROLLED for (int k = row; k < radix; k += rows)
        {
            put(at.out, k * at.out_step, table[place_of_output(radix, k)]);
        }
    }
}

static void prime_butterfly(int radix, struct operands at)
{
    complex_vector values[LARGEST_PRIME_RADIX];
    complex_vector pairs[LARGEST_PRIME_RADIX];

    for (int j = 0; j < radix; j++)
        values[j] = operand(&at, j);
    butterfly_odd(radix, values, 1, at.roots, pairs);
    for (int k = 0; k < radix; k++)
        put(at.out, k * at.out_step, values[k]);
}

/** The first stage goes from one buffer to the other, and the rest work in place. @p unrolled is the radix,
 * as a constant, or 0. */
INLINE void run_stage(int unrolled, const struct fourier *fourier, const struct radix_stage *stage,
                      struct parts in, struct parts out)
{
    const int radix = unrolled > 0 ? unrolled : stage->radix;
    const int64_t size = fourier->padded_size;
    const int64_t span = stage->span;
    const real *roots = stage->roots;

    for (int64_t i = 0, step = size / radix; i < step && span == 1; i++) {
        const struct operands at = {
            parts_from(in, i), step, parts_from(out, fourier->places[i]), 1, NULL, roots};

        unrolled > 0 ? unrolled_butterfly(radix, at) : prime_butterfly(radix, at);
    }
    for (int64_t first = 0; first < size && span > 1; first += span * radix) {
        const real *twiddles = stage->twiddles;

        if (!twiddles)
            __builtin_unreachable();
        for (int64_t i = first; i < first + span; i++, twiddles += 2 * (radix - 1)) {
            const struct operands at = {parts_from(out, i), span, parts_from(out, i), span, twiddles, roots};

            unrolled > 0 ? unrolled_butterfly(radix, at) : prime_butterfly(radix, at);
        }
    }
}

typedef void stage_function(const struct fourier *fourier, const struct radix_stage *stage, struct parts in,
                            struct parts out);

#define DEFINE_STAGE(radix)                                                                      \
    static void stage_of_##radix(const struct fourier *fourier, const struct radix_stage *stage, \
                                 struct parts in, struct parts out)                              \
    {                                                                                            \
        run_stage(radix, fourier, stage, in, out);                                               \
    }
#define LIST_STAGE(radix) [radix] = stage_of_##radix,

UNROLLED_RADICES(DEFINE_STAGE)
DEFINE_STAGE(0)

static void run_stages(const struct fourier *fourier, struct parts in, struct parts out)
{
    static stage_function *const unrolled[LARGEST_PRIME_RADIX + 1] = {UNROLLED_RADICES(LIST_STAGE)};

    for (const struct radix_stage *stage = fourier->stages; stage < fourier->stages + fourier->stage_count;
         stage++)
        (unrolled[stage->radix] ? unrolled[stage->radix] : stage_of_0)(fourier, stage, in, out);
}

/** Bluestein's algorithm: a convolution with the chirp, of a size that has small factors. */
static void convolve_with_chirp(const struct fourier *fourier, struct parts in, struct parts out,
                                vector *scratch)
{
    complex_vector *values = (complex_vector *)scratch;
    complex_vector *modes = values + fourier->padded_size;

    for (int64_t j = 0; j < fourier->size; j++)
        values[j] = times_entry(get(in, j), fourier->chirp, j);
    memset(values + fourier->size, 0, (size_t)(fourier->padded_size - fourier->size) * sizeof *values);
    run_stages(fourier, parts_of(scratch, false), parts_of((vector *)modes, false));
    for (int64_t k = 0; k < fourier->padded_size; k++)
        modes[k] = times_entry(modes[k], fourier->chirp_spectrum, k);
    run_stages(fourier, parts_of((vector *)modes, true), parts_of(scratch, true));
    for (int64_t k = 0; k < fourier->size; k++)
        put(out, k, times_entry(values[k], fourier->chirp, k));
}

static void transform_complex(const struct fourier *fourier, bool backward, vector *in, vector *out,
                              vector *scratch)
{
    if (fourier->chirp)
        convolve_with_chirp(fourier, parts_of(in, backward), parts_of(out, backward), scratch);
    else
        run_stages(fourier, parts_of(in, backward), parts_of(out, backward));
}

/** Between the spectrum of a real line of even size and that of its pairs of numbers, taken as complex. */
INLINE void untangle(const struct line_plan *line, bool backward, complex_vector *modes)
{
    const int64_t half = line->fourier.size;
    const real *twiddles = line->real_twiddles;
    const real factor = backward ? 1 : (real)0.5;

    for (int64_t k = 1; k <= half / 2; k++) {
        const complex_vector even = plus(modes[k], conjugate(modes[half - k]));
        const complex_vector odd = (backward ? times_conjugate_entry : times_entry)(
            minus(modes[k], conjugate(modes[half - k])), twiddles, k);

        modes[k] = (complex_vector){(even.re + odd.re) * factor, (even.im + odd.im) * factor};
        modes[half - k] = (complex_vector){(even.re - odd.re) * factor, (odd.im - even.im) * factor};
    }
}

/* An odd size is given zeros for imaginary parts. Another line could take their place, but its rounding
 * errors and NaNs would then reach this one. */
static void real_to_complex(const struct line_plan *line, vector *in, vector *out, vector *scratch)
{
    complex_vector *modes = (complex_vector *)out;

    for (int64_t j = line->real_size - 1; j >= 0 && !line->real_twiddles; j--) {
        in[2 * j] = in[j];
        in[2 * j + 1] = zero;
    }
    transform_complex(&line->fourier, false, in, out, scratch);
    if (line->real_twiddles) {
        untangle(line, false, modes);
        modes[line->fourier.size] = (complex_vector){modes->re - modes->im, zero};
        modes->re += modes->im;
    }
    modes->im = zero;
}

/* The imaginary parts of mode 0 and of the Nyquist mode are ignored. */
static void complex_to_real(const struct line_plan *line, vector *in, vector *out, vector *scratch)
{
    const int64_t size = line->fourier.size;
    complex_vector *modes = (complex_vector *)in;

    if (line->real_twiddles) {
        *modes = (complex_vector){modes->re + modes[size].re, modes->re - modes[size].re};
        untangle(line, true, modes);
    } else {
        modes->im = zero;
        for (int64_t k = 1; k <= size / 2; k++)
            modes[size - k] = conjugate(modes[k]);
    }
    transform_complex(&line->fourier, true, in, out, scratch);
    for (int64_t j = 0; j < size && !line->real_twiddles; j++)
        out[j] = out[2 * j];
}

#endif
