#include "pgas/memory/cuda_calls.h"

#include "pgas/base/arithmetic.h"

#include <pthread.h>
#include <string.h>

/* The oldest toolkit that Penna supports; every call below has had its present form since then. */
enum { DRIVER_INTERFACE = 12000 };

struct pgas_driver pgas_driver;
static const char *missing_call;

static void find(const char *name, void *member)
{
    enum cudaDriverEntryPointQueryResult found = cudaDriverEntryPointSymbolNotFound;
    void *address = NULL;

    if (cudaGetDriverEntryPointByVersion(name, &address, DRIVER_INTERFACE, cudaEnableDefault, &found) !=
            cudaSuccess ||
        found != cudaDriverEntryPointSuccess)
        missing_call = name;
    memcpy(member, &address, sizeof address);
}

static void find_all(void)
{
#define FIND(name) find(#name, &pgas_driver.name);
    PGAS_DRIVER_CALLS(FIND)
}

penna_status pgas_driver_load(void)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;

    pthread_once(&once, find_all);
    return missing_call ? PGAS_FAIL(PENNA_UNSUPPORTED, "the CUDA driver lacks %s", missing_call) : PENNA_OK;
}

penna_status pgas_cuda(cudaError_t error, const char *what)
{
    if (error == cudaSuccess)
        return PENNA_OK;
    cudaGetLastError(); /* reported here, so it must not surface again in the solver's own checks */
    return PGAS_FAIL(error == cudaErrorMemoryAllocation ? PENNA_NO_MEMORY : PENNA_SYSTEM_ERROR, "%s: %s",
                     what, cudaGetErrorString(error));
}

penna_status pgas_cu(CUresult result, const char *what)
{
    const char *text = NULL;

    if (result == CUDA_SUCCESS)
        return PENNA_OK;
    pgas_driver.cuGetErrorString(result, &text);
    return PGAS_FAIL(result == CUDA_ERROR_OUT_OF_MEMORY ? PENNA_NO_MEMORY : PENNA_SYSTEM_ERROR, "%s: %s",
                     what, text ? text : "unknown error");
}

struct pgas_allocation pgas_cuda_allocation(const void *pointer)
{
    struct pgas_allocation found = {0};
    CUpointer_attribute attributes[] = {
        CU_POINTER_ATTRIBUTE_RANGE_START_ADDR,
        CU_POINTER_ATTRIBUTE_RANGE_SIZE,
        CU_POINTER_ATTRIBUTE_BUFFER_ID,
        CU_POINTER_ATTRIBUTE_MEMORY_TYPE,
        CU_POINTER_ATTRIBUTE_DEVICE_ORDINAL,
        CU_POINTER_ATTRIBUTE_IS_MANAGED,
        CU_POINTER_ATTRIBUTE_IS_LEGACY_CUDA_IPC_CAPABLE,
    };
    void *values[] = {&found.start,   &found.bytes,   &found.id,        &found.type,
                      &found.ordinal, &found.managed, &found.exportable};

    if (pgas_driver.cuPointerGetAttributes(PGAS_COUNT(attributes), attributes, values,
                                           (CUdeviceptr)pointer) != CUDA_SUCCESS)
        return (struct pgas_allocation){0};
    return found;
}
