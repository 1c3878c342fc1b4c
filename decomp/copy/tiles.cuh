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
    __stcg(reinterpret_cast<Unit *>(to), value);
}

/** A sum that the compiler cannot see through. Otherwise it keeps every multiple of the step in registers. */
template <typename Byte>
__device__ inline Byte *advance(Byte *pointer, int64_t step)
{
    asm volatile("add.s64 %0, %0, %1;" : "+l"(pointer) : "l"(step));
    return pointer;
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
        const int step = int(d == box.deep) << bits;

        thread >>= bits;
        inside &= at < tile.count[d];
        mine.from += at * box.from.stride[d];
        mine.to += at * box.to.stride[d];
        mine.from_step += step * box.from.stride[d];
        mine.to_step += step * box.to.stride[d];
        mine.count += min(step, 1) * (((tile.count[d] - at - 1) >> bits) + 1);
    }
    mine.count = inside ? mine.count : 0;
    return mine;
}

template <typename Unit>
__device__ inline void copy_column(column mine)
{
    constexpr int batch = sizeof(Unit) < 4 ? int(BATCH_UNITS) : BATCH_BYTES / int(sizeof(Unit));

#pragma unroll 1
    for (; mine.count > 0; mine.count -= batch) {
        Unit held[batch];

#pragma unroll
        for (int k = 0; k < batch; k++, mine.from = advance(mine.from, mine.from_step))
            held[k] = k < mine.count ? load<Unit>(mine.from) : Unit();
#pragma unroll
        for (int k = 0; k < batch; k++, mine.to = advance(mine.to, mine.to_step))
            if (k < mine.count)
                store(mine.to, held[k]);
    }
}

/** Turns a tile batch by batch in shared memory, so that both its loads and its stores are in long runs.
 *  The next batch is loaded while one is stored. */
template <typename Unit>
__device__ inline void permute(const tile_box &box, const tile &tile)
{
    constexpr int rows = TURN_BYTES / sizeof(Unit);
    constexpr int batch = BATCH_BYTES / sizeof(Unit);
    constexpr int load_step = CREW_THREADS / TURN_COLUMNS;
    constexpr int store_step = CREW_THREADS / rows;

    extern __shared__ uint4 shared[];
    auto *turned = reinterpret_cast<Unit(*)[TURN_COLUMNS + 1]>(shared) + threadIdx.x / CREW_THREADS * rows;
    const int2 loads = {int(crew_thread() / TURN_COLUMNS), int(crew_thread() % TURN_COLUMNS)};
    const int2 stores = {int(crew_thread() % rows), int(crew_thread() / rows)};
    const int64_t from_step = load_step * box.from.stride[0];
    const int64_t to_step = store_step * box.to.stride[1];
    const char *from = tile.from + loads.x * box.from.stride[0] + loads.y * sizeof(Unit);
    char *to = tile.to + stores.y * box.to.stride[1] + stores.x * sizeof(Unit);

#pragma unroll 1
    for (int ahead = 0;; ahead += TURN_COLUMNS, from += TURN_COLUMNS * sizeof(Unit)) {
        const char *row = from;
        int left = ahead + loads.y < tile.count[1] ? tile.count[0] - loads.x : 0;
        Unit held[batch];

#pragma unroll
        for (int k = 0; k < batch; k++, row = advance(row, from_step))
            held[k] = k * load_step < left ? load<Unit>(row) : Unit();
        if (ahead > 0) {
            left = stores.x < tile.count[0] ? tile.count[1] - (ahead - TURN_COLUMNS) - stores.y : 0;
#pragma unroll
            for (int k = 0; k < batch; k++, to = advance(to, to_step))
                if (k * store_step < left)
                    store(to, turned[stores.x][stores.y + k * store_step]);
        }
        if (ahead >= tile.count[1])
            return;
        crew_barrier();
#pragma unroll
        for (int k = 0; k < batch; k++)
            turned[loads.x + k * load_step][loads.y] = held[k];
        crew_barrier();
    }
}

/** Any tile, in pieces narrower than its unit, for arrays that are less aligned than their strides. */
template <typename Unit, typename Piece>
__device__ inline void copy_pieces(const tile_box &box, const tile &tile)
{
#pragma unroll 1
    for (int n = crew_thread(); n < tile.count[0] * tile.count[1] * tile.count[2]; n += CREW_THREADS) {
        const char *from = tile.from;
        char *to = tile.to;
        Piece held[sizeof(Unit) / sizeof(Piece)];

#pragma unroll
        for (unsigned d = 0, rest = n; d < 3; rest /= tile.count[d], d++) {
            from += rest % tile.count[d] * box.from.stride[d];
            to += rest % tile.count[d] * box.to.stride[d];
        }
#pragma unroll
        for (unsigned k = 0; k < sizeof held / sizeof *held; k++)
            held[k] = load<Piece>(from + k * sizeof(Piece));
#pragma unroll
        for (unsigned k = 0; k < sizeof held / sizeof *held; k++)
            store(to + k * sizeof(Piece), held[k]);
    }
}

