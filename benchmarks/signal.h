/* An input whose whole spectrum is known without a 3D transform: a sum of products of random lines, one
 * along each axis. Its spectrum is the same sum of products of the lines' own spectra. */
#ifndef BENCHMARKS_SIGNAL_H
#define BENCHMARKS_SIGNAL_H

#include "benchmarks/fields.h"

#include <complex.h>

enum { TERMS = 2 };

/** The signal or its spectrum, over this rank's part of a layout. */
struct signal {
    const penna_layout_info *info;
    double complex *lines[TERMS][3];
    bool real;
    bool single;
};

/** All of an axis's modes, or with --dealias those below a third of its length. */
int64_t signal_modes(const struct bench *bench, int axis);

/** @p spectral says which of the two it is. */
struct signal signal_create(const struct bench *bench, const penna_layout_info *info, bool spectral);
void signal_destroy(struct signal *signal);

/** Moves the signal up each axis by a few cells. Zeros come in along an open one. */
void signal_shift(const struct bench *bench, struct signal *signal);

/** The factors on the @p spectrum that do the same. */
struct signal signal_create_phases(const struct bench *bench, const penna_layout_info *spectrum);

/** The most that signal_error() gives for a right answer. */
static inline double signal_tolerance(const struct bench *bench, const struct signal *signal)
{
    if (bench_narrows(bench))
        return 6 * 0x1p-24; /* there and back has up to six exchanges */
    return signal->single ? 5e-6 : 1e-13;
}

size_t signal_bytes(const struct signal *signal);

/** Each field gets a multiple of its own. */
void signal_write(const struct bench *bench, const struct signal *signal, const struct fields *fields);

/** Collective. The distance of the fields from @p scale times the signal, relative to its size. */
double signal_error(const struct bench *bench, const struct signal *signal, double scale,
                    const struct fields *fields);

#endif
