/* What every launcher needs. */
#ifndef PGAS_DEVICE_LAUNCH_CUH
#define PGAS_DEVICE_LAUNCH_CUH

#include "pgas/device/predecessor.cuh"

#include <cstdint>
#include <cuda_runtime.h>
#include <initializer_list>

namespace pgas
{

/** Whether await_predecessor() does anything, in the code that this GPU runs for the kernel. */
template <typename Kernel>
bool can_start_early(Kernel kernel)
{
    cudaFuncAttributes attributes;

    return cudaFuncGetAttributes(&attributes, kernel) == cudaSuccess && attributes.ptxVersion >= 90;
}

/** A kernel that begins with await_predecessor() may start @p early, by programmatic dependent launch. */
template <typename... Parameters, typename... Arguments>
cudaError_t launch(bool early, void (*kernel)(Parameters...), dim3 blocks, unsigned threads,
                   size_t shared_bytes, cudaStream_t stream, const Arguments &...arguments)
{
    cudaLaunchConfig_t config = {};
    cudaLaunchAttribute overlap = {};

    overlap.id = cudaLaunchAttributeProgrammaticStreamSerialization;
    overlap.val.programmaticStreamSerializationAllowed = 1;
    config.attrs = &overlap;
    config.numAttrs = early ? 1 : 0;
    config.gridDim = blocks;
    config.blockDim = dim3(threads);
    config.dynamicSmemBytes = shared_bytes;
    config.stream = stream;
    return cudaLaunchKernelEx(&config, kernel, arguments...);
}

/** Unlike <<<...>>>, returns the error of this launch alone. */
template <typename... Parameters, typename... Arguments>
cudaError_t launch(void (*kernel)(Parameters...), const Arguments &...arguments)
{
    return pgas::launch(false, kernel, arguments...);
}

/** Launches a thread for each of so many @p items, of each field. `blockIdx.y` is the field. */
template <typename Run>
cudaError_t launch_for_each(void (*kernel)(Run), int64_t items, int fields, cudaStream_t stream,
                            const Run &run)
{
    constexpr unsigned threads = 256;

    return pgas::launch(kernel, dim3(unsigned((items + threads - 1) / threads), unsigned(fields)), threads, 0,
                        stream, run);
}

/** In such a kernel. The last block's may be beyond the items. */
__device__ inline int64_t item_of_thread()
{
    return int64_t(blockIdx.x) * blockDim.x + threadIdx.x;
}

__device__ inline bool is_set(const uint64_t *flag)
{
    return flag != nullptr && *flag != 0;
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
