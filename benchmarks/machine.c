#include "benchmarks/machine.h"

#include "pgas/memory/space.h"

#include <stdio.h>
#include <stdlib.h>

static const struct pgas_space *space = &pgas_space_host;
static struct machine machine;

void machine_abort(const char *why)
{
    fprintf(stderr, "%s\n", why);
    MPI_Abort(MPI_COMM_WORLD, 3);
    exit(3);
}

static void check(penna_status status)
{
    if (status != PENNA_OK)
        machine_abort(pgas_message());
}

#if PENNA_HAVE_CUDA
#include "pgas/memory/cuda_calls.h"

/** Collective. */
static void open_gpu(void)
{
    const int devices = pgas_space_cuda.count_devices();
    MPI_Comm node = MPI_COMM_NULL;
    cudaStream_t stream = NULL;
    int place = 0;

    MPI_Comm_split_type(MPI_COMM_WORLD, MPI_COMM_TYPE_SHARED, 0, MPI_INFO_NULL, &node);
    MPI_Comm_rank(node, &place);
    MPI_Comm_free(&node);
    machine.is_gpu = devices > 0;
    MPI_Allreduce(MPI_IN_PLACE, &machine.is_gpu, 1, MPI_C_BOOL, MPI_LAND, MPI_COMM_WORLD);
    if (devices == 0 || !machine.is_gpu)
        return;
    check(pgas_cuda(cudaSetDevice(place % devices), "cudaSetDevice"));
    check(pgas_cuda(cudaStreamCreateWithFlags(&stream, cudaStreamNonBlocking), "cudaStreamCreate"));
    machine.stream = stream;
    space = &pgas_space_cuda;
}
#else
static void open_gpu(void) {}
#endif

const struct machine *machine_open(bool allows_gpu)
{
    if (allows_gpu)
        open_gpu();
    machine.name = space->name;
    return &machine;
}

void *machine_try_allocate(size_t bytes)
{
    void *memory = NULL;

    return space->allocate(PGAS_IN_SPACE, bytes, &memory) == PENNA_OK ? memory : NULL;
}

void *machine_allocate(size_t bytes)
{
    void *memory = NULL;

    if (bytes > 0)
        check(space->allocate(PGAS_IN_SPACE, bytes, &memory));
    return memory;
}

void machine_release(void *memory)
{
    space->release(PGAS_IN_SPACE, memory);
}

void machine_copy(void *to, const void *from, size_t bytes)
{
    if (bytes > 0)
        check(space->copy(to, from, bytes, machine.stream));
}

void machine_wait(void)
{
    check(space->wait_for_stream(machine.stream));
}

void machine_wait_for_all(void)
{
    check(space->wait_for_device());
}
