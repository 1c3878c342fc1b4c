#include "benchmarks/pgas_kernel.h"

#include "pgas/device/launch.cuh"
#include "pgas/device/remote.cuh"

namespace
{

__device__ void send_one(const pgas_view &view, const pingpong &pingpong, uint64_t epoch)
{
    const pgas::remote_group<pgas::one_thread> remote = {view, pingpong.rank, 0};

    if (pingpong.local_rank >= 0) {
        char *const target = pgas_resolve(&view, pingpong.local_rank, pingpong.target);

        pgas::put<pgas::one_thread>(target, pingpong.source, pingpong.bytes);
        pgas::signal(reinterpret_cast<uint64_t *>(target - (pingpong.target - pingpong.flag)), epoch);
    } else if (remote.put(pingpong.target, pingpong.source, pingpong.bytes)) {
        remote.signal(pingpong.flag, epoch);
    }
}

__global__ void pingpong_kernel(const __grid_constant__ pgas_view view,
                                const __grid_constant__ pingpong pingpong)
{
    uint64_t *flag = reinterpret_cast<uint64_t *>(pgas_resolve(&view, view.local_rank, pingpong.flag));

    for (uint64_t epoch = pingpong.first; epoch <= pingpong.last; epoch++) {
        if (!pingpong.initiates && !pgas::wait<pgas::one_thread>(view, flag, epoch, pingpong.rank))
            return;
        send_one(view, pingpong, epoch);
        if (pingpong.initiates && !pgas::wait<pgas::one_thread>(view, flag, epoch, pingpong.rank))
            return;
    }
}

} // namespace

const char *pingpong_launch(const pgas_view *view, const pingpong *pingpong, void *stream)
{
    const cudaError_t error =
        pgas::launch(pingpong_kernel, 1, 1, 0, static_cast<cudaStream_t>(stream), *view, *pingpong);

    return error == cudaSuccess ? nullptr : cudaGetErrorString(error);
}
