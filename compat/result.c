#include "compat/result.h"

#include <stdarg.h>
#include <stdio.h>
#include <string.h>

static _Thread_local char message[MESSAGE_BYTES];

void compat_describe(const char *format, ...)
{
    char text[MESSAGE_BYTES] = "";
    va_list arguments;

    va_start(arguments, format);
    vsnprintf(text, sizeof text, format, arguments);
    va_end(arguments);
    memcpy(message, text, sizeof message);
}

const char *compat_message(void)
{
    return message;
}

cudecompResult_t compat_penna(penna_status status)
{
    switch (status) {
    case PENNA_OK:
        return CUDECOMP_RESULT_SUCCESS;
    case PENNA_INVALID_ARGUMENT:
    case PENNA_MISMATCH:
        return COMPAT_MISUSE("%s", penna_error_message());
    case PENNA_UNSUPPORTED:
        return COMPAT_FAIL(NOT_SUPPORTED, "%s", penna_error_message());
    case PENNA_NO_MEMORY: /* which a cuDecomp program knows as a failure of cudaMalloc() */
        return COMPAT_FAIL(CUDA_ERROR, "%s", penna_error_message());
    default:
        return COMPAT_FAIL(INTERNAL_ERROR, "%s", penna_error_message());
    }
}

cudecompResult_t compat_mpi(int error)
{
    char text[MPI_MAX_ERROR_STRING] = "";
    int length = 0;

    if (error == MPI_SUCCESS)
        return CUDECOMP_RESULT_SUCCESS;
    MPI_Error_string(error, text, &length);
    return COMPAT_FAIL(MPI_ERROR, "MPI failed: %s", text);
}

cudecompResult_t compat_conclude(const char *call, cudecompResult_t result)
{
    if (result != CUDECOMP_RESULT_SUCCESS)
        fprintf(stderr, "penna: %s: %s\n", call, message);
    return result;
}
