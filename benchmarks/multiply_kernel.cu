#include "benchmarks/multiply_kernel.h"

#include "pgas/device/launch.cuh"

namespace
{

constexpr unsigned threads = 256;

template <typename Complex>
__global__ void multiply_kernel(Complex *__restrict__ values, const Complex *__restrict__ factors,
                                size_t count)
{
    const size_t i = size_t{blockIdx.x} * threads + threadIdx.x;

    if (i < count) {
        const Complex a = values[i];
        const Complex b = factors[i];

        values[i] = Complex{a.x * b.x - a.y * b.y, a.x * b.y + a.y * b.x};
    }
}

template <typename Complex>
cudaError_t multiply(void *values, const void *factors, size_t count, void *stream)
{
    return pgas::launch(multiply_kernel<Complex>, static_cast<unsigned>((count + threads - 1) / threads),
                        threads, 0, static_cast<cudaStream_t>(stream), static_cast<Complex *>(values),
                        static_cast<const Complex *>(factors), count);
}

} // namespace

const char *multiply_launch(void *values, const void *factors, size_t count, bool single, void *stream)
{
    const cudaError_t error = (single ? multiply<float2> : multiply<double2>)(values, factors, count, stream);

    return error == cudaSuccess ? nullptr : cudaGetErrorString(error);
}
