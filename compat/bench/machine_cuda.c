#include "compat/bench/machine.h"

#include <cuda_runtime_api.h>

static cudaStream_t stream;

static void check(cudaError_t error)
{
    if (error != cudaSuccess)
        machine_abort(cudaGetErrorString(error));
}

static void *cuda_allocate(size_t bytes)
{
    void *memory = NULL;

    check(cudaMalloc(&memory, bytes));
    return memory;
}

static void cuda_release(void *memory)
{
    check(cudaFree(memory));
}

static void cuda_copy(void *to, const void *from, size_t bytes)
{
    if (bytes)
        check(cudaMemcpyAsync(to, from, bytes, cudaMemcpyDefault, stream));
}

static void cuda_wait(void)
{
    check(cudaDeviceSynchronize());
}

const struct machine *machine_open_gpu(int place)
{
    static struct machine cuda = {true, NULL, cuda_allocate, cuda_release, cuda_copy, cuda_wait};
    int devices = 0;

    if (cudaGetDeviceCount(&devices) != cudaSuccess || devices == 0)
        return NULL;
    check(cudaSetDevice(place % devices));
    check(cudaStreamCreateWithFlags(&stream, cudaStreamNonBlocking));
    cuda.stream = stream;
    return &cuda;
}
