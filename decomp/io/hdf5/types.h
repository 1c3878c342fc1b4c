/* Penna's types as HDF5's, and back. */
#ifndef DECOMP_IO_HDF5_TYPES_H
#define DECOMP_IO_HDF5_TYPES_H

#include "decomp/io/store.h"

#include <hdf5.h>

/** A new HDF5 type for cells in memory. A complex or opaque one matches @p stored, if that is valid. */
hid_t hdf5_type_of(penna_type type, hid_t stored);

/** The smallest type that holds every value of @p stored, or 0. */
penna_type hdf5_nearest_type(hid_t stored);

enum cell_kind hdf5_kind_of(hid_t stored);

void hdf5_describe_type(hid_t stored, char *text, size_t bytes);

#endif
