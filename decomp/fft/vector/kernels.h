/* The kernels of one instruction set and precision. A vector holds one number of each of several lines, one
 * in each *lane*. A *group* is those lines, and its *buffer* has their numbers in order, as vectors. */
#ifndef DECOMP_FFT_VECTOR_KERNELS_H
#define DECOMP_FFT_VECTOR_KERNELS_H

#include "decomp/fft/vector/line.h"

/** A rectangle of cells in an array, and its place in some groups' buffers. Strides are in bytes. */
struct transfer {
    char *array; /* where the first cell of line 0 is, or would be */
    int64_t line_stride;
    int64_t cell_stride;
    int64_t first_line;
    int64_t end_line;
    int64_t cells;
    int parts;
    char *buffer; /* where that cell is in the first group's */
    int64_t buffer_stride;
    double scale; /* of a store */
    bool is_far;  /* the array is not in cache */
    bool streams; /* a store may be non-temporal; it is ordered before any that follow */
};

/** Some cells of a group in all its fields, and the same values as an operation takes them. */
struct point_transfer {
    char *buffer; /* where the first cell is in the first field's */
    int64_t field_stride;
    int fields;
    int parts;
    int64_t cells;
    char *points;         /* by cell and lane */
    int64_t point_stride; /* of whole vectors */
    double scale;         /* of a gather */
};

struct vector_kernels {
    const char *name; /* of the copy engine for the same instruction set, if there is one */
    int lanes;
    /** The other lanes of the groups that it loads get zeros, or copies of a line. */
    void (*load)(const struct transfer *transfer);
    void (*store)(const struct transfer *transfer);
    /** From one buffer, which it overwrites, to another. */
    void (*transform)(const struct line_plan *line, bool backward, void *in, void *out, void *scratch);
    void (*gather_points)(const struct point_transfer *transfer);
    void (*scatter_points)(const struct point_transfer *transfer);
};

extern const struct vector_kernels vector_kernels_scalar_double;

/** Those of the platform's instruction set, or narrower ones if there are few @p lines or they are very long.
 */
const struct vector_kernels *vector_kernels_for(const struct platform *platform, const struct line_plan *line,
                                                int64_t lines);

/** The name of that instruction set. */
const char *vector_kernels_name(const struct platform *platform);

#endif
