/* Copying tiles inside a kernel. A block is one or more tile groups (tiles.h), which work independently. */
#ifndef DECOMP_COPY_TILES_CUH
#define DECOMP_COPY_TILES_CUH

#include "decomp/copy/tiles.h"

#include <cstring>
#include <type_traits>

namespace tiles
{

/** One tile: its first unit on each side, and the units that it holds along each dimension. */
struct tile {
    const char *from;
    char *to;
    int count[3];
};

__device__ inline unsigned group_thread()
{
    return threadIdx.x % GROUP_THREADS;
}

__device__ inline void group_barrier()
{
    asm volatile("bar.sync %0, %1;" ::"r"(1 + threadIdx.x / GROUP_THREADS), "n"(int(GROUP_THREADS))
                 : "memory");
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
    __stwb(reinterpret_cast<Unit *>(to), value);
}

/* A copy loads a Unit and stores a Stored. If they differ, the larger is doubles and the smaller floats. */

__device__ inline uint32_t to_float(uint32_t low, uint32_t high)
{
    return __float_as_uint(__double2float_rn(__hiloint2double(int(high), int(low))));
}

__device__ inline uint2 to_double(uint32_t bits)
{
    const double wide = __uint_as_float(bits);

    return {uint32_t(__double2loint(wide)), uint32_t(__double2hiint(wide))};
}

template <typename Stored, typename Unit>
__device__ inline Stored converted(Unit unit)
{
    if constexpr (sizeof(Stored) == sizeof(Unit))
        return unit;
    else if constexpr (sizeof(Stored) == 4)
        return to_float(unit.x, unit.y);
    else if constexpr (sizeof(Unit) == 16)
        return {to_float(unit.x, unit.y), to_float(unit.z, unit.w)};
    else if constexpr (sizeof(Unit) == 4)
        return to_double(unit);
    else
        return {to_double(unit.x).x, to_double(unit.x).y, to_double(unit.y).x, to_double(unit.y).y};
}

/** A sum that the compiler cannot see through. Otherwise it keeps every multiple of the step in registers. */
template <typename Byte>
__device__ inline Byte *advance(Byte *pointer, int64_t step)
{
    asm volatile("add.s64 %0, %0, %1;" : "+l"(pointer) : "l"(step));
    return pointer;
}

template <typename Unit>
constexpr int batch_of = sizeof(Unit) < 4 ? int(BATCH_UNITS) : BATCH_BYTES / int(sizeof(Unit));

/** A thread's units of a tile that does not permute. */
struct column {
    const char *from;
    char *to;
    int64_t from_step;
    int64_t to_step;
    int count;
};

__device__ inline column column_of(const tile_box &box, const tile &tile, unsigned thread)
{
    column mine = {tile.from, tile.to, 0, 0, 0};
    bool inside = true;

#pragma unroll
    for (int d = 0; d < 3; d++) {
        const int bits = box.bits[d];
        const int at = thread & ((1U << bits) - 1);
        const int step = int(d == box.loop_dim) << bits;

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

template <typename Unit, typename Stored>
__device__ inline void copy_column(column mine)
{
    constexpr int batch = batch_of<Unit>;

#pragma unroll 1
    for (; mine.count > 0; mine.count -= batch) {
        Unit held[batch];

#pragma unroll
        for (int k = 0; k < batch; k++, mine.from = advance(mine.from, mine.from_step))
            held[k] = k < mine.count ? load<Unit>(mine.from) : Unit();
#pragma unroll
        for (int k = 0; k < batch; k++, mine.to = advance(mine.to, mine.to_step))
            if (k < mine.count)
                store(mine.to, converted<Stored>(held[k]));
    }
}

/** The unit of a @p row, of so many, that the thread at that @p place takes. The row is rotated so that each
 *  warp's stores fill whole lines, and only its two ends write a part of a sector, which costs about as much
 *  as eight whole ones. */
template <typename Unit>
__device__ inline int rotated(int place, uint32_t row, int units)
{
    return (place - int(row % LINE_BYTES / sizeof(Unit))) & (units - 1);
}

__device__ inline uint32_t low_bits(const char *pointer)
{
    return uint32_t(reinterpret_cast<size_t>(pointer));
}

template <typename Unit, typename Stored>
__device__ inline void copy_unaligned(const tile_box &box, const tile &tile)
{
    constexpr int batch = batch_of<Unit>;
    const int span = 1 << box.bits[0];
    const int place = group_thread() & (span - 1);
    const int taken = box.loop_dim == 0 ? span : 0; // of a row, by each step
    column rows = column_of(box, tile, group_thread() - place);

#pragma unroll 1
    for (int room = tile.count[0]; rows.count > 0; rows.count -= batch, room -= batch * taken) {
        uint32_t target = low_bits(rows.to);
        Unit held[batch];

#pragma unroll
        for (int k = 0; k < batch;
             k++, rows.from = advance(rows.from, rows.from_step), target += uint32_t(rows.to_step)) {
            const int at = rotated<Stored>(place, target, span);

            held[k] =
                k < rows.count && at < room - k * taken ? load<Unit>(rows.from + at * sizeof(Unit)) : Unit();
        }
#pragma unroll
        for (int k = 0; k < batch; k++, rows.to = advance(rows.to, rows.to_step)) {
            const int at = rotated<Stored>(place, low_bits(rows.to), span);

            if (k < rows.count && at < room - k * taken)
                store(rows.to + at * sizeof(Stored), converted<Stored>(held[k]));
        }
    }
}

/** Threads take the target's units in order from the start of a line, and pass over those between the rows.
 * So each warp stores to whole lines. */
template <typename Unit>
__device__ inline void copy_joined(const tile_box &box, const tile &tile)
{
    constexpr int batch = batch_of<Unit>;
    const int pitch = int(box.to.stride[1] / sizeof(Unit));
    const int first = int(group_thread()) - int(low_bits(tile.to) % LINE_BYTES / sizeof(Unit));
    const int2 step = {GROUP_THREADS / pitch, GROUP_THREADS % pitch};
    const int64_t from_stride = box.from.stride[1];
    int row = (first + LINE_BYTES * pitch) / pitch - LINE_BYTES; // rounded down
    int place = first - row * pitch;
    uint32_t inside = 0;
    Unit held[batch];

#pragma unroll
    for (int k = 0; k < batch; k++) {
        const bool exists = unsigned(row) < unsigned(tile.count[1]) && place < tile.count[0];

        inside |= uint32_t(exists) << k;
        held[k] = exists ? load<Unit>(tile.from + row * from_stride + place * int(sizeof(Unit))) : Unit();
        place += step.y;
        row += step.x + (place >= pitch);
        place -= place >= pitch ? pitch : 0;
    }
#pragma unroll
    for (int k = 0; k < batch; k++)
        if (inside >> k & 1)
            store(tile.to + (first + k * GROUP_THREADS) * int(sizeof(Unit)), held[k]);
}

/** Transposes a tile batch by batch in shared memory, so that both its loads and its stores are in long runs.
 *  The next batch is loaded while one is stored. */
template <typename Unit, typename Stored, bool Unaligned>
__device__ inline void permute(const tile_box &box, const tile &tile)
{
    constexpr int rows = Unaligned ? int(GROUP_THREADS) : STORE_RUN_BYTES / int(sizeof(Unit));
    constexpr int batch = batch_of<Unit>;
    constexpr int columns = GROUP_THREADS * batch / rows;
    constexpr int load_step = GROUP_THREADS / columns;
    constexpr int store_step = GROUP_THREADS / rows;

    extern __shared__ uint4 shared[];
    auto *buffer = reinterpret_cast<Unit(*)[columns + 1]>(shared + threadIdx.x / GROUP_THREADS *
                                                                       (GROUP_SHARED_BYTES / sizeof(uint4)));
    const int2 loads = {int(group_thread() / columns), int(group_thread() % columns)};
    const int2 stores = {int(group_thread() % rows), int(group_thread() / rows)};
    const int64_t from_step = load_step * box.from.stride[0];
    const int64_t to_step = store_step * box.to.stride[1];
    const char *from = tile.from + loads.x * box.from.stride[0] + loads.y * sizeof(Unit);
    char *to = tile.to + stores.y * box.to.stride[1];

#pragma unroll 1
    for (int ahead = 0;; ahead += columns, from += columns * sizeof(Unit)) {
        const char *row = from;
        int left = ahead + loads.y < tile.count[1] ? tile.count[0] - loads.x : 0;
        Unit held[batch];

#pragma unroll
        for (int k = 0; k < batch; k++, row = advance(row, from_step))
            held[k] = k * load_step < left ? load<Unit>(row) : Unit();
        if (ahead > 0) {
            left = tile.count[1] - (ahead - columns) - stores.y;
#pragma unroll
            for (int k = 0; k < batch; k++, to = advance(to, to_step)) {
                const int at = Unaligned ? rotated<Stored>(stores.x, low_bits(to), rows) : stores.x;

                if (k * store_step < left && at < tile.count[0])
                    store(to + at * sizeof(Stored), converted<Stored>(buffer[at][stores.y + k * store_step]));
            }
        }
        if (ahead >= tile.count[1])
            return;
        group_barrier();
#pragma unroll
        for (int k = 0; k < batch; k++)
            buffer[loads.x + k * load_step][loads.y] = held[k];
        group_barrier();
    }
}

/** Any tile, in pieces narrower than its unit, for arrays that are less aligned than their strides. */
template <typename Unit, typename Stored, typename Piece>
__device__ inline void copy_pieces(const tile_box &box, const tile &tile)
{
#pragma unroll 1
    for (int n = group_thread(); n < tile.count[0] * tile.count[1] * tile.count[2]; n += GROUP_THREADS) {
        const char *from = tile.from;
        char *to = tile.to;
        Piece held[(sizeof(Unit) > sizeof(Stored) ? sizeof(Unit) : sizeof(Stored)) / sizeof(Piece)];

#pragma unroll
        for (unsigned d = 0, rest = n; d < 3; rest /= tile.count[d], d++) {
            from += rest % tile.count[d] * box.from.stride[d];
            to += rest % tile.count[d] * box.to.stride[d];
        }
#pragma unroll
        for (unsigned k = 0; k < sizeof(Unit) / sizeof(Piece); k++)
            held[k] = load<Piece>(from + k * sizeof(Piece));
        if constexpr (sizeof(Stored) != sizeof(Unit)) {
            Unit unit;

            memcpy(&unit, held, sizeof unit);
            const Stored stored = converted<Stored>(unit);
            memcpy(held, &stored, sizeof stored);
        }
#pragma unroll
        for (unsigned k = 0; k < sizeof(Stored) / sizeof(Piece); k++)
            store(to + k * sizeof(Piece), held[k]);
    }
}

template <typename Unit, typename Stored>
__device__ inline void copy_tile(const tile_box &box, const tile &tile)
{
    const size_t from = reinterpret_cast<size_t>(tile.from);
    const size_t to = reinterpret_cast<size_t>(tile.to);
    const size_t misaligned = sizeof(Stored) == sizeof(Unit) ? (from | to) % sizeof(Unit)
                                                             : from % sizeof(Unit) | to % sizeof(Stored);

    if (misaligned % 4 != 0)
        return copy_pieces<Unit, Stored, unsigned char>(box, tile);
    if constexpr (sizeof(Unit) > 4 || sizeof(Stored) > 4)
        if (misaligned != 0)
            return copy_pieces<Unit, Stored, uint32_t>(box, tile);
    if constexpr (sizeof(Unit) >= 4) {
        if constexpr (sizeof(Stored) <= sizeof(Unit))
            if (box.permutes)
                return box.unaligned ? permute<Unit, Stored, true>(box, tile)
                                     : permute<Unit, Stored, false>(box, tile);
        if constexpr (sizeof(Stored) == sizeof(Unit))
            if (box.joins_rows)
                return copy_joined<Unit>(box, tile);
        if (box.unaligned)
            return copy_unaligned<Unit, Stored>(box, tile);
    }
    copy_column<Unit, Stored>(column_of(box, tile, group_thread()));
}

/** Only a kernel that @p Converts has the code for that, so the others need no more registers. */
template <typename Unit, bool Converts>
__device__ inline void copy_or_convert_tile(const tile_box &box, const tile &tile)
{
    if constexpr (Converts) {
        using Floats = std::conditional_t<sizeof(Unit) == 16, uint2, uint32_t>;

        if (box.conversion == CONVERT_TO_FLOAT)
            return copy_tile<Unit, Floats>(box, tile);
        if (box.conversion == CONVERT_TO_DOUBLE)
            return copy_tile<Floats, Unit>(box, tile);
    }
    copy_tile<Unit, Unit>(box, tile);
}

/** The warp's current box, in shared memory, since the data would soon evict the table from the L1 cache. */
__device__ inline tile_box &warps_box()
{
    __shared__ tile_box boxes[MOST_GROUPS * GROUP_THREADS / 32];

    return boxes[threadIdx.x / 32];
}

__device__ inline uint32_t tiles_in_part(const tile_section &section, int fields)
{
    return blockDim.x == GROUP_THREADS ? section.tiles * fields
                                       : (section.tiles * fields + MOST_GROUPS - 1) / MOST_GROUPS;
}

/** Finds the box that holds the tile numbered @p number, 32 boxes at a time, and makes it the warp's. */
__device__ inline const tile_box &fetch_box(const tile_section &section, uint32_t number)
{
    static_assert(sizeof(tile_box) <= 32 * sizeof(uint64_t), "a warp fetches a box with one load");
    tile_box &mine = warps_box();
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

/** Fetches the box that a group's first tile is in, as copy_section() would. */
__device__ inline void fetch_first_box(const tile_section &section, int fields)
{
    const uint32_t number = threadIdx.x / GROUP_THREADS * tiles_in_part(section, fields) + blockIdx.x;

    if (section.tiles > 0)
        fetch_box(section, number % section.tiles);
}

/** Where a box's offsets count from. Both are NULL if it is not to be copied. */
struct bases {
    const char *from;
    char *to;
};

/** The tile numbered @p number in its box. */
__device__ inline tile locate(const tile_box &box, uint32_t number, const bases &base)
{
    tile found = {base.from, base.to, {}};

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

/** Gives all of a group its first thread's @p value. Calls alternate between two words, by @p pass. */
__device__ inline uint32_t broadcast(uint32_t value, unsigned pass)
{
    __shared__ uint32_t values[MOST_GROUPS][2];
    uint32_t &ours = values[threadIdx.x / GROUP_THREADS][pass % 2];

    if (group_thread() == 0)
        ours = value;
    group_barrier();
    return ours;
}

/** Copies this group's share of a section, between the `bases_of(link, field)`.
 *
 *  The tiles are split into as many parts as a block has groups, so that stores to peers and copies within
 *  this GPU overlap. A group begins with its block's tile of its own part. It then claims the others, and
 *  those of the other part, by atomics on the zeroed @p claimed, which is unused if each tile has a group. So
 *  neighbours are written at about the same time, and a sector that they share goes to memory once. */
template <typename Unit, bool Converts, typename Bases>
__device__ inline void copy_section(const tile_section &section, int fields, uint32_t claimed[MOST_GROUPS],
                                    bool has_first_box, Bases bases_of)
{
    const uint32_t parts = blockDim.x / GROUP_THREADS;
    const uint32_t all = section.tiles * fields;
    const uint32_t most = tiles_in_part(section, fields);
    uint32_t part = threadIdx.x / GROUP_THREADS;
    uint32_t box_first = 0; // the tiles of the current box, in all fields' numbering
    uint32_t box_end = 0;
    bases base = {};

    for (uint32_t n = blockIdx.x, parts_left = parts, pass = 0;; pass++) {
        const uint32_t number = part * most + n;
        const bool exists = n < most && number < all;
        uint32_t next = 0;

        if (!exists && --parts_left == 0)
            break;
        part = exists ? part : (part + 1) % parts;
        if (most > gridDim.x && group_thread() == 0)
            next = gridDim.x + atomicAdd(&claimed[part], 1);
        if (exists && number - box_first >= box_end - box_first) {
            const int field = number / section.tiles;
            const tile_box &box =
                has_first_box && pass == 0 ? warps_box() : fetch_box(section, number - field * section.tiles);

            box_first = field * section.tiles + box.first;
            box_end = field * section.tiles + box.end;
            base = bases_of(box.link, field);
            base.from += box.from.offset + field * box.from.field_stride;
            base.to += base.to != nullptr ? box.to.offset + field * box.to.field_stride : 0;
        }
        if (exists && base.to != nullptr)
            copy_or_convert_tile<Unit, Converts>(warps_box(), locate(warps_box(), number - box_first, base));
        if (most <= gridDim.x)
            return;
        n = broadcast(next, pass);
    }
    group_barrier(); // the next section begins again at pass 0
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

/** Likewise, with a second argument whose type says whether the kernel @p converts. */
template <typename Use>
auto with_unit(int bytes, bool converts, Use use)
{
    if (converts)
        return bytes == 16 ? use(uint4(), std::true_type()) : use(uint2(), std::true_type());
    return with_unit(bytes, [&](auto unit) { return use(unit, std::false_type()); });
}

} // namespace tiles

#endif
