/* An *index map* says where a cuFFT call loads each element from, and stores each result to. This file is
 * compiled as C, by nvcc and by NVRTC.
 *
 * A result has three coordinates. One, the *key*, indexes a table of destinations, so each key can go to
 * another rank's array. The other two are multiplied by that destination's strides. */
#ifndef DECOMP_FFT_CUDA_MAP_H
#define DECOMP_FFT_CUDA_MAP_H

#include <stdint.h>

/** A call with an index map has fewer elements than this. */
#define MAP_LIMIT ((int64_t)1 << 31)

/** A gap along one axis: `dropped` cells from `index` on are skipped, and later indices move by `shift`. */
struct map_gap {
    uint32_t index;
    uint32_t dropped;
    int32_t shift;
};

/** What cuFFT's elements are. All forms but the first compute a DCT or DST by a complex FFT. */
enum form {
    FORM_ARRAY,        /* the cells of a dense array */
    FORM_MIRRORED,     /* any type: a line and its mirror image, with twiddles before and after */
    FORM_SHUFFLED_IN,  /* type II (Makhoul): the even cells, then the odd ones backwards */
    FORM_SHUFFLED_OUT, /* type III: the transpose of that */
};

/** The lines of a DCT or DST. The key is the index along the line. */
struct lines {
    uint32_t length;
    uint32_t width;      /* along the second coordinate */
    uint32_t count;      /* of lines, over all chunks */
    uint32_t has_tail;   /* the last chunk is not full */
    uint32_t is_paired;  /* two real lines, adjacent in the second coordinate, are one complex line */
    uint32_t is_strided; /* cuFFT's lines are interleaved, not contiguous */
    uint32_t is_sine;
    uint32_t twiddles[2]; /* offsets of the load and the store factors, in the twiddle table */

    /* Of a mirrored line. */
    uint32_t fold;     /* the last element before the image */
    uint32_t image;    /* the element that would be the image of the first cell */
    uint32_t leads[2]; /* elements before the first cell, and before the first result */
};

/** What is known at plan time. It is compiled into the callbacks as constants, and compared bytewise. */
struct index_map {
    double scale;
    uint32_t form;
    uint32_t loads;  /* the input is read through the map */
    uint32_t stores; /* the output is written through it */
    /* Of the two fastest dimensions. For lines: cuFFT's faster dimension, and the lines in a row. */
    uint32_t extents[2];
    uint32_t strides[3];          /* of the source: from the fastest, or for lines by coordinate */
    struct map_gap load_gaps[3];  /* of the source, fastest first; they read as zeros */
    uint32_t key;                 /* which dimension is the key, counted from the fastest */
    uint32_t drops_keys;          /* some keys are in a gap, and have no destination */
    struct map_gap store_gaps[2]; /* along the two coordinates that are not the key */
    struct lines lines;
};

/** An entry of a scatter map: the link that the cells of one key go to, and their place in its array. */
struct scatter_entry {
    int64_t offset;
    uint32_t strides[2];
    int64_t link; /* -1 if they are dropped */
};

/** A scatter entry during a call, with the address of the link's array added. */
struct destination {
    char *start; /* NULL if they are dropped */
    uint32_t strides[2];
};

/** What changes between calls. In GPU memory a destination for each key follows, and then any twiddles. */
struct callback_args {
    const char *source;
    uint32_t first_line;
};

#endif
