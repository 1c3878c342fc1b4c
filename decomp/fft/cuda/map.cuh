/* Applies an index map to one element: in a cuFFT callback, where the map is a compile-time constant and most
 * of this folds away, or in a kernel before or after a plain cuFFT call. */
#ifndef DECOMP_FFT_CUDA_MAP_CUH
#define DECOMP_FFT_CUDA_MAP_CUH

#include "decomp/fft/cuda/map.h"

namespace maps
{

/** Knowing that a pointer is global, the compiler can reorder its accesses with cuFFT's to shared memory. */
template <typename T>
__device__ inline T *global(T *pointer)
{
    __builtin_assume(__isGlobal(pointer));
    return pointer;
}

/** An offset, summed over three coordinates. It is not `kept` if one of them is in a gap. */
struct cell_offset {
    uint64_t index;
    bool kept;

    __device__ void add(uint32_t coordinate, map_gap gap, uint32_t stride)
    {
        kept &= coordinate - gap.index >= gap.dropped;
        index += uint64_t(coordinate + (coordinate >= gap.index ? gap.shift : 0)) * stride;
    }
};

/** An element's index along its line, and the line's other two coordinates. */
struct element {
    uint32_t along;
    uint32_t second;
    uint32_t third;
    bool exists;
};

template <typename Complex>
class accessor
{
public:
    __device__ accessor(const index_map &map, const callback_args *args)
        : map_(map), lines_(map.lines), args_(args)
    {
    }

    /** The transform's input at that @p offset in cuFFT's array. */
    __device__ Complex load(uint32_t offset) const
    {
        if (map_.form == FORM_ARRAY)
            return gather(indices_of(offset));

        const element at = element_at(offset);
        if (map_.form == FORM_SHUFFLED_IN)
            return signed_for(at.along, cell(at, shuffled(at.along)));
        if (map_.form == FORM_MIRRORED) {
            const uint32_t along =
                at.along <= lines_.fold ? at.along - lines_.leads[0] : lines_.image - at.along;

            return times(along < lines_.length ? cell(at, along) : Complex{}, twiddle(0, at.along));
        }

        const Complex low = cell(at, reversed(at.along));
        const Complex high = at.along > 0 ? cell(at, reversed(lines_.length - at.along)) : Complex{};
        return times({low.x - high.y, low.y + high.x}, twiddle(0, at.along));
    }

    /** Stores the transform's output at that @p offset, for every form but FORM_SHUFFLED_IN. */
    __device__ void store(uint32_t offset, Complex value) const
    {
        if (map_.form == FORM_ARRAY)
            return scatter(indices_of(offset), value);

        const element at = element_at(offset);
        const uint32_t key = at.along - lines_.leads[1];
        if (map_.form == FORM_SHUFFLED_OUT)
            put(at, shuffled(at.along), signed_for(at.along, value));
        else if (key < lines_.length)
            put(at, key, times(value, twiddle(1, key)));
    }

    /** For FORM_SHUFFLED_IN: combines elements k and n - k of a line into two results. @p number counts the
     * elements with k up to n / 2, in memory order. */
    __device__ void store_pair(uint32_t number, const Complex *elements) const
    {
        const uint32_t half = lines_.length / 2 + 1;
        const uint32_t offset = lines_.is_strided ? number : number / half * lines_.length + number % half;
        const element at = element_at(offset);
        const uint32_t opposite = at.along > 0 ? lines_.length - at.along : 0;
        const Complex factor = twiddle(0, at.along);
        const Complex a = times(elements[offset], factor);
        const Complex b =
            times(elements[offset + (opposite - at.along) * (lines_.is_strided ? map_.extents[0] : 1)],
                  {factor.x, -factor.y});

        put(at, reversed(at.along), {a.x + b.x, a.y + b.y});
        if (opposite != at.along)
            put(at, reversed(opposite), {b.y - a.y, a.x - b.x});
    }

private:
    using Real = decltype(Complex::x);

    __device__ static Complex times(Complex a, Complex b)
    {
        return {a.x * b.x - a.y * b.y, a.x * b.y + a.y * b.x};
    }

    __device__ Complex scaled(Complex value) const
    {
        return {value.x * Real(map_.scale), value.y * Real(map_.scale)};
    }

    template <typename Cell>
    __device__ const Cell *source() const
    {
        return global(reinterpret_cast<const Cell *>(
            __ldg(reinterpret_cast<const unsigned long long *>(&args_->source))));
    }

    __device__ destination destination_of(uint32_t key) const
    {
        const uint4 words = __ldg(reinterpret_cast<const uint4 *>(args_ + 1) + key);

        return {reinterpret_cast<char *>(uint64_t(words.y) << 32 | words.x), {words.z, words.w}};
    }

