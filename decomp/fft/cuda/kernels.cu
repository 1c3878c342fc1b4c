#include "decomp/fft/cuda/kernels.h"

#include "decomp/fft/cuda/map.cuh"
#include "pgas/device/launch.cuh"

namespace
{

constexpr unsigned threads = 256;
constexpr unsigned depth = 8;
constexpr unsigned checking_blocks = 1024;

__global__ void aim_kernel(const __grid_constant__ aim aim)
{
    const uint32_t key = blockIdx.x * threads + threadIdx.x;

    if (key == 0)
        *aim.place = aim.bearings;
    if (key >= aim.keys)
        return;

    const landing &landing = aim.landings ? aim.landings[key] : aim.first;
    const int64_t offset = landing.offset + (aim.landings ? 0 : key * aim.key_stride);
    char *array = landing.link < 0 ? nullptr : aim.arrays ? aim.arrays[landing.link] : aim.array;
    reinterpret_cast<destination *>(aim.place + 1)[key] = {array ? array + offset * aim.element : nullptr,
                                                           {landing.strides[0], landing.strides[1]}};
}

template <typename Complex>
__global__ void follow_kernel(const __grid_constant__ following following)
{
    const maps::follower<Complex> follower(following.map, following.bearings);
    const uint32_t offset = blockIdx.x * threads + threadIdx.x;
    Complex *elements = static_cast<Complex *>(following.elements);

    if (offset >= following.count)
        return;
    if (!following.stores)
        elements[offset] = follower.load(offset);
    else if (following.map.form == FORM_SHUFFLED_IN)
        follower.store_opposites(offset, elements);
    else
        follower.store(offset, elements[offset]);
}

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
__global__ void digest_kernel(const Real *numbers, size_t count, double *sums)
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
    return pgas::load(aim_kernel, scale_kernel<float>, scale_kernel<double>, follow_kernel<float2>,
                      follow_kernel<double2>);
}

cudaError_t aim_launch(const aim *aim, cudaStream_t stream)
{
    return pgas::launch(aim_kernel, aim->keys / threads + 1, threads, 0, stream, *aim);
}

cudaError_t follow_launch(const following *following, bool single, cudaStream_t stream)
{
    return pgas::launch(single ? follow_kernel<float2> : follow_kernel<double2>,
                        following->count / threads + 1, threads, 0, stream, *following);
}

cudaError_t scale_launch(void *numbers, size_t bytes, bool single, double factor, cudaStream_t stream)
{
    return with_numbers(single, bytes, [&](auto real, size_t count) {
        using Real = decltype(real);
        return pgas::launch(scale_kernel<Real>, unsigned(count / (threads * depth) + 1), threads, 0, stream,
                            static_cast<Real *>(numbers), count, Real(factor));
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

cudaError_t digest_launch(const void *numbers, size_t bytes, bool single, double sums[2], cudaStream_t stream)
{
    return with_numbers(single, bytes, [&](auto real, size_t count) {
        using Real = decltype(real);
        return pgas::launch(digest_kernel<Real>, checking_blocks, threads, 0, stream,
                            static_cast<const Real *>(numbers), count, sums);
    });
}
