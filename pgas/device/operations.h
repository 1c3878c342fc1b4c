/* Boxes and atomics, described in the same way for the host, for kernels and for the network. */
#ifndef PGAS_DEVICE_OPERATIONS_H
#define PGAS_DEVICE_OPERATIONS_H

#include "pgas/device/view.h"

#include <stddef.h>

/** `counts[1]` planes of `counts[0]` rows of `run` bytes. Strides are in bytes: of rows, then of planes. */
struct pgas_box {
    size_t run;
    size_t counts[2];
    size_t target_strides[2];
    size_t source_strides[2];
};

PGAS_ANYWHERE struct pgas_box pgas_box_of_bytes(size_t bytes)
{
    const struct pgas_box box = {bytes, {1, 1}, {0, 0}, {0, 0}};

    return box;
}

PGAS_ANYWHERE size_t pgas_box_rows(const struct pgas_box *box)
{
    return box->counts[0] * box->counts[1];
}

/** Where a @p row begins, on the side that has those @p strides. */
PGAS_ANYWHERE size_t pgas_row_offset(const struct pgas_box *box, const size_t strides[2], size_t row)
{
    return row % box->counts[0] * strides[0] + row / box->counts[0] * strides[1];
}

/** Sums wrap around. PGAS_ADD does not fetch the old value. */
enum pgas_atomic_kind { PGAS_ADD, PGAS_FETCH_ADD, PGAS_SWAP, PGAS_COMPARE_SWAP };

struct pgas_atomic {
    enum pgas_atomic_kind kind;
    uint64_t value;
    uint64_t expected; /* by PGAS_COMPARE_SWAP, which leaves any other word as it is */
};

#endif
