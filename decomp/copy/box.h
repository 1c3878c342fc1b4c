/* A box to copy, in bytes, reduced to its simplest form. */
#ifndef DECOMP_COPY_BOX_H
#define DECOMP_COPY_BOX_H

#include "decomp/copy/conversion.h"
#include "decomp/geometry/traffic.h"

struct copy_side {
    int64_t offset;
    int64_t field_stride; /* between fields that share one buffer; 0 for arrays of their own */
    int64_t stride[3];
};

/** Axes that are contiguous in both arrays are merged. The rest are in the order of the target's strides. */
struct copy_box {
    int64_t run; /* bytes that are contiguous on both sides; if it converts, those of the doubles */
    int64_t extent[3];
    struct copy_side from;
    struct copy_side to;
    bool permutes; /* runs are adjacent along axis 0 in the target, and along axis 1 in the source */
    int link;      /* for the backend */
    enum conversion conversion;
};

struct copy_box copy_box_of(const struct move *move, size_t element);

/** The same for cells of doubles, @p element bytes each, which one side holds as floats. */
struct copy_box copy_box_converting(const struct move *move, size_t element, enum conversion conversion);

/** What so many @p bytes of a run take in the source, and in the target. */
static inline int64_t copy_source_bytes(const struct copy_box *box, int64_t bytes)
{
    return box->conversion == CONVERT_TO_DOUBLE ? bytes / 2 : bytes;
}

static inline int64_t copy_target_bytes(const struct copy_box *box, int64_t bytes)
{
    return box->conversion == CONVERT_TO_FLOAT ? bytes / 2 : bytes;
}

static inline int64_t copy_box_bytes(const struct copy_box *box)
{
    return box->run * cells_in(box->extent);
}

#endif
