#include "benchmarks/signal.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

/** From -1 to 1, and the same on every rank. */
static double noise(uint64_t key)
{
    key = (key + 1) * UINT64_C(0x9e3779b97f4a7c15);
    key = (key ^ key >> 31) * UINT64_C(0xbf58476d1ce4e5b9);
    return (double)((key ^ key >> 29) >> 11) * 0x1p-52 - 1;
}

static double complex sample(int line, int64_t index, bool real)
{
    const uint64_t key = ((uint64_t)index * 3 * TERMS + (uint64_t)line) * 2;

    return noise(key) + (real ? 0 : noise(key + 1)) * (double complex)I;
}

/** Replaces a line with its spectrum, by the definition; or the other way, for a @p sign of 1. */
static void sum_directly(double complex values[], int64_t length, int sign)
{
    double complex *roots = must_allocate(2 * (size_t)length, sizeof *roots);
    double complex *samples = roots + length;

    for (int64_t j = 0; j < length; j++) {
        roots[j] = cexp(sign * 2 * M_PI * (double)j / (double)length * (double complex)I);
        samples[j] = sign > 0 ? values[j] / (double)length : values[j];
    }
    for (int64_t k = 0; k < length; k++) {
        values[k] = 0;
        for (int64_t j = 0, phase = 0; j < length; j++, phase = (phase + k) % length)
            values[k] += samples[j] * roots[phase];
    }
    free(roots);
}

/** Likewise, for a cosine transform of type II. */
static void sum_cosines(double complex values[], int64_t length, int sign)
{
    double complex *samples = must_allocate((size_t)length, sizeof *samples);

    memcpy(samples, values, (size_t)length * sizeof *samples);
    samples[0] /= sign > 0 ? 2 : 1;
    for (int64_t to = 0; to < length; to++) {
        values[to] = 0;
        for (int64_t from = 0; from < length; from++) {
            const int64_t phase = (sign > 0 ? (2 * to + 1) * from : (2 * from + 1) * to) % (4 * length);

            values[to] += samples[from] * cos(M_PI * (double)phase / (double)(2 * length)) *
                          (sign > 0 ? 1 / (double)length : 2);
        }
    }
    free(samples);
}

int64_t signal_modes(const struct bench *bench, int axis)
{
    const int64_t length = bench_transform_length(bench, axis);

    return bench->arguments.dealias ? (length - 1) / 3 * 2 + 1 : length;
}

/** A whole line, or its spectrum, with no modes but those that are kept. */
static double complex *make_line(const struct bench *bench, int line, bool real, bool spectral)
{
    const int64_t length = bench->grid_info.dims[line % 3];
    const int64_t modes = signal_modes(bench, line % 3);
    double complex *values = must_allocate((size_t)length, sizeof *values);
    const int64_t low = bench->arguments.cosine ? modes : modes / 2 + 1;
    double complex *dropped = values + low;
    void (*sum)(double complex[], int64_t, int) = bench->arguments.cosine ? sum_cosines : sum_directly;

    for (int64_t i = 0; i < length; i++)
        values[i] = sample(line, i, real);
    if (spectral || modes < length)
        sum(values, length, -1);
    if (spectral) {
        memmove(dropped, dropped + length - modes, (size_t)(modes - low) * sizeof *values);
    } else if (modes < length) {
        memset(dropped, 0, (size_t)(length - modes) * sizeof *values);
        sum(values, length, 1);
    }
    return values;
}

struct signal signal_create(const struct bench *bench, const penna_layout_info *info, bool spectral)
{
    const bool real = bench->type == PENNA_F32 || bench->type == PENNA_F64;
    struct signal signal = {.info = info,
                            .real = real && (!spectral || bench->arguments.cosine),
                            .single = bench->type == PENNA_F32 || bench->type == PENNA_C64};

    for (int line = 0; line < 3 * TERMS; line++)
        signal.lines[line / 3][line % 3] = make_line(bench, line, real, spectral);
    return signal;
}

void signal_destroy(struct signal *signal)
{
    for (int line = 0; line < 3 * TERMS; line++)
        free(signal->lines[line / 3][line % 3]);
}

