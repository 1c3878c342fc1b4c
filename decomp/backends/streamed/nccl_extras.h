/* The calls that older versions of NCCL lack. They are declared here so that any version's header will do. */
#ifndef DECOMP_BACKENDS_STREAMED_NCCL_EXTRAS_H
#define DECOMP_BACKENDS_STREAMED_NCCL_EXTRAS_H

#include <nccl.h>

/** Each is NULL if the library that was loaded does not have it. */
struct nccl_extras {
    /* Since 2.28. */
    ncclResult_t (*all_to_all)(const void *from, void *to, size_t count, ncclDataType_t type, ncclComm_t comm,
                               cudaStream_t stream);
    /* Since 2.19. */
    ncclResult_t (*allocate)(void **memory, size_t bytes);
    ncclResult_t (*release)(void *memory);
    ncclResult_t (*register_buffer)(ncclComm_t comm, void *memory, size_t bytes, void **handle);
    ncclResult_t (*deregister_buffer)(ncclComm_t comm, void *handle);
    /* Since 2.27. */
    ncclResult_t (*register_window)(ncclComm_t comm, void *memory, size_t bytes, void **handle, int flags);
    ncclResult_t (*deregister_window)(ncclComm_t comm, void *handle);
};

/** Valid once nccl_load() has succeeded. */
extern struct nccl_extras nccl_extras;

#endif
