/* Between double and single precision, for cells that do not pass through HDF5. */
#ifndef DECOMP_IO_PRECISION_H
#define DECOMP_IO_PRECISION_H

#include "pgas/base/status.h"

/** The type of single precision for one of double, or else 0. */
static inline penna_type single_of(penna_type type)
{
    if (type == PENNA_F64)
        return PENNA_F32;
    return type == PENNA_C128 ? PENNA_C64 : 0;
}

/** The type of either part of a complex one. */
static inline penna_type real_part_of(penna_type type)
{
    return type == PENNA_C64 ? PENNA_F32 : PENNA_F64;
}

/** The failure of a conversion. */
static inline penna_status beyond_range(void)
{
    return PGAS_FAIL(PENNA_INVALID_ARGUMENT, "it has a value beyond the range of the narrower type");
}

/** Copies so many @p cells between two types that differ in precision at most. */
penna_status copy_in_precision(void *target, penna_type target_type, const void *source,
                               penna_type source_type, int64_t cells);

#endif
