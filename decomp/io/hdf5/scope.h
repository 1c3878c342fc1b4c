/* One call's use of HDF5: its first failure, and the identifiers to close at its end. */
#ifndef DECOMP_IO_HDF5_SCOPE_H
#define DECOMP_IO_HDF5_SCOPE_H

#include "pgas/base/status.h"

#include <hdf5.h>

/** HDF5's error printing is off within it, and is restored afterwards. */
struct scope {
    struct pgas_error error;
    hid_t held[12];
    int count;
    H5E_auto2_t printer;
    void *printers_data;
};

void scope_begin(struct scope *scope);
penna_status scope_end(struct scope *scope);

static inline bool scope_is_ok(const struct scope *scope)
{
    return scope->error.status == PENNA_OK;
}

/** Keeps a failure of Penna's own. */
static inline void scope_fail(struct scope *scope, penna_status status)
{
    pgas_error_keep(&scope->error, status);
}

/** Notes the failure of an HDF5 call, and passes its result on. */
hid_t scope_check(struct scope *scope, hid_t result);

/** The same, for a new identifier, which scope_end() will close. */
hid_t scope_hold(struct scope *scope, hid_t id);

#endif
