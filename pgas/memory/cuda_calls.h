/* Calling CUDA. The driver's entry points are found at run time, so that Penna loads without a driver. */
#ifndef PGAS_MEMORY_CUDA_CALLS_H
#define PGAS_MEMORY_CUDA_CALLS_H

#include "pgas/base/library.h"

#include <cuda.h>
#include <cuda_runtime_api.h>

#define PGAS_DRIVER_CALLS(ROW)          \
    ROW(cuDeviceGetAttribute)           \
    ROW(cuGetErrorString)               \
    ROW(cuMemAddressFree)               \
    ROW(cuMemAddressReserve)            \
    ROW(cuMemCreate)                    \
    ROW(cuMemExportToShareableHandle)   \
    ROW(cuMemGetAllocationGranularity)  \
    ROW(cuMemGetHandleForAddressRange)  \
    ROW(cuMemImportFromShareableHandle) \
    ROW(cuMemMap)                       \
    ROW(cuMemRelease)                   \
    ROW(cuMemSetAccess)                 \
    ROW(cuMemUnmap)                     \
    ROW(cuPointerGetAttributes)

struct pgas_driver {
    PGAS_DRIVER_CALLS(PGAS_CALL_MEMBER)
};

/** Valid once pgas_driver_load() has succeeded. */
extern struct pgas_driver pgas_driver;
penna_status pgas_driver_load(void);

/** The outcome of the runtime call @p what. */
penna_status pgas_cuda(cudaError_t error, const char *what);

/** The outcome of the driver call @p what. */
penna_status pgas_cu(CUresult result, const char *what);

/** What the driver knows of a pointer. All of it is zero for one that it has never seen. */
struct pgas_allocation {
    char *start;
    size_t bytes;
    unsigned long long id; /* never used twice, even when the address is */
    unsigned type;         /* a CUmemorytype */
    int ordinal;
    unsigned managed;
    unsigned exportable; /* by cudaIpcGetMemHandle */
};

struct pgas_allocation pgas_cuda_allocation(const void *pointer);

#endif
