#include "compat/space.h"

#include <stdlib.h>

enum { ALIGNMENT = 256 }; /* as cudaMalloc's */

static void *host_allocate(size_t bytes)
{
    if (bytes > PTRDIFF_MAX - ALIGNMENT)
        return NULL;
    return aligned_alloc(ALIGNMENT, (bytes + ALIGNMENT - 1) / ALIGNMENT * ALIGNMENT);
}

static bool host_is_capturing(penna_stream stream)
{
    (void)stream;
    return false;
}

static struct allocation host_identify(const void *array)
{
    (void)array;
    return (struct allocation){0};
}

const struct space compat_host = {PENNA_MEMORY_HOST, false,        host_allocate, free,
                                  host_is_capturing, host_identify};
