#include "compat/space.h"

#include <cuda_runtime_api.h>

/** In a static build the program shares this runtime, and must not find our failure in it. */
static bool succeeded(cudaError_t error)
{
    if (error != cudaSuccess)
        cudaGetLastError();
    return error == cudaSuccess;
}

static void *cuda_allocate(size_t bytes)
{
    void *memory = NULL;

    return succeeded(cudaMalloc(&memory, bytes)) ? memory : NULL;
}

static void cuda_release(void *memory)
{
    succeeded(cudaFree(memory));
}

static bool cuda_is_capturing(penna_stream stream)
{
    enum cudaStreamCaptureStatus status = cudaStreamCaptureStatusNone;

    return succeeded(cudaStreamIsCapturing(stream, &status)) && status != cudaStreamCaptureStatusNone;
}

const struct space *compat_find_gpu(void)
{
    static const struct space cuda = {PENNA_MEMORY_CUDA, cuda_allocate, cuda_release, cuda_is_capturing};
    int devices = 0;

    return succeeded(cudaGetDeviceCount(&devices)) && devices > 0 ? &cuda : NULL;
}
