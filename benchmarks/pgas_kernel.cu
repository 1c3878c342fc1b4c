#include "benchmarks/pgas_kernel.h"

#include "pgas/device/crews.cuh"
#include "pgas/device/launch.cuh"

namespace
{

__global__ void rally_kernel(const __grid_constant__ pgas_view view, const __grid_constant__ rally rally)
{
    uint64_t *flag = reinterpret_cast<uint64_t *>(pgas_resolve(&view, view.slot, rally.flag));

    for (uint64_t epoch = rally.first; epoch <= rally.last; epoch++) {
        if (!rally.serves && !pgas::by_thread::wait(view, flag, epoch, rally.rank))
            return;
        pgas::by_thread::put(view, rally.slot, rally.target, rally.source, pgas_box_of_bytes(rally.bytes));
        pgas::by_thread::signal(view, rally.slot, rally.flag, epoch);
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
