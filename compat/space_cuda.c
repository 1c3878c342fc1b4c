#include "compat/space.h"

#include <cuda.h>
#include <cuda_runtime_api.h>
#include <string.h>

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

/* The runtime has no call for this, and the library must load where there is no driver. */
static __typeof__(cuPointerGetAttributes) *get_attributes;

static struct allocation cuda_identify(const void *array)
{
    CUpointer_attribute attributes[] = {CU_POINTER_ATTRIBUTE_RANGE_START_ADDR,
                                        CU_POINTER_ATTRIBUTE_RANGE_SIZE, CU_POINTER_ATTRIBUTE_BUFFER_ID,
                                        CU_POINTER_ATTRIBUTE_IS_LEGACY_CUDA_IPC_CAPABLE};
    struct allocation found = {0};
    unsigned exportable = 0;
    void *values[] = {&found.start, &found.bytes, &found.id, &exportable};

    if (!get_attributes || get_attributes(4, attributes, values, (CUdeviceptr)array) != CUDA_SUCCESS)
        exportable = 0;
    return exportable ? found : (struct allocation){0};
}

const struct space *compat_find_gpu(void)
{
    static const struct space cuda = {PENNA_MEMORY_CUDA, true,         cuda_allocate, cuda_release,
                                      cuda_is_capturing, cuda_identify};
    void *address = NULL;
    int devices = 0;

    if (!succeeded(cudaGetDeviceCount(&devices)) || devices == 0)
        return NULL;
    if (succeeded(cudaGetDriverEntryPointByVersion("cuPointerGetAttributes", &address, 12000,
                                                   cudaEnableDefault, NULL)))
        memcpy(&get_attributes, &address, sizeof address);
    return &cuda;
}
