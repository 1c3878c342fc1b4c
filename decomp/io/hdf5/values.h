/* Reading all of an attribute, or of a small dataset, as numbers of any type or as text. */
#ifndef DECOMP_IO_HDF5_VALUES_H
#define DECOMP_IO_HDF5_VALUES_H

#include "decomp/io/hdf5/scope.h"
#include "decomp/io/store.h"

/** As a store's `read_attribute`, for an @p object that is open. It holds four identifiers in the scope. */
void values_read(struct scope *scope, hid_t object, struct attribute *attribute);

#endif
