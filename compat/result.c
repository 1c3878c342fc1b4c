#include "compat/result.h"

#include <stdio.h>

cudecompResult_t compat_end_call(const char *call, penna_status status)
{
    if (status == PENNA_OK)
        return CUDECOMP_RESULT_SUCCESS;
    fprintf(stderr, "penna: %s: %s\n", call, pgas_message());
    switch (status) {
    case PENNA_INVALID_ARGUMENT:
    case PENNA_MISMATCH:
        return CUDECOMP_RESULT_INVALID_USAGE;
    case PENNA_UNSUPPORTED:
        return CUDECOMP_RESULT_NOT_SUPPORTED;
    case PENNA_NO_MEMORY: /* which a cuDecomp program knows as a failure of cudaMalloc() */
        return CUDECOMP_RESULT_CUDA_ERROR;
    case PENNA_SYSTEM_ERROR:
        return CUDECOMP_RESULT_MPI_ERROR;
    default:
        return CUDECOMP_RESULT_INTERNAL_ERROR;
    }
}
