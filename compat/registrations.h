/* The allocations that a handle has let its peers store into: buffers from cudecompMalloc(), once a call
 * writes to them, and on request the program's own.
 *
 * Registering and unregistering are collective, and freeing is not. So a registration stays until every rank
 * has freed its part. Meanwhile Penna tells a reused address from the old one by the allocation's number. */
#ifndef COMPAT_REGISTRATIONS_H
#define COMPAT_REGISTRATIONS_H

#include "compat/result.h"

struct registration {
    bool used;                       /* the same on all ranks, */
    bool open;                       /* and so is whether penna_register() succeeded */
    struct pgas_mappable allocation; /* all zero on a rank that had nothing new */
};

struct registrations {
    int count;
    bool buffer_freed; /* on this rank, since the last update */
    struct registration list[VOTE_BITS];
};

/** Local. Whether this rank wants an update, as it does if @p array, which may be NULL, is new to it. */
bool compat_registrations_due(const struct cudecompHandle *handle, const void *array);

/** Collective. Undoes the registrations that all ranks have freed, and registers each rank's @p array if it
 * is new. It does nothing while any rank is capturing its @p stream. */
penna_status compat_registrations_update(cudecompHandle_t handle, const void *array, penna_stream stream);

/** Collective. The first half of that, for a call that has no stream. */
penna_status compat_registrations_prune(cudecompHandle_t handle);

/** Local. Whether peers may have mapped the allocation with that @p id. */
bool compat_is_registered(const struct registrations *registrations, uint64_t id);

#endif
