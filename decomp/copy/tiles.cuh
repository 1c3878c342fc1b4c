/* Copying tiles inside a kernel. A block is one or more crews, which work on their own. */
#ifndef DECOMP_COPY_TILES_CUH
#define DECOMP_COPY_TILES_CUH

#include "decomp/copy/tiles.h"
#define KV 0

namespace tiles
{

/** One tile: its corners, and the units that it holds along each dimension. */
struct tile {
    const char *from;
    char *to;
    int count[3];
};

__device__ inline unsigned crew_thread()
{
    return threadIdx.x % CREW_THREADS;
}

__device__ inline void crew_barrier()
{
    asm volatile("bar.sync %0, %1;" ::"r"(1 + threadIdx.x / CREW_THREADS), "n"(int(CREW_THREADS)) : "memory");
}

/* Loads go to the second-level cache: a peer may have written the source since this kernel last read it. */
template <typename Unit>
__device__ inline Unit load(const char *from)
{
#if KV == 1
    return __ldca(reinterpret_cast<const Unit *>(from));
#elif KV == 2
    return __ldcs(reinterpret_cast<const Unit *>(from));
#endif
    return __ldcg(reinterpret_cast<const Unit *>(from));
}

template <typename Unit>
__device__ inline void store(char *to, Unit value)
{
#if KV == 1
    return __stwb(reinterpret_cast<Unit *>(to), value);
#elif KV == 2
    return __stcs(reinterpret_cast<Unit *>(to), value);
#endif
    __stcg(reinterpret_cast<Unit *>(to), value);
}

/** A sum that the compiler cannot see through. Otherwise it keeps every multiple of the step in registers. */
template <typename Byte>
__device__ inline Byte *advance(Byte *pointer, int64_t step)
{
    asm volatile("add.s64 %0, %0, %1;" : "+l"(pointer) : "l"(step));
    return pointer;
}

/* The loops below are not inlined, so that each has the registers to itself. */

template <typename Unit>
constexpr int in_flight = sizeof(Unit) < 4 ? int(MOST_IN_FLIGHT) : THREAD_BYTES / int(sizeof(Unit));

template <typename Unit>
__device__ __noinline__ void copy_column(const char *from, int64_t from_step, char *to, int64_t to_step, int count)
{
    Unit held[in_flight<Unit>];

#pragma unroll 1
    for (; count > 0; count -= in_flight<Unit>) {
#pragma unroll
        for (int k = 0; k < in_flight<Unit>; k++, from = advance(from, from_step))
            held[k] = k < count ? load<Unit>(from) : Unit();
#pragma unroll
        for (int k = 0; k < in_flight<Unit>; k++, to = advance(to, to_step))
            if (k < count)
                store(to, held[k]);
    }
}

/** This thread's units of a tile that does not permute. */
struct column {
    const char *from;
    char *to;
    int64_t from_step;
    int64_t to_step;
    int count;
};

__device__ inline column column_of(const tile_box &box, const tile &tile)
{
    column mine = {tile.from, tile.to, 0, 0, 0};
    unsigned thread = crew_thread();
    bool inside = true;

#pragma unroll
    for (int d = 0; d < 3; d++) {
        const int bits = box.bits[d];
        const int at = thread & ((1U << bits) - 1);

        thread >>= bits;
        inside &= at < tile.count[d];
        mine.from += at * box.from.stride[d];
        mine.to += at * box.to.stride[d];
        if (d == box.deep) {
            mine.from_step = box.from.stride[d] << bits;
            mine.to_step = box.to.stride[d] << bits;
            mine.count = ((tile.count[d] - at - 1) >> bits) + 1;
        }
    }
    mine.count = inside ? mine.count : 0;
    return mine;
}

template <typename Unit>
__device__ inline void copy_column(const column &mine)
{
    copy_column<Unit>(mine.from, mine.from_step, mine.to, mine.to_step, mine.count);
}

/** Turns a tile square by square in shared memory, so that both its loads and its stores are in long runs.
 *  The next square is loaded while one is stored. */
template <typename Unit>
__device__ __noinline__ void permute(const char *from, int64_t from_stride, char *to, int64_t to_stride, int count0,
                                     int count1)
{
    constexpr int side0 = square_side(sizeof(Unit), 0);
    constexpr int side1 = square_side(sizeof(Unit), 1);
    constexpr int depth = side0 * side1 / CREW_THREADS;
    constexpr int load_step = CREW_THREADS / side1;
    constexpr int store_step = CREW_THREADS / side0;
    static_assert(side0 * (side1 + 1) * sizeof(Unit) <= CREW_SHARED_BYTES, "a square must fit");

    extern __shared__ uint4 shared[];
    auto *square = reinterpret_cast<Unit(*)[side1 + 1]>(
        shared + threadIdx.x / CREW_THREADS * (CREW_SHARED_BYTES / sizeof(uint4)));
    const int2 loads = {int(crew_thread() / side1), int(crew_thread() % side1)};
    const int2 stores = {int(crew_thread() % side0), int(crew_thread() / side0)};
    Unit held[depth];

    from += loads.x * from_stride + loads.y * sizeof(Unit);
    to += stores.y * to_stride + stores.x * sizeof(Unit);
#pragma unroll 1
    for (int ahead = 0; ahead < count1 + side1; ahead += side1, from += side1 * sizeof(Unit)) {
        if (ahead > 0) {
            crew_barrier();
#pragma unroll
            for (int k = 0; k < depth; k++)
                square[loads.x + k * load_step][loads.y] = held[k];
            crew_barrier();
        }

        const char *row = from;
        int rows = ahead + loads.y < count1 ? count0 - loads.x : 0;
#pragma unroll
        for (int k = 0; k < depth; k++, row = advance(row, load_step * from_stride))
            held[k] = k * load_step < rows ? load<Unit>(row) : Unit();
        if (ahead == 0)
            continue;

        rows = stores.x < count0 ? count1 - (ahead - side1) - stores.y : 0;
#pragma unroll
        for (int k = 0; k < depth; k++, to = advance(to, store_step * to_stride))
            if (k * store_step < rows)
                store(to, square[stores.x][stores.y + k * store_step]);
    }
}

/** Any tile, in pieces narrower than its unit, for arrays that are less aligned than their strides. */
template <typename Piece>
__device__ __noinline__ void copy_pieces(const tile_box &box, const tile tile)
{
    const unsigned pieces = box.unit / sizeof(Piece);

#pragma unroll 1
    for (unsigned n = crew_thread(); n < pieces * tile.count[0] * tile.count[1] * tile.count[2];
         n += CREW_THREADS) {
        const char *from = tile.from + n % pieces * sizeof(Piece);
        char *to = tile.to + n % pieces * sizeof(Piece);
        unsigned rest = n / pieces;

#pragma unroll
        for (int d = 0; d < 3; d++) {
            from += rest % tile.count[d] * box.from.stride[d];
            to += rest % tile.count[d] * box.to.stride[d];
            rest /= tile.count[d];
        }
        store(to, load<Piece>(from));
    }
}

template <typename Unit>
__device__ inline void permute(const tile_box &box, const tile &tile)
{
    permute<Unit>(tile.from, box.from.stride[0], tile.to, box.to.stride[1], tile.count[0], tile.count[1]);
}

__device__ inline void copy_tile(const tile_box &box, const tile &tile)
{
    const unsigned unit = box.unit;
    const size_t misaligned =
        (reinterpret_cast<size_t>(tile.from) | reinterpret_cast<size_t>(tile.to)) & (unit - 1);

    if (misaligned % 4 != 0) {
        copy_pieces<unsigned char>(box, tile);
    } else if (misaligned != 0) {
        copy_pieces<uint32_t>(box, tile);
    } else if (box.permutes) {
        if (unit == 16)
            permute<uint4>(box, tile);
        else if (unit == 8)
            permute<uint2>(box, tile);
        else
            permute<uint32_t>(box, tile);
    } else {
        const column mine = column_of(box, tile);

        if (unit == 16)
            copy_column<uint4>(mine);
        else if (unit == 8)
            copy_column<uint2>(mine);
        else if (unit == 4)
            copy_column<uint32_t>(mine);
        else if (unit == 2)
            copy_column<unsigned short>(mine);
        else
            copy_column<unsigned char>(mine);
    }
}

/** The box that holds the tile numbered @p number. A warp looks at 32 boxes at once. */
__device__ inline const tile_box &find_box(const tile_section &section, uint32_t number)
{
    uint32_t passed = 0;

    for (unsigned reached = ~0U; reached == ~0U && passed < section.count; passed += __popc(reached)) {
        const uint32_t mine = passed + threadIdx.x % 32;

        reached = __ballot_sync(~0U, mine < section.count && section.boxes[mine].first <= number);
    }
    return section.boxes[passed - 1];
}

/** The tile numbered @p number in the section, given where the box's offsets count from. */
__device__ inline tile locate(const tile_box &box, uint32_t number, int field, const char *from, char *to)
{
    tile found = {from + box.from.offset + field * box.from.field_stride,
                  to + box.to.offset + field * box.to.field_stride,
                  {}};

    number -= box.first;
#pragma unroll
    for (int d = 0; d < 3; d++) {
        const uint32_t rest = number / box.tiles[d];
        const int64_t start = int64_t(number - rest * box.tiles[d]) * box.span[d];

        number = rest;
        found.from += start * box.from.stride[d];
        found.to += start * box.to.stride[d];
        found.count[d] = int(min(int64_t(box.span[d]), box.extent[d] - start));
    }
    found.from += number * box.from.stride[3];
    found.to += number * box.to.stride[3];
    return found;
}

/** Shares a section out among the crews of the first @p blocks, and calls `work(box, number, field)` for
 *  each tile. Neighbouring tiles go to different blocks, which spreads a small box over the GPU. */
template <typename Work>
__device__ inline void for_each(const tile_section &section, int fields, unsigned blocks, Work work)
{
    const uint32_t crews = blocks * (blockDim.x / CREW_THREADS);
    const uint32_t all = section.tiles * fields;

    for (uint32_t n = threadIdx.x / CREW_THREADS * blocks + blockIdx.x; n < all; n += crews) {
        const int field = n / section.tiles;
        const uint32_t number = n - field * section.tiles;

        work(find_box(section, number), number, field);
    }
}

} // namespace tiles

#endif
