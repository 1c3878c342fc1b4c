/* Message buffers that NCCL has made and registered, so that it can send from them without a copy. */
#ifndef DECOMP_BACKENDS_STREAMED_NCCL_MEMORY_H
#define DECOMP_BACKENDS_STREAMED_NCCL_MEMORY_H

#include "decomp/backends/streamed/nccl_extras.h"
#include "pgas/base/agree.h"

/** In rising order of what it asks of NCCL. */
enum nccl_registration { REGISTER_NOTHING, REGISTER_BUFFERS, REGISTER_WINDOWS };

struct nccl_registry {
    ncclComm_t comm;
    enum nccl_registration kind; /* the same on all ranks */
    struct nccl_entry *entries;
};

/** Collective. Finds the best kind that all ranks have, up to @p most. A window is tried, and if that fails
 * with PENNA_SYSTEM_ERROR, NCCL may have aborted @p comm. */
penna_status nccl_registry_open(struct nccl_registry *registry, struct pgas_group *group, ncclComm_t comm,
                                enum nccl_registration most);

/** Local, before the communicator goes. The memory stays. After a failure, NCCL is not told. */
void nccl_registry_close(struct nccl_registry *registry, bool failed);

/** Collective. Leaves @p memory NULL on all ranks if NCCL declines on any. PENNA_SYSTEM_ERROR as above. */
penna_status nccl_memory_allocate(struct nccl_registry *registry, struct pgas_group *group, size_t bytes,
                                  void **memory);

/** Local. @p registry is NULL once it has been closed. */
void nccl_memory_release(struct nccl_registry *registry, void *memory);

#endif
