/* Cosine and sine transforms of a group's buffer, by way of a Fourier one. Type I transforms the line's even
 * or odd extension. The others use Makhoul's order: the even cells, and then the odd ones backward. Their
 * sine transform is the cosine transform with the odd cells negated and the modes reversed. */
#ifndef DECOMP_FFT_VECTOR_KERNELS_COSINE_H
#define DECOMP_FFT_VECTOR_KERNELS_COSINE_H

#include "decomp/fft/vector/kernels/fourier.h"

/** The transform of a real line, or of one part of a complex one. */
struct cosine {
    const struct line_plan *line;
    int64_t n;
    vector *cells;
    int64_t cell_step;
    real odd_sign;
    vector *modes;
    int64_t mode_step;
    vector *values;           /* the Fourier transform's one side, */
    complex_vector *spectrum; /* its other, */
    vector *scratch;          /* and its work area */
};

static void cosine_1(struct cosine t)
{
    for (int64_t j = 0; j < t.n; j++)
        t.values[j] = t.values[2 * (t.n - 1) - j] = t.cells[j * t.cell_step];
    real_to_complex(t.line, t.values, (vector *)t.spectrum, t.scratch);
    for (int64_t k = 0; k < t.n; k++)
        t.modes[k * t.mode_step] = t.spectrum[k].re;
}

static void sine_1(struct cosine t)
{
    t.values[0] = t.values[t.n + 1] = zero;
    for (int64_t j = 0; j < t.n; j++) {
        t.values[j + 1] = -t.cells[j * t.cell_step];
        t.values[2 * t.n + 1 - j] = t.cells[j * t.cell_step];
    }
    real_to_complex(t.line, t.values, (vector *)t.spectrum, t.scratch);
    for (int64_t k = 0; k < t.n; k++)
        t.modes[k * t.mode_step] = t.spectrum[k + 1].im;
}

static void type_2(struct cosine t)
{
    const real *twiddles = t.line->cosine_twiddles[0];

    for (int64_t j = 0; 2 * j < t.n; j++)
        t.values[j] = t.cells[2 * j * t.cell_step] * 2;
    for (int64_t j = 0; j < t.n / 2; j++)
        t.values[t.n - 1 - j] = t.cells[(2 * j + 1) * t.cell_step] * (2 * t.odd_sign);
    real_to_complex(t.line, t.values, (vector *)t.spectrum, t.scratch);
    t.modes[0] = t.spectrum->re;
    for (int64_t k = 1; k <= t.n / 2; k++) {
        const complex_vector mode = times_entry(t.spectrum[k], twiddles, k);

        t.modes[(t.n - k) * t.mode_step] = -mode.im;
        t.modes[k * t.mode_step] = mode.re;
    }
}

/** The inverse of type II: from `modes` to `cells`. */
static void type_3(struct cosine t)
{
    const real *twiddles = t.line->cosine_twiddles[0];

    t.spectrum->re = t.modes[0];
    for (int64_t k = 1; k <= t.n / 2; k++)
        t.spectrum[k] = times_conjugate_entry(
            (complex_vector){t.modes[k * t.mode_step], -t.modes[(t.n - k) * t.mode_step]}, twiddles, k);
    complex_to_real(t.line, (vector *)t.spectrum, t.values, t.scratch);
    for (int64_t j = 0; 2 * j < t.n; j++)
        t.cells[2 * j * t.cell_step] = t.values[j];
    for (int64_t j = 0; j < t.n / 2; j++)
        t.cells[(2 * j + 1) * t.cell_step] = t.values[t.n - 1 - j] * t.odd_sign;
}

static void type_4(struct cosine t)
{
    const real *before = t.line->cosine_twiddles[1];

    for (int64_t j = 0; j < t.n; j++) {
        const int64_t place = j % 2 == 0 ? j / 2 : t.n - 1 - j / 2;
        const vector cell = t.cells[j * t.cell_step] * (j % 2 == 0 ? 2 : -2 * t.odd_sign);

        t.values[2 * place] = cell * before[2 * place];
        t.values[2 * place + 1] = cell * before[2 * place + 1];
    }
    transform_complex(&t.line->fourier, false, t.values, (vector *)t.spectrum, t.scratch);
    for (int64_t k = 0; k < t.n; k++)
        t.modes[k * t.mode_step] = times_entry(t.spectrum[k], t.line->cosine_twiddles[0], k).re;
}

static void transform_cosine(const struct line_plan *line, bool backward, vector *in, vector *out,
                             vector *scratch)
{
    static void (*const functions[][2])(struct cosine) = {
        [PENNA_FFT_COSINE_1] = {cosine_1, cosine_1}, [PENNA_FFT_SINE_1] = {sine_1, sine_1},
        [PENNA_FFT_COSINE_2] = {type_2, type_3},     [PENNA_FFT_SINE_2] = {type_2, type_3},
        [PENNA_FFT_COSINE_3] = {type_3, type_2},     [PENNA_FFT_SINE_3] = {type_3, type_2},
        [PENNA_FFT_COSINE_4] = {type_4, type_4},     [PENNA_FFT_SINE_4] = {type_4, type_4},
    };
    void (*const function)(struct cosine) = functions[line->kind][backward];
    const bool reverses = line->kind > PENNA_FFT_SINE_1;
    const int parts = line->sides->parts;
    const int64_t numbers = 2 * line->fourier.size + 2;
    vector *cells = function == type_3 ? out : in;
    vector *modes = (function == type_3 ? in : out) + (reverses ? (line->length - 1) * parts : 0);

    for (int part = 0; part < parts; part++)
        function((struct cosine){line, line->length, cells + part, parts, reverses ? -1 : 1, modes + part,
                                 reverses ? -parts : parts, scratch, (complex_vector *)(scratch + numbers),
                                 scratch + 2 * numbers});
}

#endif
