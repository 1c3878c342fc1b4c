/* A file that is open in HDF5, and the store's calls on it. */
#ifndef DECOMP_IO_HDF5_HANDLES_H
#define DECOMP_IO_HDF5_HANDLES_H

#include "decomp/io/hdf5/packing.h"
#include "decomp/io/store.h"

struct handles {
    hid_t file;
    hid_t dataset;
    bool writes;
    bool is_foreign;        /* another tool wrote it */
    struct packing packing; /* of the dataset */

    /* After the solver's H5close(), HDF5 gives the same identifiers to other objects. So the file has a
     * property list, with a property that no other has. */
    hid_t witness;
    char property[40];
};

/** Begins a scope. If the handles are no longer this file's, it fails that, and returns false. */
static inline bool handles_begin(const struct handles *handles, struct scope *scope)
{
    scope_begin(scope);
    if (H5Iis_valid(handles->witness) <= 0 || H5Pexist(handles->witness, handles->property) <= 0)
        scope_fail(scope,
                   PGAS_FAIL(PENNA_SYSTEM_ERROR, "the program has called H5close() since it was opened"));
    return scope_is_ok(scope);
}

penna_status hdf5_create_dataset(void *file, const char *name, struct dataset *dataset, int compression);
penna_status hdf5_open_dataset(void *file, const char *name, bool unpacks, struct dataset *dataset);
penna_status hdf5_close_dataset(void *file);
penna_status hdf5_transfer(void *file, bool writes, const struct hyperslab *slab, penna_type type,
                           void *cells);
penna_status hdf5_check_storage(void *file, const struct hyperslab *slab, int64_t *unwritten);
penna_status hdf5_write_attribute(void *file, const char *name, const struct attribute *attribute);
penna_status hdf5_read_attribute(void *file, const char *name, struct attribute *attribute);

#endif
