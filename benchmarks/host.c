#include "benchmarks/machine.h"

#include <stdlib.h>
#include <string.h>

static bool host_open(int place, penna_stream *stream)
{
    (void)place;
    *stream = NULL;
    return true;
}

static void *host_allocate(size_t bytes)
{
    void *memory = NULL;

    return posix_memalign(&memory, 64, bytes + 1) == 0 ? memory : NULL;
}

static void host_copy(void *to, const void *from, size_t bytes, penna_stream stream)
{
    (void)stream;
    memcpy(to, from, bytes);
}

static void host_wait(penna_stream stream)
{
    (void)stream;
}

const struct machine machine_host = {"host", PENNA_MEMORY_HOST, 128,      host_open, host_allocate,
                                     free,   host_copy,         host_wait};
