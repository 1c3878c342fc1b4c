#include "benchmarks/bench.h"

#include <cuda_runtime_api.h>

static void check(cudaError_t error)
{
    if (error != cudaSuccess)
        bench_abort("CUDA: %s", cudaGetErrorString(error));
}

static bool cuda_open(int place, penna_stream *stream)
{
    cudaStream_t created = NULL;
    int devices = 0;

    if (cudaGetDeviceCount(&devices) != cudaSuccess || devices == 0)
        return false;
    check(cudaSetDevice(place % devices));
    check(cudaStreamCreateWithFlags(&created, cudaStreamNonBlocking));
    *stream = created;
    return true;
}

static void *cuda_allocate(size_t bytes)
{
    void *memory = NULL;

    return cudaMalloc(&memory, bytes ? bytes : 1) == cudaSuccess ? memory : NULL;
}

static void cuda_release(void *memory)
{
    check(cudaFree(memory));
}

static void cuda_copy(void *to, const void *from, size_t bytes, penna_stream stream)
{
    check(cudaMemcpyAsync(to, from, bytes, cudaMemcpyDefault, stream));
}

static void cuda_wait(penna_stream stream)
{
    check(cudaStreamSynchronize(stream));
}

const struct machine machine_cuda = {"cuda",        PENNA_MEMORY_CUDA, 256,       cuda_open,
                                     cuda_allocate, cuda_release,      cuda_copy, cuda_wait};
