#include "pgas/device/launch.h"

#include "pgas/device/launch.cuh"
#include "pgas/device/reduce.cuh"
#include "pgas/device/remote.cuh"
#include "pgas/device/rma.cuh"

#include <algorithm>

namespace
{

__global__ void signal_kernel(const __grid_constant__ pgas_view view, int local_rank, pgas_address flag,
                              uint64_t value)
{
    if (!pgas::failed(view))
        pgas::signal(reinterpret_cast<uint64_t *>(pgas_resolve(&view, local_rank, flag)), value);
}

__global__ void wait_kernel(const __grid_constant__ pgas_view view, pgas_address flag, uint64_t value,
                            int rank)
{
    pgas::wait(view, reinterpret_cast<uint64_t *>(pgas_resolve(&view, view.local_rank, flag)), value, rank);
}

__global__ void copy_kernel(const __grid_constant__ pgas_view view, void *target, const void *source,
                            size_t bytes)
{
    if (!pgas::failed(view))
        pgas::copy_bytes(target, source, bytes, size_t(blockIdx.x) * blockDim.x + threadIdx.x,
                         size_t(gridDim.x) * blockDim.x);
}

__global__ void fetch_add_kernel(const __grid_constant__ pgas_view view, uint64_t *word, uint64_t value,
                                 uint64_t *old)
{
    if (!pgas::failed(view))
        *old = pgas::word(*word).fetch_add(value, cuda::memory_order_acq_rel);
}

__global__ void remote_kernel(const __grid_constant__ pgas_view view,
                              const __grid_constant__ pgas_remote_call call)
{
    const pgas::remote_group<pgas::whole_block> group = {view, call.wr.rank, call.wr.lane};

    if (__syncthreads_or(threadIdx.x == 0 && pgas::failed(view)))
        return;
    if (call.wr.kind == PGAS_WR_PUT)
        group.put(call.wr.remote, call.source, call.wr.bytes);
    else if (call.wr.kind == PGAS_WR_GET)
        group.get(call.target, call.wr.remote, call.wr.bytes);
    else if (threadIdx.x == 0)
        pgas::submit(view, call.wr, static_cast<uint64_t *>(call.target));
}

__global__ void reduce_kernel(const __grid_constant__ pgas_view view,
                              const __grid_constant__ pgas_reduction reduction)
{
    pgas::reduce_block(view, reduction);
}

} // namespace

cudaError_t pgas_kernels_load(void)
{
    return pgas::load(signal_kernel, wait_kernel, copy_kernel, fetch_add_kernel, remote_kernel,
                      reduce_kernel);
}

cudaError_t pgas_launch_signal(const pgas_view *view, int local_rank, pgas_address flag, uint64_t value,
                               cudaStream_t stream)
{
    return pgas::launch(signal_kernel, 1, 1, 0, stream, *view, local_rank, flag, value);
}

cudaError_t pgas_launch_wait(const pgas_view *view, pgas_address flag, uint64_t value, int rank,
                             cudaStream_t stream)
{
    return pgas::launch(wait_kernel, 1, 1, 0, stream, *view, flag, value, rank);
}

cudaError_t pgas_launch_copy(const pgas_view *view, void *target, const void *source, size_t bytes,
                             cudaStream_t stream)
{
    constexpr unsigned threads = 256;
    const size_t blocks = std::min<size_t>(bytes / (threads * sizeof(uint4)) + 1, 4096);

    return pgas::launch(copy_kernel, unsigned(blocks), threads, 0, stream, *view, target, source, bytes);
}

cudaError_t pgas_launch_fetch_add(const pgas_view *view, uint64_t *word, uint64_t value, uint64_t *old,
                                  cudaStream_t stream)
{
    return pgas::launch(fetch_add_kernel, 1, 1, 0, stream, *view, word, value, old);
}

cudaError_t pgas_launch_remote(const pgas_view *view, const pgas_remote_call *call, cudaStream_t stream)
{
    return pgas::launch(remote_kernel, 1, call->wr.bytes > 1024 ? 512 : 32, 0, stream, *view, *call);
}

cudaError_t pgas_launch_reduce(const pgas_view *view, const pgas_reduction *reduction, cudaStream_t stream)
{
    return pgas::launch(reduce_kernel, 1, reduction->count > 256 ? 512 : 64, 0, stream, *view, *reduction);
}
