#include "decomp/fft/scale.h"

#include "pgas/device/launch.cuh"

namespace
{

constexpr unsigned threads = 256;
constexpr unsigned depth = 8;

template <typename Real>
__global__ void scale_kernel(Real *numbers, size_t count, Real factor)
{
    const size_t first = size_t(blockIdx.x) * threads * depth + threadIdx.x;
    Real held[depth];

#pragma unroll
    for (unsigned k = 0; k < depth; k++)
        if (first + k * threads < count)
            held[k] = numbers[first + k * threads];
#pragma unroll
    for (unsigned k = 0; k < depth; k++)
        if (first + k * threads < count)
            numbers[first + k * threads] = held[k] * factor;
}

template <typename Real>
cudaError_t launch(void *numbers, size_t bytes, double factor, cudaStream_t stream)
{
    const size_t count = bytes / sizeof(Real);

    return pgas::launch(scale_kernel<Real>, unsigned(count / (threads * depth) + 1), threads, 0, stream,
                        static_cast<Real *>(numbers), count, Real(factor));
}

} // namespace

cudaError_t scale_kernels_load(void)
{
    return pgas::load(scale_kernel<float>, scale_kernel<double>);
}

cudaError_t scale_launch(void *numbers, size_t bytes, bool single, double factor, cudaStream_t stream)
{
    return (single ? launch<float> : launch<double>)(numbers, bytes, factor, stream);
}
