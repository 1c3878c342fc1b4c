/* How a cuFFT call's elements are found and put away, in a form that C, kernels and NVRTC can all use.
 *
 * A result has three coordinates. Its *key* picks a destination from a table, so each may be another rank's
 * array. The other two are multiplied by that destination's strides. */
#ifndef DECOMP_FFT_CUDA_MAP_H
#define DECOMP_FFT_CUDA_MAP_H

#include <stdint.h>

/** A call's elements are numbered below this. */
#define MAP_LIMIT ((int64_t)1 << 31)

/** From `index` on, so many cells are `dropped`, and the rest are moved on by a `step`. */
struct bend {
    uint32_t index;
    uint32_t dropped;
    int32_t step;
};

/** What a call's elements are. All but the first turn a cosine or sine transform into a Fourier one. */
enum form {
    FORM_ARRAY,        /* the cells of a dense array */
    FORM_MIRRORED,     /* any type: a line and its mirror image, between twiddles */
    FORM_SHUFFLED_IN,  /* type II: the even cells, then the odd ones backwards; two elements give two results
                        */
    FORM_SHUFFLED_OUT, /* type III: the transpose of that */
};

/** For cosines and sines. The key runs along the line. */
struct lines {
    uint32_t length;
    uint32_t width;      /* along the second coordinate */
    uint32_t count;      /* in all calls */
    uint32_t overhangs;  /* the last call has room for more than are left */
    uint32_t is_paired;  /* two real ones, neighbours in the second coordinate, make a complex one */
    uint32_t is_strided; /* in what cuFFT sees, they lie side by side and not one after another */
    uint32_t is_sine;
    uint32_t twiddles[2]; /* where those of the elements and of the results begin, after the destinations */

    /* Of a mirrored line. */
    uint32_t fold;     /* the last element before the image */
    uint32_t image;    /* the element that would be the image of the first cell */
    uint32_t leads[2]; /* elements before the first cell, and before the first result */
};

/** All that a plan can know. It is compiled into the callbacks as constants, and compared byte by byte. */
struct map {
    double scale;
    uint32_t form;
    uint32_t loads;
    uint32_t stores;
    /* Of the two fastest dimensions. For lines: the faster of cuFFT's two, and their number along the
     * second coordinate. */
    uint32_t extents[2];
    uint32_t strides[3]; /* of the source: from the fastest, or for lines by coordinate */
    struct bend gaps[3]; /* of an array's source, from the fastest */
    uint32_t key;        /* which of an array's dimensions that is, from the fastest */
    uint32_t drops_keys;
    struct bend bends[2];
    struct lines lines;
};

/** Where the cells of one key go, as far as a plan can know. */
struct landing {
    int64_t offset;
    uint32_t strides[2];
    int64_t link; /* -1 if they are dropped */
};

/** The same during a call. */
struct destination {
    char *start; /* NULL if they are dropped */
    uint32_t strides[2];
};

/** What changes from call to call. In GPU memory, a destination for each key comes after it. */
struct bearings {
    const char *source;
    uint32_t first_line;
};

#endif
