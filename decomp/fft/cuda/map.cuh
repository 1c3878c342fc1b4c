/* Following a map, an element at a time: inside cuFFT as its callbacks, or in kernels around it. */
#ifndef DECOMP_FFT_CUDA_MAP_CUH
#define DECOMP_FFT_CUDA_MAP_CUH

#include "decomp/fft/cuda/map.h"

namespace maps
{

template <typename Complex>
using real_of = decltype(Complex::x);

/** Loads what no running kernel changes. The compiler may share these between a thread's elements, and drops
 *  those that nothing uses. */
template <typename T>
__device__ inline T constant(const T *source)
{
    constexpr int words = sizeof(T) / sizeof(uint32_t);
    uint32_t held[words];
    T value;

    if constexpr (words == 2) {
        asm("ld.global.nc.v2.u32 {%0, %1}, [%2];" : "=r"(held[0]), "=r"(held[1]) : "l"(source));
    } else {
        static_assert(words % 4 == 0, "whole vectors");
#pragma unroll
        for (int i = 0; i < words; i += 4)
            asm("ld.global.nc.v4.u32 {%0, %1, %2, %3}, [%4];"
                : "=r"(held[i]), "=r"(held[i + 1]), "=r"(held[i + 2]), "=r"(held[i + 3])
                : "l"(reinterpret_cast<const uint32_t *>(source) + i));
    }
    memcpy(&value, held, sizeof value);
    return value;
}

/** The address is known to be in global memory, which a pointer from a table does not show. */
template <typename T>
__device__ inline T &global(T *pointer)
{
    __builtin_assume(__isGlobal(pointer));
    return *pointer;
}

/** False if the cell is dropped. */
__device__ inline bool follow(const bend &bend, uint32_t &index)
{
    const bool kept = index - bend.index >= bend.dropped;

    index += index >= bend.index ? bend.step : 0;
    return kept;
}

/** NULL if the cell is dropped. */
template <typename T>
__device__ inline T *place_of(const map &map, const destination &to, uint32_t second, uint32_t third)
{
    if (to.start == nullptr ||
        (map.is_bent && !(follow(map.bends[0], second) && follow(map.bends[1], third))))
        return nullptr;
    return reinterpret_cast<T *>(to.start) +
           (uint64_t(second) * to.strides[0] + uint64_t(third) * to.strides[1]);
}

/** The result of a Fourier transform, at that @p offset in its dense array. */
template <typename Complex>
__device__ inline void scatter(const map &map, uint32_t offset, Complex value)
{
    const real_of<Complex> scale = real_of<Complex>(map.scale);
    const uint32_t row = quotient(offset, map.divisors[0]);
    const uint32_t slow = quotient(row, map.divisors[1]);
    const uint32_t fast = offset - row * map.divisors[0].value;
    const uint32_t middle = row - slow * map.divisors[1].value;
    const uint32_t key = map.key == 0 ? fast : (map.key == 1 ? middle : slow);
    Complex *place = place_of<Complex>(map, constant(map.destinations + key), map.key == 0 ? middle : fast,
                                       map.key == 2 ? middle : slow);

    if (place != nullptr)
        global(place) = Complex{value.x * scale, value.y * scale};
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
    const uint32_t line = map.mirror.first_line + (map.mirror.is_strided ? fast : slow);
    const uint32_t third = quotient(line, map.divisors[1]);

    return {map.mirror.is_strided ? slow : fast, (line - third * map.divisors[1].value) * (Paired ? 2 : 1),
            third, line < map.mirror.lines};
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
    const uint32_t cell = at.along <= mirror.fold ? at.along - mirror.leads[0] : mirror.image - at.along;
    const uint64_t index = uint64_t(cell) * mirror.strides[0] + uint64_t(at.second) * mirror.strides[1] +
                           uint64_t(at.third) * mirror.strides[2];
    const bool exists = at.exists && cell < mirror.length;
    Complex value = {0, 0};

    if constexpr (Paired) {
        const auto *first = reinterpret_cast<const real_of<Complex> *>(mirror.source) + index;

        if (exists)
            value.x = global(first);
        if (exists && at.second + 1 < mirror.width)
            value.y = global(first + mirror.strides[1]);
    } else if (exists) {
        value = global(reinterpret_cast<const Complex *>(mirror.source) + index);
    }
    return twiddled(value, mirror.twiddles[0], at.along);
}

template <typename Complex>
__device__ inline void store_pair(real_of<Complex> *first, real_of<Complex> *second, Complex value)
{
    if (second == first + 1 && reinterpret_cast<size_t>(first) % sizeof(Complex) == 0) {
        global(reinterpret_cast<Complex *>(first)) = value;
        return;
    }
    if (first != nullptr)
        global(first) = value.x;
    if (second != nullptr)
        global(second) = value.y;
}

template <typename Complex, bool Paired>
__device__ inline void store_mirrored(const map &map, uint32_t offset, Complex value)
{
    using Real = real_of<Complex>;
    const element at = element_at<Paired>(map, offset);
    const uint32_t key = at.along - map.mirror.leads[1];

    if (!at.exists || key >= map.mirror.length)
        return;

    const destination to = constant(map.destinations + key);
    value =
        twiddled(Complex{value.x * Real(map.scale), value.y * Real(map.scale)}, map.mirror.twiddles[1], key);
    if constexpr (Paired)
        store_pair(place_of<Real>(map, to, at.second, at.third),
                   at.second + 1 < map.mirror.width ? place_of<Real>(map, to, at.second + 1, at.third)
                                                    : nullptr,
                   value);
    else if (Complex *place = place_of<Complex>(map, to, at.second, at.third))
        global(place) = value;
}

} // namespace maps

#endif
