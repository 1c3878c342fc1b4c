#include "pgas/base/status.h"

#include <errno.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static _Thread_local char message[PGAS_MESSAGE_BYTES];

void pgas_describe(const char *format, ...)
{
    char text[PGAS_MESSAGE_BYTES];
    va_list arguments;

    va_start(arguments, format);
    vsnprintf(text, sizeof text, format, arguments);
    va_end(arguments);
    memcpy(message, text, strlen(text) + 1);
}

const char *pgas_message(void)
{
    return message;
}

void pgas_warn(const char *format, ...)
{
    char text[4 * PGAS_MESSAGE_BYTES];
    va_list arguments;

    va_start(arguments, format);
    vsnprintf(text, sizeof text, format, arguments);
    va_end(arguments);
    fprintf(stderr, "penna: warning: %s\n", text);
}

void pgas_error_keep(struct pgas_error *error, penna_status status)
{
    if (status == PENNA_OK || error->status != PENNA_OK)
        return;
    error->status = status;
    memcpy(error->message, message, sizeof message);
}

penna_status pgas_error_take(struct pgas_error *error)
{
    const penna_status status = error->status;

    if (status != PENNA_OK)
        memcpy(message, error->message, sizeof message);
    error->status = PENNA_OK;
    return status;
}

penna_status pgas_errno(const char *what)
{
    const bool exhausted = errno == ENOMEM || errno == ENOSPC;

    return PGAS_FAIL(exhausted ? PENNA_NO_MEMORY : PENNA_SYSTEM_ERROR, "%s: %s", what, strerror(errno));
}

penna_status pgas_mpi(int result, const char *what)
{
    char text[MPI_MAX_ERROR_STRING] = "";
    int length = 0;

    if (result == MPI_SUCCESS)
        return PENNA_OK;
    MPI_Error_string(result, text, &length);
    return PGAS_FAIL(PENNA_SYSTEM_ERROR, "%s: %s", what, text);
}

void *pgas_calloc(size_t count, size_t size)
{
    void *memory = calloc(count ? count : 1, size);

    if (!memory)
        pgas_describe("out of host memory for %zu items of %zu bytes", count, size);
    return memory;
}

void *pgas_make_room(void *items, size_t count, size_t *capacity, size_t size)
{
    if (count < *capacity)
        return items;

    void *larger = pgas_calloc(2 * count + 1, size);
    if (!larger)
        return NULL;
    if (items)
        memcpy(larger, items, count * size);
    free(items);
    *capacity = 2 * count + 1;
    return larger;
}
