#include "compat/bench/machine.h"

#include <mpi.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

void machine_abort(const char *why)
{
    fprintf(stderr, "%s\n", why);
    MPI_Abort(MPI_COMM_WORLD, 3);
    exit(3);
}

static void *host_allocate(size_t bytes)
{
    void *memory = bytes ? malloc(bytes) : NULL; /* as cudaMalloc() does */

    if (bytes && !memory)
        machine_abort("out of host memory");
    return memory;
}

static void host_copy(void *to, const void *from, size_t bytes)
{
    if (bytes)
        memcpy(to, from, bytes);
}

static void host_wait(void) {}

const struct machine *machine_open(void)
{
    static const struct machine host = {false, NULL, host_allocate, free, host_copy, host_wait};
    MPI_Comm node = MPI_COMM_NULL;
    int place = 0;

    MPI_Comm_split_type(MPI_COMM_WORLD, MPI_COMM_TYPE_SHARED, 0, MPI_INFO_NULL, &node);
    MPI_Comm_rank(node, &place);
    MPI_Comm_free(&node);

    const struct machine *gpu = machine_open_gpu(place);
    return gpu ? gpu : &host;
}
