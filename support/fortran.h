/* What the Fortran modules share. They declare these in their own interface blocks. */
#ifndef SUPPORT_FORTRAN_H
#define SUPPORT_FORTRAN_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/** The first members of Fortran's descriptor of an array, which the standard puts in this order. */
struct fortran_descriptor {
    void *address;
    size_t element_bytes;
};

int64_t support_element_bytes(const struct fortran_descriptor *array);

/** A *shape* is the bytes in an element, and then an extent for each dimension, the fastest first. The last
 * is -1 in an array of assumed size. A layout's has three. */
enum { LAYOUT_SHAPE = 4 };

/** Whether an array of that @p rank and shape has its cells where the @p layout has them. It may join the
 * layout's dimensions, divide a cell, or have further dimensions after them. Rank 1 is plain storage, and
 * always fits. */
bool support_shape_fits(int rank, const int64_t array[], const int64_t layout[LAYOUT_SHAPE]);

/** Says that the argument of that @p name does not fit: once for the process, or every time if that is an
 * error. Returns whether it is. */
bool support_shape_complain(const char *name, int rank, const int64_t array[],
                            const int64_t layout[LAYOUT_SHAPE]);

/** The CUDA stream of an OpenACC queue; 0, the default stream, if it has none or there is no OpenACC. */
intptr_t support_acc_stream(int32_t queue);

#endif
