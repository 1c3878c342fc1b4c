/* Whole arrays in long double, their transforms by the defining sum, and a rank's part of them. */
#pragma once

#include "tests/support/shapes.h"

#include <complex>

using Complex = std::complex<long double>;

/** A whole array, x fastest. */
struct Global {
    Index dims;
    std::vector<Complex> cells;

    size_t at(Index cell) const { return size_t(cell[0] + dims[0] * (cell[1] + dims[1] * cell[2])); }
};

/** Its numbers are exact in either precision. */
Global random_global(Index dims, bool real, uint64_t seed);

/** Calls @p visit with the index and place of every cell of a whole array. */
void for_each_index(Index dims, const std::function<void(Index, size_t)> &visit);

/** Of the transforms of @p n cells: twice that along an open axis. */
Index lengths_of(const penna_fft_options &options, Index n);

/** From @p n cells to @p m modes, or @p backward from those, on each axis that the options transform. */
Global summed(Global input, const penna_fft_options &options, Index n, bool backward);

/** Zeroes the wavenumbers that are kept without their negatives, as a real transform's caller must. */
Global without_lone_modes(Global spectrum, const penna_fft_options &options, Index n);

/** One side of a transform, on this rank. */
struct Side {
    penna_layout_info info;
    bool real;
    bool single;

    size_t number() const { return single ? sizeof(float) : sizeof(double); }
    size_t element() const { return number() * (real ? 1 : 2); }
    size_t bytes() const { return size_t(info.count) * element(); }

    Bytes encode(const Global &global, long double scale) const;
    Complex decode(const Bytes &array, size_t at) const;

    /** Expects the interior to be @p scale times @p global, and if @p alone, the rest to be poison. The
     *  error may be @p slack times that of one transform. */
    void expect(Bytes found, const Global &global, long double scale, bool alone, int slack = 1) const;
};
