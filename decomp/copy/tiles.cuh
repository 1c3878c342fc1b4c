/* Copying tiles inside a kernel. A block is one or more crews, which work on their own. */
#ifndef DECOMP_COPY_TILES_CUH
#define DECOMP_COPY_TILES_CUH

#include "decomp/copy/tiles.h"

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
    return __ldcg(reinterpret_cast<const Unit *>(from));
}

template <typename Unit>
__device__ inline void store(char *to, Unit value)
{
    *reinterpret_cast<Unit *>(to) = value;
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
    constexpr int depth = THREAD_BYTES / sizeof(Unit) < DEEPEST ? THREAD_BYTES / sizeof(Unit) : DEEPEST;
    Unit held[depth];

#pragma unroll
    for (int k = 0; k < depth; k++)
        if (k < mine.count)
            held[k] = load<Unit>(mine.from + k * mine.from_step);
#pragma unroll
    for (int k = 0; k < depth; k++)
        if (k < mine.count)
            store(mine.to + k * mine.to_step, held[k]);
}

/** Turns a tile in shared memory, so that both its loads and its stores are in long runs. */
template <typename Unit, int Span0, int Span1>
__device__ inline void permute(const tile_box &box, const tile &tile)
{
    constexpr int depth = Span0 * Span1 / CREW_THREADS;
    static_assert(Span0 * (Span1 + 1) * sizeof(Unit) <= CREW_SHARED_BYTES, "the tile must fit");
    extern __shared__ uint4 shared[];
    auto *turned = reinterpret_cast<Unit(*)[Span1 + 1]>(
        shared + threadIdx.x / CREW_THREADS * (CREW_SHARED_BYTES / sizeof(uint4)));
    Unit held[depth];

    constexpr int step0 = CREW_THREADS / Span1;
    int i = crew_thread() / Span1;
    int j = crew_thread() % Span1;
    const int64_t from_stride = box.from.stride[0];
    const char *from = tile.from + i * from_stride + j * sizeof(Unit);
    int rows = j < tile.count[1] ? tile.count[0] - i : 0;
#pragma unroll
    for (int k = 0; k < depth; k++)
        held[k] = k * step0 < rows ? load<Unit>(from + k * step0 * from_stride) : Unit();
    crew_barrier();
#pragma unroll
    for (int k = 0; k < depth; k++)
        turned[i + k * step0][j] = held[k];
    crew_barrier();

    constexpr int step1 = CREW_THREADS / Span0;
    i = crew_thread() % Span0;
    j = crew_thread() / Span0;
    const int64_t to_stride = box.to.stride[1];
    char *to = tile.to + j * to_stride + i * sizeof(Unit);
    rows = i < tile.count[0] ? tile.count[1] - j : 0;
#pragma unroll
    for (int k = 0; k < depth; k++)
        if (k * step1 < rows)
            store(to + k * step1 * to_stride, turned[i][j + k * step1]);
}

/** Any tile, in pieces narrower than its unit, for arrays that are less aligned than their strides. */
template <typename Piece>
__device__ inline void copy_pieces(const tile_box &box, const tile &tile)
{
    const unsigned pieces = box.unit / sizeof(Piece);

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
            permute<uint4, 32, 32>(box, tile);
        else if (unit == 8)
            permute<uint2, 64, 32>(box, tile);
        else
            permute<uint32_t, 64, 64>(box, tile);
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
