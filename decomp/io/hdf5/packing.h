/* netCDF's conventions, which other tools follow too: a value is stored * scale_factor + add_offset, and some
 * stored values mean that it is missing. */
#ifndef DECOMP_IO_HDF5_PACKING_H
#define DECOMP_IO_HDF5_PACKING_H

#include "decomp/io/hdf5/scope.h"
#include "decomp/io/store.h"

enum { MOST_MISSING_VALUES = 16 };

/** All zero if the values are as they are stored. */
struct packing {
    bool is_scaled;
    double scale;
    double offset;
    double wrap; /* that a negative value lacks, if integers are stored as signed and marked `_Unsigned` */
    double missing[MOST_MISSING_VALUES];
    int missing_count;
    char doubt[DOUBT_BYTES]; /* as in a dataset */
};

static inline bool packing_applies(const struct packing *packing)
{
    return packing->is_scaled || packing->wrap != 0 || packing->missing_count > 0;
}

/** Of a @p dataset of real numbers or integers. */
penna_status packing_read(hid_t dataset, struct packing *packing);

/** Replaces stored values with what they stand for, or NaN. */
void packing_undo(const struct packing *packing, double values[], int64_t count);

#endif
