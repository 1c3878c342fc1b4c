#include "decomp/backends/streamed/nccl_calls.h"

struct nccl_calls nccl;
static const char *const names[] = {NCCL_CALLS(PGAS_CALL_NAME) NULL};
static struct pgas_library library = {"libnccl.so.2", names, &nccl, false};

struct nccl_extras nccl_extras;
static const char *const extra_names[] = {
    PGAS_OPTIONAL_CALL(ncclAlltoAll),
    PGAS_OPTIONAL_CALL(ncclMemAlloc),
    PGAS_OPTIONAL_CALL(ncclMemFree),
    PGAS_OPTIONAL_CALL(ncclCommRegister),
    PGAS_OPTIONAL_CALL(ncclCommDeregister),
    PGAS_OPTIONAL_CALL(ncclCommWindowRegister),
    PGAS_OPTIONAL_CALL(ncclCommWindowDeregister),
    NULL,
};
static struct pgas_library extras = {"libnccl.so.2", extra_names, &nccl_extras, false};

penna_status nccl_check(ncclResult_t result, const char *what)
{
    if (result == ncclSuccess)
        return PENNA_OK;
    return PGAS_FAIL(PENNA_SYSTEM_ERROR, "%s: %s: %s", what, nccl.ncclGetErrorString(result),
                     nccl.ncclGetLastError(NULL));
}

penna_status nccl_load(void)
{
    const penna_status status = pgas_library_load(&library);

    return status == PENNA_OK ? pgas_library_load(&extras) : status;
}
