/* The calls that older versions of NCCL lack. They are declared here so that any version's header will do. */
#ifndef DECOMP_BACKENDS_STREAMED_NCCL_EXTRAS_H
#define DECOMP_BACKENDS_STREAMED_NCCL_EXTRAS_H

#include <nccl.h>

/** Each is NULL if the library that was loaded does not have it. */
struct nccl_extras {
    /* Since 2.28. */
    ncclResult_t (*all_to_all)(const void *from, void *to, size_t count, ncclDataType_t type, ncclComm_t comm,
                               cudaStream_t stream);
};

/** Valid once nccl_probe() has succeeded. */
extern struct nccl_extras nccl_extras;

#endif
