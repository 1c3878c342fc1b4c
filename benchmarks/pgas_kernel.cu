#include "benchmarks/pgas_kernel.h"

#include "pgas/device/far.cuh"
#include "pgas/device/launch.cuh"

namespace
{

__device__ void hit(const pgas_view &view, const rally &rally, uint64_t epoch)
{
    const pgas::far_crew<pgas::one_thread> far = {{}, view, rally.rank, 0};

    if (rally.slot >= 0)
        pgas::by_thread::put_signal(view, rally.slot, rally.target, rally.source, rally.bytes, rally.flag,
                                    epoch);
    else if (far.put(rally.target, rally.source, pgas_box_of_bytes(rally.bytes)))
        far.signal(rally.flag, epoch);
}

__global__ void rally_kernel(const __grid_constant__ pgas_view view, const __grid_constant__ rally rally)
{
    uint64_t *flag = reinterpret_cast<uint64_t *>(pgas_resolve(&view, view.slot, rally.flag));

    for (uint64_t epoch = rally.first; epoch <= rally.last; epoch++) {
        if (!rally.serves && !pgas::by_thread::wait(view, flag, epoch, rally.rank))
            return;
        hit(view, rally, epoch);
        if (rally.serves && !pgas::by_thread::wait(view, flag, epoch, rally.rank))
            return;
    }
}

} // namespace

const char *rally_launch(const pgas_view *view, const rally *rally, void *stream)
{
    const cudaError_t error =
        pgas::launch(rally_kernel, 1, 1, 0, static_cast<cudaStream_t>(stream), *view, *rally);

    return error == cudaSuccess ? nullptr : cudaGetErrorString(error);
}
