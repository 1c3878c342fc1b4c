/* What every launcher needs. */
#ifndef PGAS_DEVICE_LAUNCH_CUH
#define PGAS_DEVICE_LAUNCH_CUH

#include <cuda_runtime.h>
#include <initializer_list>

namespace pgas
{

/** Unlike the chevrons, returns the error of this launch alone. */
template <typename... Parameters, typename... Arguments>
cudaError_t launch(void (*kernel)(Parameters...), dim3 blocks, unsigned threads, size_t shared_bytes,
                   cudaStream_t stream, const Arguments &...arguments)
{
    cudaLaunchConfig_t config = {};

    config.gridDim = blocks;
    config.blockDim = dim3(threads);
    config.dynamicSmemBytes = shared_bytes;
    config.stream = stream;
    return cudaLaunchKernelEx(&config, kernel, arguments...);
}

/** Loads kernels ahead of their first launch. */
template <typename... Kernels>
cudaError_t load(Kernels... kernels)
{
    cudaFuncAttributes attributes;

    for (const cudaError_t error : {cudaFuncGetAttributes(&attributes, kernels)...})
        if (error != cudaSuccess)
            return error;
    return cudaSuccess;
}

} // namespace pgas

#endif
