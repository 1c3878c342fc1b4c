/* Cells that a dataset does not really have, for which HDF5 gives the fill value and no word. */
#ifndef DECOMP_IO_HDF5_STORAGE_H
#define DECOMP_IO_HDF5_STORAGE_H

#include "decomp/io/hdf5/scope.h"
#include "decomp/io/store.h"

/** Selects the @p slab in a dataset's @p space, and returns a new space for its cells in memory. */
hid_t storage_select(hid_t space, const struct hyperslab *slab);

/** All the cells of a dataset's @p space, or of the bounds of what is selected in it. */
struct hyperslab storage_bounds(hid_t space);

/** Fails, naming it, if a part of a virtual @p dataset that the @p slab needs cannot be opened. Unless @p
 * unwritten is NULL, adds the cells that have no storage. HDF5 keeps no such record within a chunk, a
 * contiguous dataset or an external file. */
penna_status storage_check(hid_t dataset, const struct hyperslab *slab, int64_t *unwritten);

#endif
