#include "decomp/fft/cuda/kernels.h"

#include "decomp/fft/cuda/map.cuh"
#include "pgas/device/launch.cuh"

namespace
{

constexpr unsigned threads = 256;
constexpr unsigned items_per_thread = 8;
constexpr unsigned checking_blocks = 1024;

__global__ void set_args_kernel(const __grid_constant__ set_args params)
{
    const uint32_t key = blockIdx.x * threads + threadIdx.x;

    if (key == 0)
        *params.device_args = params.args;
    if (key >= params.keys)
        return;

    const scatter_entry &entry = params.entries ? params.entries[key] : params.first;
    const int64_t offset = entry.offset + (params.entries ? 0 : key * params.key_stride);
    char *array = entry.link < 0 ? nullptr : params.arrays ? params.arrays[entry.link] : params.array;
    reinterpret_cast<destination *>(params.device_args + 1)[key] = {
        array ? array + offset * params.element : nullptr, {entry.strides[0], entry.strides[1]}};
}

template <typename Complex>
__global__ void apply_map_kernel(const __grid_constant__ apply_map params)
{
    const maps::accessor<Complex> accessor(params.map, params.args);
    const uint32_t offset = blockIdx.x * threads + threadIdx.x;
    Complex *elements = static_cast<Complex *>(params.elements);

    if (offset >= params.count)
        return;
    if (!params.stores)
        elements[offset] = accessor.load(offset);
    else if (params.map.form == FORM_SHUFFLED_IN)
        accessor.store_pair(offset, elements);
    else
        accessor.store(offset, elements[offset]);
}

template <typename Real>
__global__ void scale_kernel(Real *numbers, size_t count, Real factor)
{
    const size_t first = size_t(blockIdx.x) * threads * items_per_thread + threadIdx.x;
    Real held[items_per_thread];

#pragma unroll
    for (unsigned k = 0; k < items_per_thread; k++)
        if (first + k * threads < count)
            held[k] = numbers[first + k * threads];
#pragma unroll
    for (unsigned k = 0; k < items_per_thread; k++)
        if (first + k * threads < count)
            numbers[first + k * threads] = held[k] * factor;
}

/** From -1 to 1. */
__device__ double noise(uint64_t key)
{
    key = (key + 1) * 0x9e3779b97f4a7c15;
    key = (key ^ key >> 31) * 0xbf58476d1ce4e5b9;
    return double((key ^ key >> 29) >> 11) * 0x1p-52 - 1;
}

template <typename Real>
__global__ void noise_kernel(Real *numbers, size_t count)
{
    for (size_t i = blockIdx.x * threads + threadIdx.x; i < count; i += checking_blocks * threads)
        numbers[i] = Real(noise(i));
}

template <typename Real>
__global__ void checksum_kernel(const Real *numbers, size_t count, double *sums)
{
    double weighted = 0;
    double squares = 0;

    for (size_t i = blockIdx.x * threads + threadIdx.x; i < count; i += checking_blocks * threads) {
        weighted += numbers[i] * noise(count + i);
        squares += double(numbers[i]) * numbers[i];
    }
    atomicAdd(&sums[0], weighted);
    atomicAdd(&sums[1], squares);
}

/** Calls @p use with a number of that precision, and how many of them there are in @p bytes. */
template <typename Use>
cudaError_t with_numbers(bool single, size_t bytes, Use use)
{
    return single ? use(float(), bytes / sizeof(float)) : use(double(), bytes / sizeof(double));
}

} // namespace

cudaError_t fft_kernels_load(void)
{
    return pgas::load(set_args_kernel, scale_kernel<float>, scale_kernel<double>, apply_map_kernel<float2>,
                      apply_map_kernel<double2>);
}

cudaError_t set_args_launch(const set_args *params, cudaStream_t stream)
{
    return pgas::launch(set_args_kernel, params->keys / threads + 1, threads, 0, stream, *params);
}

cudaError_t apply_map_launch(const apply_map *params, bool single, cudaStream_t stream)
{
    return pgas::launch(single ? apply_map_kernel<float2> : apply_map_kernel<double2>,
                        params->count / threads + 1, threads, 0, stream, *params);
}

cudaError_t scale_launch(void *numbers, size_t bytes, bool single, double factor, cudaStream_t stream)
{
    return with_numbers(single, bytes, [&](auto real, size_t count) {
        using Real = decltype(real);
        return pgas::launch(scale_kernel<Real>, unsigned(count / (threads * items_per_thread) + 1), threads,
                            0, stream, static_cast<Real *>(numbers), count, Real(factor));
    });
}

cudaError_t noise_launch(void *numbers, size_t bytes, bool single, cudaStream_t stream)
{
    return with_numbers(single, bytes, [&](auto real, size_t count) {
        using Real = decltype(real);
        return pgas::launch(noise_kernel<Real>, checking_blocks, threads, 0, stream,
                            static_cast<Real *>(numbers), count);
    });
}

cudaError_t checksum_launch(const void *numbers, size_t bytes, bool single, double sums[2],
                            cudaStream_t stream)
{
    return with_numbers(single, bytes, [&](auto real, size_t count) {
        using Real = decltype(real);
        return pgas::launch(checksum_kernel<Real>, checking_blocks, threads, 0, stream,
                            static_cast<const Real *>(numbers), count, sums);
    });
}
