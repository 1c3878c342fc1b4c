/* Forward transforms of a few values, in registers. Each is in place, on the values `step` apart. */
#ifndef DECOMP_FFT_VECTOR_KERNELS_BUTTERFLY_H
#define DECOMP_FFT_VECTOR_KERNELS_BUTTERFLY_H

#include "decomp/fft/vector/kernels/lanes.h"

enum { LARGEST_UNROLLED = 16 };

INLINE complex_vector times_minus_i(complex_vector a)
{
    return (complex_vector){a.im, -a.re};
}

INLINE void butterfly_2(complex_vector *x, int step)
{
    const complex_vector sum = plus(x[0], x[step]);

    x[step] = minus(x[0], x[step]);
    x[0] = sum;
}

INLINE void butterfly_4(complex_vector *x, int step)
{
    const complex_vector even[] = {plus(x[0], x[2 * step]), minus(x[0], x[2 * step])};
    const complex_vector odd[] = {plus(x[step], x[3 * step]), times_minus_i(minus(x[step], x[3 * step]))};

    x[0] = plus(even[0], odd[0]);
    x[step] = plus(even[1], odd[1]);
    x[2 * step] = minus(even[0], odd[0]);
    x[3 * step] = minus(even[1], odd[1]);
}

/** The defining sum, with modes k and radix - k taken together. @p pairs has room for radix values. */
INLINE void butterfly_odd(int radix, complex_vector *x, int step, const real *roots, complex_vector *pairs)
{
    const complex_vector first = x[0];

    _Pragma("GCC unroll 3") for (int j = 1; j <= radix / 2; j++)
    {
        pairs[j] = plus(x[j * step], x[(radix - j) * step]);
        pairs[radix - j] = minus(x[j * step], x[(radix - j) * step]);
        x[0] = plus(x[0], pairs[j]);
    }
    _Pragma("GCC unroll 3") for (int k = 1; k <= radix / 2; k++)
    {
        complex_vector even = {first.re + pairs[1].re * roots[2 * k], first.im + pairs[1].im * roots[2 * k]};
        complex_vector odd = {pairs[radix - 1].re * roots[2 * k + 1], pairs[radix - 1].im * roots[2 * k + 1]};
        int power = k;

        _Pragma("GCC unroll 2") for (int j = 2; j <= radix / 2; j++)
        {
            power += power + k < radix ? k : k - radix;
            even.re += pairs[j].re * roots[2 * power];
            even.im += pairs[j].im * roots[2 * power];
            odd.re += pairs[radix - j].re * roots[2 * power + 1];
            odd.im += pairs[radix - j].im * roots[2 * power + 1];
        }
        x[k * step] = minus(even, times_minus_i(odd));
        x[(radix - k) * step] = plus(even, times_minus_i(odd));
    }
}

INLINE void butterfly_small(int radix, complex_vector *x, int step, const real *roots)
{
    complex_vector pairs[7];

    if (radix == 2)
        butterfly_2(x, step);
    else if (radix == 4)
        butterfly_4(x, step);
    else if (radix > 1)
        butterfly_odd(radix, x, step, roots, pairs);
}

/** By exp(-2 pi i power / 16), for the powers that radices 8 and 16 need. */
INLINE complex_vector times_sixteenth(complex_vector a, int power)
{
    const real cosine = (real)0.92387953251128675613;
    const real sine = (real)0.38268343236508977173;
    const real diagonal = (real)0.70710678118654752440;

    switch (power) {
    case 1:
        return times(a, cosine, -sine);
    case 2:
        return (complex_vector){(a.re + a.im) * diagonal, (a.im - a.re) * diagonal};
    case 3:
        return times(a, sine, -cosine);
    case 4:
        return times_minus_i(a);
    case 6:
        return (complex_vector){(a.im - a.re) * diagonal, (a.re + a.im) * -diagonal};
    case 9:
        return times(a, -cosine, sine);
    default:
        return a;
    }
}

/* An unrolled radix is a table of values: `rows` of `columns`, each 1, 2, 4 or a prime. Its columns are
 * transformed, and then its rows. If the two are coprime, the prime-factor algorithm orders the values so
 * that no twiddle factors come between. */

INLINE int rows_of(int radix)
{
    return radix % 4 == 0 ? 4 : radix % 2 == 0 ? 2 : 1;
}

/** The input that is at that @p row and @p column. */
INLINE int input_at(int radix, int row, int column)
{
    const int columns = radix / rows_of(radix);

    return columns % 2 == 0 ? row * columns + column : (row * columns + column * rows_of(radix)) % radix;
}

/** The place in the table of the output @p k. */
INLINE int place_of_output(int radix, int k)
{
    const int columns = radix / rows_of(radix);

    return k % rows_of(radix) * columns + (columns % 2 == 0 ? k / rows_of(radix) : k % columns);
}

INLINE void butterfly_column(int radix, complex_vector *table, int column)
{
    const int columns = radix / rows_of(radix);
    const int twiddled_rows = columns % 2 == 0 ? rows_of(radix) : 0;

    butterfly_small(rows_of(radix), table + column, columns, NULL);
    UNROLLED for (int row = 1; row < twiddled_rows; row++)
    {
        complex_vector *value = &table[row * columns + column];

        *value = times_sixteenth(*value, row * column * LARGEST_UNROLLED / radix);
    }
}

#endif
