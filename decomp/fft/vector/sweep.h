/* A *sweep* loads the lines along one axis, transforms them and stores them; or it transforms them, applies
 * the operation, and transforms them back. Its array has three axes: along a *line*, across *columns* of
 * lines, and across *rows* of columns. A *tile* is some groups of neighbouring columns, in one row. */
#ifndef DECOMP_FFT_VECTOR_SWEEP_H
#define DECOMP_FFT_VECTOR_SWEEP_H

#include "decomp/fft/lines/arguments.h"
#include "decomp/fft/passes.h"
#include "decomp/fft/vector/kernels.h"

/** Set the members up to `is_far`, and sweep_size() sets the rest. */
struct sweep {
    const struct line_plan *line;
    struct pass_role role;
    int axes[3]; /* by ALONG_* */
    int64_t columns;
    bool joins_rows; /* they follow one another in memory, and count as one */
    bool is_far;     /* its lines are strided in an array that is not in cache, so tiles must be wide */

    const struct vector_kernels *kernels;
    int64_t groups; /* of a tile */
    int64_t tiles;  /* of a row */
    int64_t buffer_stride;
    int64_t scratch_offset;
    int64_t bytes; /* of a thread's buffers */
};

void sweep_size(const struct platform *platform, struct sweep *sweep);

/** Where a sweep loads from, or stores to. */
struct sweep_end {
    const struct dest_box *boxes; /* which hold each cell once */
    size_t box_count;
    char *const *arrays; /* by field and link */
    int links;
    bool is_far; /* not in cache */
    bool streams;
};

/** The arguments for one set of fields. */
struct sweep_call {
    const struct sweep *sweep;
    struct sweep_end ends[2];
    double scales[2]; /* before the operation, and of the result */
    const struct pointwise *pointwise;
    const struct point_arguments *points;
    int64_t first_partial; /* each tile leaves its own maxima and sums, so threads change no bit */
};

/** Thread-safe, if each thread has its own @p buffers. */
void sweep_tile(const struct sweep_call *call, int64_t row, int64_t tile, char *buffers);

#endif
