/* The kernel of a small exchange, which looks each unit (one load and store) up in a list. It follows the
 * same protocol as kernel.cu, so each rank chooses for itself. */
#include "decomp/backends/pgas/protocol.cuh"

namespace
{

/** In shared memory: the base pointers that the offsets of each section's units count from. */
struct arrays {
    tiles::bases bases[LISTED_SECTIONS][SMALL_ARRAYS]; // [field][link]
    unsigned to_copy;                                  // a bit for each section that has any bases,
    unsigned misaligned; // and for each in which some are less aligned than the unit
};

/** Once the peers are ready, and `to_copy` and `misaligned` are zero. */
template <typename Unit, typename Bases>
__device__ void find_arrays(const exchange_launch &launch, int sections, arrays &found, Bases bases_of)
{
    const int count = launch.fields * launch.links;
    const int section = threadIdx.x / SMALL_ARRAYS;
    const int place = threadIdx.x % SMALL_ARRAYS;

    static_assert(LISTED_SECTIONS * SMALL_ARRAYS <= SMALL_THREADS, "a thread for each");
    if (section < sections && place < count) {
        const int field = place / launch.links;
        const int link = place - field * launch.links;
        const field_strides strides = launch.listed.strides[section * launch.links + link];
        tiles::bases bases = bases_of(phase_at(section, 1).role, link, field);

        if (bases.to != nullptr && strides.to != NO_UNITS) {
            bases = {bases.from + field * strides.from, bases.to + field * strides.to};
            atomicOr(&found.to_copy, 1U << section);
            if ((tiles::low_bits(bases.from) | tiles::low_bits(bases.to)) % sizeof(Unit) != 0)
                atomicOr(&found.misaligned, 1U << section);
        }
        found.bases[section][place] = bases;
    }
    __syncthreads();
}

/** The grid's copy of one section. Each unit is one or more accesses of a @p Piece. */
template <typename Unit, typename Piece>
__device__ void copy_units(const exchange_launch &launch, int section, const tiles::bases bases[])
{
    constexpr int pieces = sizeof(Unit) / sizeof(Piece);
    constexpr int batch = pieces == 1 ? 4 : 1; // of units, all loaded before any is stored
    const uint32_t count = launch.listed.counts[section];
    const uint32_t all = count * launch.fields;
    const uint32_t threads = gridDim.x * SMALL_THREADS;

#pragma unroll 1
    for (uint32_t first = blockIdx.x * SMALL_THREADS + threadIdx.x; first < all; first += batch * threads) {
        listed_unit units[batch] = {};
        uint32_t fields[batch];
        char *to[batch];
        Piece held[batch][pieces];

#pragma unroll
        for (int k = 0; k < batch; k++) {
            const uint32_t n = first + k * threads;

            fields[k] = n < count || n >= all ? 0 : n / count;
            if (n < all)
                units[k] = launch.listed.units[section][n - fields[k] * count];
        }
#pragma unroll
        for (int k = 0; k < batch; k++) {
            const tiles::bases mine =
                first + k * threads < all ? bases[fields[k] * launch.links + units[k].link] : tiles::bases{};

            to[k] = mine.to != nullptr ? mine.to + units[k].to * sizeof(Unit) : nullptr;
            for (int i = 0; i < pieces && to[k] != nullptr; i++)
                held[k][i] = tiles::load<Piece>(mine.from + units[k].from * sizeof(Unit) + i * sizeof(Piece));
        }
#pragma unroll
        for (int k = 0; k < batch; k++)
            for (int i = 0; i < pieces && to[k] != nullptr; i++)
                tiles::store(to[k] + i * sizeof(Piece), held[k][i]);
    }
}

template <typename Unit>
__device__ void copy_section(const exchange_launch &launch, int section, const arrays &found)
{
    if (found.misaligned >> section & 1)
        copy_units<Unit, unsigned char>(launch, section, found.bases[section]);
    else if (found.to_copy >> section & 1)
        copy_units<Unit, Unit>(launch, section, found.bases[section]);
}

/** A rank with no peers has nobody to wait for or to tell. */
template <typename Unit>
__device__ void copy_locally(const exchange_launch &launch, arrays &found)
{
    __syncthreads();
    find_arrays<Unit>(launch, 1, found, [&](role, int, int field) -> tiles::bases {
        return {static_cast<const char *>(launch.in[field]), static_cast<char *>(launch.out[field])};
    });
    pgas::await_predecessor();
    copy_section<Unit>(launch, 0, found);
    if (threadIdx.x == 0 && blockIdx.x == 0)
        launch.state->call_failed = 0;
}

template <typename Unit>
__global__ void __launch_bounds__(SMALL_THREADS, 1)
    small_kernel(const __grid_constant__ exchange_launch launch)
{
    __shared__ arrays found;
    __shared__ block_state shared;

    if (threadIdx.x == 0)
        found.to_copy = found.misaligned = 0;
    if (launch.links == 1 && launch.arrival == ARRIVE_DIRECT && launch.earlier_failed == nullptr)
        return copy_locally<Unit>(launch, found);
    pgas::await_predecessor();

    const exchange call(launch, shared);
    if (!call.begin())
        return;
    if (blockIdx.x == 0)
        call.post_ready();

    const unsigned outcome = call.await_ready();
    const int rounds = (outcome & STAGED) || launch.arrival != ARRIVE_DIRECT ? launch.rounds : 0;
    const auto copy = [&](int section, role) { copy_section<Unit>(launch, section, found); };

    if (outcome & FAILED)
        return;
    if (!(outcome & REFUSED))
        find_arrays<Unit>(launch, phase_count(rounds), found,
                          [&](role role, int link, int field) { return call.bases_of(role, link, field); });
    if (!(outcome & REFUSED ? call.abort_call() : call.run_phases(rounds, true, copy)))
        return;
    call.end(outcome & REFUSED);
    if (threadIdx.x == 0)
        launch.state->epoch = call.epoch;
}

auto small_kernel_for(const tile_list *list)
{
    return tiles::with_unit(list->unit, [](auto unit) { return small_kernel<decltype(unit)>; });
}

} // namespace

cudaError_t small_kernel_load(const tile_list *list)
{
    return pgas::load(small_kernel_for(list));
}

cudaError_t small_kernel_launch(const tile_list *list, const exchange_launch *launch, int blocks,
                                cudaStream_t stream)
{
    return pgas::launch(launch->starts_early, small_kernel_for(list), blocks, SMALL_THREADS, 0, stream,
                        *launch);
}
