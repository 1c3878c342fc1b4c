/* Following a map, an element at a time: inside cuFFT as its callbacks, or in kernels around it. Conditions
 * are joined by & and not &&, for the reason in access.cuh. */
#ifndef DECOMP_FFT_CUDA_MAP_CUH
#define DECOMP_FFT_CUDA_MAP_CUH

#include "decomp/fft/cuda/access.cuh"
#include "decomp/fft/cuda/map.h"

#include <cuda/std/type_traits>

namespace maps
{

template <typename Complex>
using real_of = decltype(Complex::x);

__device__ inline uint32_t pick(bool first, uint32_t one, uint32_t other)
{
    return first ? one : other;
}

template <typename T>
struct place {
    T *cell;
    bool kept;

    __device__ void move(uint32_t index, bend bend, uint32_t stride)
    {
        kept &= index - bend.index >= bend.dropped;
        cell += uint64_t(index + pick(index >= bend.index, bend.step, 0)) * stride;
    }
};

template <typename T>
__device__ inline place<T> place_of(const map &map, const destination &to, uint32_t second, uint32_t third)
{
    place<T> found = {reinterpret_cast<T *>(to.start), to.start != nullptr};

    found.move(second, map.bends[0], to.strides[0]);
    found.move(third, map.bends[1], to.strides[1]);
    return found;
}

/** The indices of an element of a dense array, from the fastest. */
__device__ inline uint3 indices_of(const map &map, uint32_t offset)
{
    const uint32_t row = quotient(offset, map.divisors[0]);
    const uint32_t slow = quotient(row, map.divisors[1]);

    return {offset - row * map.divisors[0].value, row - slow * map.divisors[1].value, slow};
}

template <typename Complex>
__device__ inline Complex scaled(const map &map, Complex value)
{
    return {value.x * real_of<Complex>(map.scale), value.y * real_of<Complex>(map.scale)};
}

/** The input of a Fourier transform, at that @p offset in its dense array. */
template <typename Complex>
__device__ inline Complex gather(const map &map, uint32_t offset)
{
    const uint3 at = indices_of(map, offset);
    place<const Complex> found = {reinterpret_cast<const Complex *>(map.source), true};

    found.move(at.x, map.gaps[0], map.strides[0]);
    found.move(at.y, map.gaps[1], map.strides[1]);
    found.move(at.z, map.gaps[2], map.strides[2]);
    return load_if(found.kept, found.cell);
}

/** Its result, likewise. */
template <typename Complex>
__device__ inline void scatter(const map &map, uint32_t offset, Complex value)
{
    const uint3 at = indices_of(map, offset);
    const uint32_t key = pick(map.key == 0, at.x, pick(map.key == 1, at.y, at.z));
    const place<Complex> found =
        place_of<Complex>(map, constant(map.destinations + key), pick(map.key == 0, at.y, at.x),
                          pick(map.key == 2, at.y, at.z));

    store_if(found.kept, found.cell, scaled(map, value));
}

/** An element of a long line. */
struct element {
    uint32_t along;
    uint32_t second;
    uint32_t third;
    bool exists;
};

template <bool Paired>
__device__ inline element element_at(const map &map, uint32_t offset)
{
    const uint32_t slow = quotient(offset, map.divisors[0]);
    const uint32_t fast = offset - slow * map.divisors[0].value;
    const uint32_t line = map.mirror.first_line + pick(map.mirror.is_strided, fast, slow);
    const uint32_t third = quotient(line, map.divisors[1]);

    return {pick(map.mirror.is_strided, slow, fast),
            (line - third * map.divisors[1].value) * (Paired ? 2 : 1), third, line < map.mirror.lines};
}

template <typename Complex>
__device__ inline Complex twiddled(Complex value, const void *twiddles, uint32_t index)
{
    const Complex factor = constant(static_cast<const Complex *>(twiddles) + index);

    return {value.x * factor.x - value.y * factor.y, value.x * factor.y + value.y * factor.x};
}

template <typename Complex, bool Paired>
__device__ inline Complex load_mirrored(const map &map, uint32_t offset)
{
    const mirror &mirror = map.mirror;
    const element at = element_at<Paired>(map, offset);
    const uint32_t cell = pick(at.along <= mirror.fold, at.along - mirror.leads[0], mirror.image - at.along);
    const uint64_t index = uint64_t(cell) * map.strides[0] + uint64_t(at.second) * map.strides[1] +
                           uint64_t(at.third) * map.strides[2];
    const bool exists = at.exists & (cell < mirror.length);
    Complex value;

    if constexpr (Paired) {
        const auto *first = reinterpret_cast<const real_of<Complex> *>(map.source) + index;

        value = {load_if(exists, first),
                 load_if(exists & (at.second + 1 < mirror.width), first + map.strides[1])};
    } else {
        value = load_if(exists, reinterpret_cast<const Complex *>(map.source) + index);
    }
    return twiddled(value, mirror.twiddles[0], at.along);
}

template <typename Complex, bool Paired>
__device__ inline void store_mirrored(const map &map, uint32_t offset, Complex value)
{
    using Cell = cuda::std::conditional_t<Paired, real_of<Complex>, Complex>;
    const element at = element_at<Paired>(map, offset);
    const bool exists = at.exists & (at.along - map.mirror.leads[1] < map.mirror.length);
    const uint32_t key = pick(exists, at.along - map.mirror.leads[1], 0);
    const destination to = constant(map.destinations + key);
    const place<Cell> first = place_of<Cell>(map, to, at.second, at.third);

    value = twiddled(scaled(map, value), map.mirror.twiddles[1], key);
    if constexpr (Paired) {
        const place<Cell> second = place_of<Cell>(map, to, at.second + 1, at.third);
        const bool has_second = exists & second.kept & (at.second + 1 < map.mirror.width);
        const bool as_one = first.kept & has_second & (second.cell == first.cell + 1) &
                            (reinterpret_cast<size_t>(first.cell) % sizeof(Complex) == 0);

        store_if(as_one, reinterpret_cast<Complex *>(first.cell), value);
        store_if(exists & first.kept & !as_one, first.cell, value.x);
        store_if(has_second & !as_one, second.cell, value.y);
    } else {
        store_if(exists & first.kept, first.cell, value);
    }
}

} // namespace maps

#endif
