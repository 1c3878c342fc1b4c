/* Calling NCCL, which is loaded only when it is wanted. */
#ifndef DECOMP_BACKENDS_STREAMED_NCCL_CALLS_H
#define DECOMP_BACKENDS_STREAMED_NCCL_CALLS_H

#include "decomp/backends/streamed/nccl_extras.h"
#include "pgas/base/library.h"

#define NCCL_CALLS(ROW)        \
    ROW(ncclCommAbort)         \
    ROW(ncclCommDestroy)       \
    ROW(ncclCommGetAsyncError) \
    ROW(ncclCommInitRank)      \
    ROW(ncclGetErrorString)    \
    ROW(ncclGetLastError)      \
    ROW(ncclGetUniqueId)       \
    ROW(ncclGroupEnd)          \
    ROW(ncclGroupStart)        \
    ROW(ncclRecv)              \
    ROW(ncclSend)

struct nccl_calls {
    NCCL_CALLS(PGAS_CALL_MEMBER)
};

penna_status nccl_load(void);

/** Valid once nccl_load() has succeeded. */
extern struct nccl_calls nccl;

/** The outcome of the call @p what. */
penna_status nccl_check(ncclResult_t result, const char *what);

#endif