/** Different along each axis, and less than its length. */
static int64_t shift_of(const struct bench *bench, int axis)
{
    return (axis + 1) % bench->grid_info.dims[axis];
}

void signal_shift(const struct bench *bench, struct signal *signal)
{
    for (int line = 0; line < 3 * TERMS; line++) {
        const int axis = line % 3;
        const int64_t length = bench->grid_info.dims[axis];
        const int64_t shift = shift_of(bench, axis);
        double complex *values = signal->lines[line / 3][axis];
        double complex *shifted = must_allocate((size_t)length, sizeof *shifted);

        for (int64_t i = bench_is_open(bench, axis) ? shift : 0; i < length; i++)
            shifted[i] = values[(i + length - shift) % length];
        signal->lines[line / 3][axis] = shifted;
        free(values);
    }
}

struct signal signal_create_phases(const struct bench *bench, const penna_layout_info *spectrum)
{
    struct signal phases = {.info = spectrum, .single = bench->type == PENNA_F32 || bench->type == PENNA_C64};

    for (int axis = 0; axis < 3; axis++) {
        const int64_t modes = signal_modes(bench, axis);
        const double angle =
            -2 * M_PI * (double)shift_of(bench, axis) / (double)bench_transform_length(bench, axis);

        for (int term = 0; term < TERMS; term++) /* all but the first stay zero */
            phases.lines[term][axis] = must_allocate((size_t)modes, sizeof(double complex));
        for (int64_t i = 0; i < modes; i++)
            phases.lines[0][axis][i] =
                cexp(angle * (double)(i <= modes / 2 ? i : i - modes) * (double complex)I);
    }
    return phases;
}

static int parts_of(const struct signal *signal)
{
    return signal->real ? 1 : 2;
}

size_t signal_bytes(const struct signal *signal)
{
    return (size_t)(signal->info->count * parts_of(signal)) *
           (signal->single ? sizeof(float) : sizeof(double));
}

static void evaluate(const struct signal *signal, const int64_t cell[3], int field, double parts[2])
{
    double complex sum = 0;

    for (int term = 0; term < TERMS; term++)
        sum += signal->lines[term][0][cell[0]] * signal->lines[term][1][cell[1]] *
               signal->lines[term][2][cell[2]];
    parts[0] = (field + 1) * creal(sum);
    parts[1] = (field + 1) * cimag(sum);
}

void signal_write(const struct bench *bench, const struct signal *signal, const struct fields *fields)
{
    void *host = must_allocate(signal_bytes(signal), 1);
    double parts[2];

    for (int field = 0; field < bench->fields; field++) {
        for (struct walk walk = walk_begin(signal->info, 0); !walk.over; walk_on(&walk)) {
            evaluate(signal, walk.cell, field, parts);
            for (int part = 0; part < parts_of(signal); part++) {
                const int64_t at = walk.element * parts_of(signal) + part;

                if (signal->single)
                    ((float *)host)[at] = (float)parts[part];
                else
                    ((double *)host)[at] = parts[part];
            }
        }
        fields_transfer(fields->arrays[field], host, signal_bytes(signal));
    }
    free(host);
}

double signal_error(const struct bench *bench, const struct signal *signal, double scale,
                    const struct fields *fields)
{
    void *host = must_allocate(signal_bytes(signal), 1);
    double squares[2] = {0, 0}; /* of the difference, and of the signal */
    double parts[2];

    for (int field = 0; field < bench->fields; field++) {
        fields_transfer(host, fields->arrays[field], signal_bytes(signal));
        for (struct walk walk = walk_begin(signal->info, 0); !walk.over; walk_on(&walk)) {
            evaluate(signal, walk.cell, field, parts);
            for (int part = 0; part < parts_of(signal); part++) {
                const int64_t at = walk.element * parts_of(signal) + part;
                const double found = signal->single ? (double)((float *)host)[at] : ((double *)host)[at];
                const double expected = scale * parts[part];

                squares[0] += (found - expected) * (found - expected);
                squares[1] += expected * expected;
            }
        }
    }
    free(host);
    MPI_Allreduce(MPI_IN_PLACE, squares, 2, MPI_DOUBLE, MPI_SUM, MPI_COMM_WORLD);
    return sqrt(squares[0] / squares[1]);
}
