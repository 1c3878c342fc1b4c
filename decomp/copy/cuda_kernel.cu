#include "decomp/copy/cuda.h"

#include "decomp/copy/tiles.cuh"
#include "pgas/device/launch.cuh"

namespace
{

__global__ void __launch_bounds__(CREW_THREADS, 4) copy_kernel(const __grid_constant__ copy_launch launch)
{
    tiles::for_each(launch.section, launch.fields, gridDim.x, [&](const tile_box &box, uint32_t number, int field) {
        tiles::copy_tile(box, tiles::locate(box, number, field, static_cast<const char *>(launch.from[field]),
                                            static_cast<char *>(launch.to[field])));
    });
}

} // namespace

cudaError_t copy_kernel_load(void)
{
    return pgas::load(copy_kernel);
}

cudaError_t copy_kernel_launch(const copy_launch *launch, bool permutes, cudaStream_t stream)
{
    return pgas::launch(copy_kernel, launch->section.tiles * launch->fields, CREW_THREADS,
                        permutes ? CREW_SHARED_BYTES : 0, stream, *launch);
}