template <typename Unit>
__device__ inline void copy_tile(const tile_box &box, const tile &tile)
{
    const size_t misaligned =
        (reinterpret_cast<size_t>(tile.from) | reinterpret_cast<size_t>(tile.to)) % sizeof(Unit);

    if (misaligned % 4 != 0)
        return copy_pieces<Unit, unsigned char>(box, tile);
    if constexpr (sizeof(Unit) > 4)
        if (misaligned != 0)
            return copy_pieces<Unit, uint32_t>(box, tile);
    if constexpr (sizeof(Unit) >= 4)
        if (box.permutes)
            return permute<Unit>(box, tile);
    copy_column<Unit>(column_of(box, tile));
}

/** Finds the box that holds the tile numbered @p number, 32 boxes at a time, and gives the warp a copy in
 *  shared memory. The data that streams through would soon push the table out of the first-level cache. */
__device__ inline const tile_box &fetch_box(const tile_section &section, uint32_t number)
{
    __shared__ tile_box boxes[MOST_CREWS * CREW_THREADS / 32];
    static_assert(sizeof(tile_box) <= 32 * sizeof(uint64_t), "a warp fetches a box with one load");
    tile_box &mine = boxes[threadIdx.x / 32];
    const unsigned lane = threadIdx.x % 32;
    uint32_t passed = 0;

    for (unsigned over = ~0U; over == ~0U; passed += __popc(over))
        over =
            __ballot_sync(~0U, passed + lane < section.count && section.boxes[passed + lane].end <= number);
    __syncwarp();
    if (lane < sizeof mine / sizeof(uint64_t))
        reinterpret_cast<uint64_t *>(&mine)[lane] =
            reinterpret_cast<const uint64_t *>(&section.boxes[passed])[lane];
    __syncwarp();
    return mine;
}

/** Where a box's offsets count from. Both are NULL if it is not to be copied. */
struct ends {
    const char *from;
    char *to;
};

/** The tile numbered @p number in its box. */
__device__ inline tile locate(const tile_box &box, uint32_t number, const ends &corner)
{
    tile found = {corner.from, corner.to, {}};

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

/** Copies this crew's share of a section, between the `ends_of(link, field)`.
 *
 *  Neighbouring tiles go to different blocks, which spreads a small box over the GPU. A block's second crew
 *  begins halfway and comes round, so that stores to peers and copies within this GPU go on at once. */
template <typename Unit, typename Ends>
__device__ inline void copy_section(const tile_section &section, int fields, Ends ends_of)
{
    const uint32_t crew = threadIdx.x / CREW_THREADS;
    const uint32_t crews = gridDim.x * (blockDim.x / CREW_THREADS);
    const uint32_t first = crew * gridDim.x + blockIdx.x;
    uint32_t end = section.tiles * fields;
    uint32_t skipped = crew * ((end + crews) / 2 / crews) * crews;

    for (uint32_t n = first + skipped; n < end || skipped > 0;) {
        if (n >= end) {
            n = first;
            end = min(end, skipped);
            skipped = 0;
            continue;
        }

        const int field = n / section.tiles;
        const uint32_t before = field * section.tiles;
        const tile_box &box = fetch_box(section, n - before);
        ends corner = ends_of(box.link, field);
        const bool wanted = corner.to != nullptr;

        corner.from += box.from.offset + field * box.from.field_stride;
        corner.to += box.to.offset + field * box.to.field_stride;
        for (; n < min(end, before + box.end); n += crews)
            if (wanted)
                copy_tile<Unit>(box, locate(box, n - before - box.first, corner));
    }
}

/** Calls @p use with a unit of that many @p bytes, to choose a kernel by its type. */
template <typename Use>
auto with_unit(int bytes, Use use)
{
    switch (bytes) {
    case 16:
        return use(uint4());
    case 8:
        return use(uint2());
    case 4:
        return use(uint32_t());
    case 2:
        return use(uint16_t());
    default:
        return use(uint8_t());
    }
}

} // namespace tiles

#endif
