/* An exchange's copies, by blocks of any size and in few registers, since a solver's kernel has those of
 * both. */
#ifndef DECOMP_BACKENDS_PGAS_PORTABLE_COPIES_CUH
#define DECOMP_BACKENDS_PGAS_PORTABLE_COPIES_CUH

#include "decomp/backends/pgas/protocol.cuh"
#include "decomp/backends/pgas/whole_exchange.h"

namespace
{

/** Which of some threads this is. */
struct share {
    uint32_t thread;
    uint32_t threads;
};

/** Copies so many units of 2^@p bits pieces each, from and to where `locate(n)` says. */
template <typename Piece, typename Locate>
__device__ void copy_located_pieces(share mine, uint32_t units, int bits, Locate locate)
{
    constexpr int batch = sizeof(Piece) > 1 ? 4 : 1; // all loaded before any is stored
    const uint32_t count = units << bits;

#pragma unroll 1
    for (uint32_t first = mine.thread; first < count; first += batch * mine.threads) {
        tiles::bases places[batch];
        Piece held[batch];

#pragma unroll
        for (int k = 0; k < batch; k++) {
            const uint32_t n = first + k * mine.threads;
            const uint32_t within = (n & ((1U << bits) - 1)) * uint32_t(sizeof(Piece));

            places[k] = locate(min(n, count - 1) >> bits);
            places[k] = {places[k].from + within,
                         n < count && places[k].to != nullptr ? places[k].to + within : nullptr};
        }
#pragma unroll
        for (int k = 0; k < batch; k++)
            held[k] = places[k].to != nullptr ? tiles::load<Piece>(places[k].from) : Piece();
#pragma unroll
        for (int k = 0; k < batch; k++)
            if (places[k].to != nullptr)
                tiles::store(places[k].to, held[k]);
    }
}

/** @p addresses has every low bit that is set in the address of any unit. */
template <typename Locate>
__device__ void copy_located(share mine, uint32_t units, int unit, uint32_t addresses, Locate locate)
{
    const int bits = __ffs(unit) - 1;

    if ((addresses | unit) % sizeof(uint2) == 0)
        copy_located_pieces<uint2>(mine, units, bits - 3, locate);
    else if ((addresses | unit) % sizeof(uint32_t) == 0)
        copy_located_pieces<uint32_t>(mine, units, bits - 2, locate);
    else
        copy_located_pieces<unsigned char>(mine, units, bits, locate);
}

/** A block's share of each copy. */
struct portable_copies {
    const whole_exchange &whole;
    const exchange &call;

    __device__ share of_grid() const
    {
        return {blockIdx.x * blockDim.x + threadIdx.x, whole.blocks * blockDim.x};
    }

    /** Where the offsets of each field and link count from, if there are at most SMALL_ARRAYS. */
    __device__ static tiles::bases *cached_bases()
    {
        __shared__ tiles::bases bases[SMALL_ARRAYS];

        return bases;
    }

    /** Fills those with `bases_of(link, field)`. Returns whether all are multiples of that @p alignment. */
    template <typename Bases>
    __device__ bool cache_bases(uint32_t alignment, Bases bases_of) const
    {
        const int links = whole.launch.links;
        uint32_t addresses = 0;

        __syncthreads();
        for (int i = threadIdx.x; i < whole.launch.fields * links; i += blockDim.x) {
            const tiles::bases bases = bases_of(i % links, i / links);

            cached_bases()[i] = bases;
            addresses |= bases.to != nullptr ? tiles::low_bits(bases.from) | tiles::low_bits(bases.to) : 0;
        }
        return __syncthreads_and(addresses % alignment == 0) != 0;
    }

    __device__ bool can_cache_bases() const
    {
        return whole.launch.fields * whole.launch.links <= SMALL_ARRAYS;
    }