    __device__ Complex twiddle(int table, uint32_t index) const
    {
        const destination *end = reinterpret_cast<const destination *>(args_ + 1) + lines_.length;

        return __ldg(reinterpret_cast<const Complex *>(end) + lines_.twiddles[table] + index);
    }

    __device__ cell_offset offset_in(const destination &to, uint32_t second, uint32_t third) const
    {
        cell_offset found = {0, !map_.drops_keys || to.start != nullptr};

        found.add(second, map_.store_gaps[0], to.strides[0]);
        found.add(third, map_.store_gaps[1], to.strides[1]);
        return found;
    }

    /** The coordinates of an element of a dense array, fastest first. */
    __device__ uint3 indices_of(uint32_t offset) const
    {
        __builtin_assume(offset < MAP_LIMIT);
        const uint32_t row = offset / map_.extents[0];

        return {offset % map_.extents[0], row % map_.extents[1], row / map_.extents[1]};
    }

    __device__ Complex gather(uint3 at) const
    {
        cell_offset found = {0, true};

        found.add(at.x, map_.load_gaps[0], map_.strides[0]);
        found.add(at.y, map_.load_gaps[1], map_.strides[1]);
        found.add(at.z, map_.load_gaps[2], map_.strides[2]);
        const Complex *address = source<Complex>() + found.index;
        return found.kept ? *address : Complex{};
    }

    __device__ void scatter(uint3 at, Complex value) const
    {
        const destination to = destination_of(map_.key == 0 ? at.x : map_.key == 1 ? at.y : at.z);
        const cell_offset found = offset_in(to, map_.key == 0 ? at.y : at.x, map_.key == 2 ? at.y : at.z);

        if (found.kept)
            global(reinterpret_cast<Complex *>(to.start))[found.index] = scaled(value);
    }

    __device__ element element_at(uint32_t offset) const
    {
        __builtin_assume(offset < MAP_LIMIT);
        const uint32_t slow = offset / map_.extents[0];
        const uint32_t fast = offset % map_.extents[0];
        const uint32_t line = __ldg(&args_->first_line) + (lines_.is_strided ? fast : slow);

        return {lines_.is_strided ? slow : fast, line % map_.extents[1] * (lines_.is_paired ? 2 : 1),
                line / map_.extents[1], !lines_.has_tail || line < lines_.count};
    }

    __device__ bool has_partner(element at) const
    {
        return lines_.width % 2 == 0 || at.second + 1 < lines_.width;
    }

    /** The cell that an element stands for, in the shuffled forms. */
    __device__ uint32_t shuffled(uint32_t along) const
    {
        return 2 * along < lines_.length ? 2 * along : 2 * (lines_.length - along) - 1;
    }

    /** A DST is the DCT with the odd cells negated on the shuffled side ... */
    __device__ Complex signed_for(uint32_t along, Complex value) const
    {
        return lines_.is_sine && 2 * along >= lines_.length ? Complex{-value.x, -value.y} : value;
    }

    /** ... and the other side reversed. */
    __device__ uint32_t reversed(uint32_t along) const
    {
        return lines_.is_sine ? lines_.length - 1 - along : along;
    }

    /** Lines are read from dense arrays, which are aligned to a complex number. */
    __device__ Complex cell(element at, uint32_t along) const
    {
        const uint64_t index = uint64_t(along) * map_.strides[0] + uint64_t(at.second) * map_.strides[1] +
                               uint64_t(at.third) * map_.strides[2];
        const Real *real = source<Real>() + index * (lines_.is_paired ? 1 : 2);

        if (!at.exists)
            return {};
        if (!lines_.is_paired || (lines_.is_strided && lines_.width % 2 == 0))
            return *reinterpret_cast<const Complex *>(real);
        return {real[0], has_partner(at) ? real[map_.strides[1]] : 0};
    }

    __device__ void put(element at, uint32_t key, Complex value) const
    {
        const destination to = destination_of(key);
        const cell_offset first = offset_in(to, at.second, at.third);

        value = scaled(value);
        if (!lines_.is_paired) {
            if (at.exists && first.kept)
                global(reinterpret_cast<Complex *>(to.start))[first.index] = value;
            return;
        }

        const cell_offset second = offset_in(to, at.second + 1, at.third);
        const bool has_first = at.exists && first.kept;
        const bool has_second = at.exists && second.kept && has_partner(at);
        Real *reals = reinterpret_cast<Real *>(to.start);
        if (lines_.is_strided && has_first && has_second && second.index == first.index + 1 &&
            reinterpret_cast<uint64_t>(reals + first.index) % sizeof(Complex) == 0) {
            *reinterpret_cast<Complex *>(global(reals) + first.index) = value;
            return;
        }
        if (has_first)
            global(reals)[first.index] = value.x;
        if (has_second)
            global(reals)[second.index] = value.y;
    }

    const index_map &map_;
    const lines &lines_;
    const callback_args *args_;
};

} // namespace maps

#endif
