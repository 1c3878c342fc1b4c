/* A small scatter as one launch, by the code that a solver's kernel would run. */
#include "decomp/backends/pgas/whole_exchange.cuh"

namespace
{

__global__ void __launch_bounds__(SCATTER_THREADS, 1)
    scatter_kernel(const __grid_constant__ whole_exchange whole)
{
    pgas::await_predecessor();
    move_cells(whole);
}

} // namespace

cudaError_t scatter_kernel_load()
{
    return pgas::load(scatter_kernel);
}

cudaError_t scatter_kernel_launch(const whole_exchange *whole, cudaStream_t stream)
{
    return pgas::launch(whole->launch.starts_early, scatter_kernel, whole->blocks, SCATTER_THREADS, 0, stream,
                        *whole);
}