    __device__ void copy_listed(int section, role role) const
    {
        const exchange_launch &launch = whole.launch;
        const uint32_t count = launch.listed.counts[section];
        const listed_unit *units = launch.listed.units[section];
        const int unit = whole.unit;
        const bool is_aligned =
            cache_bases(min(unit, int(sizeof(uint2))), [&](int link, int field) -> tiles::bases {
                const field_strides strides = launch.listed.strides[section * launch.links + link];
                const tiles::bases bases = call.bases_of(role, link, field);

                if (bases.to == nullptr || strides.to == NO_UNITS)
                    return {};
                return {bases.from + field * strides.from, bases.to + field * strides.to};
            });

        copy_located(of_grid(), count * launch.fields, unit, !is_aligned, [&](uint32_t n) -> tiles::bases {
            const uint32_t field = launch.fields > 1 ? n / count : 0;
            const listed_unit listed = units[n - field * count];
            const tiles::bases bases = cached_bases()[field * launch.links + listed.link];

            return {bases.from + uint64_t(listed.from) * unit,
                    bases.to != nullptr ? bases.to + uint64_t(listed.to) * unit : nullptr};
        });
    }

    /** The blocks take the tiles in turn. */
    __device__ void copy_tiles(int index, role role) const
    {
        const tile_section section = whole.launch.sections[index];
        const tile_box *box = section.boxes;

        for (uint32_t n = blockIdx.x; n < section.tiles * whole.launch.fields; n += whole.blocks) {
            const int field = n / section.tiles;
            const uint32_t number = n - field * section.tiles;

            box = number < box->first ? section.boxes : box;
            while (number >= box->end)
                box++;

            const tiles::bases bases = call.bases_of(role, box->link, field);
            if (bases.to != nullptr)
                copy_tile(*box, tiles::locate(*box, number - box->first,
                                              {bases.from + box->from.offset + field * box->from.field_stride,
                                               bases.to + box->to.offset + field * box->to.field_stride}));
        }
    }

    __device__ void copy_tile(const tile_box &box, const tiles::tile &tile) const
    {
        copy_located({threadIdx.x, blockDim.x}, tile.count[0] * tile.count[1] * tile.count[2], whole.unit,
                     tiles::low_bits(tile.from) | tiles::low_bits(tile.to), [&](uint32_t n) {
                         tiles::bases place = {tile.from, tile.to};

#pragma unroll
                         for (int d = 0; d < 3; d++) {
                             const uint32_t rest = d < 2 ? n / tile.count[d] : 0;

                             place.from += (n - rest * tile.count[d]) * box.from.stride[d];
                             place.to += (n - rest * tile.count[d]) * box.to.stride[d];
                             n = rest;
                         }
                         return place;
                     });
    }

    /** Copies by a @p table, from `from(field)` to `to(range, field)`. */
    template <typename From, typename To>
    __device__ void copy_indexed(const index_table &table, From from, To to) const
    {
        const indexed_work &work = whole.work.indexed;
        const uint32_t units = uint32_t(work.cell_bytes) / work.unit;
        const uint32_t count = uint32_t(table.count) * units;

#pragma unroll 1
        for (uint32_t n = of_grid().thread; n < count * whole.launch.fields; n += of_grid().threads) {
            const uint32_t field = n / count;
            const uint32_t entry = (n - field * count) / units;
            const index_range *range = index_range_of(&table, entry);

            copy_indexed_unit(&table, range,
                              {entry, n - field * count - entry * units, units, work.unit, int(field)},
                              from(field), to(range, field));
        }
    }

    __device__ void gather() const
    {
        const indexed_work &work = whole.work.indexed;
        const auto output = [&](int link, int field) { return call.bases_of(ROLE_DIRECT, link, field); };

        if (work.is_fused && can_cache_bases())
            cache_bases(1, output);
        copy_indexed(
            work.gather, [&](int field) { return work.arrays[field]; },
            [&](const index_range *range, int field) -> void * {
                if (!work.is_fused)
                    return whole.launch.in[field];
                return can_cache_bases() ? cached_bases()[field * whole.launch.links + range->link].to
                                         : output(range->link, field).to;
            });
    }

    __device__ void unpack() const
    {
        const indexed_work &work = whole.work.indexed;

        copy_indexed(
            work.unpack, [&](int field) { return whole.launch.out[field]; },
            [&](const index_range *, int field) { return work.arrays[field] + work.ghost_offset; });
    }

    /** The copies of the phase at that @p index. */
    __device__ void operator()(int index, role role) const
    {
        if (whole.work.indexed.is_fused)
            gather();
        else if (whole.launch.listed.memory != nullptr && can_cache_bases())
            copy_listed(index, role);
        else
            copy_tiles(index, role);
    }
};

} // namespace

#endif
