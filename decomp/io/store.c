#include "decomp/io/store.h"

extern const struct store store_hdf5;

static const struct store *const stores[] = {
#if PENNA_HAVE_HDF5
    &store_hdf5,
#endif
    NULL,
};

const struct store *store_find(void)
{
    if (!stores[0])
        pgas_describe("Penna was built without HDF5, so it has only raw files");
    return stores[0];
}
