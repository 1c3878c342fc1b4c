/* The line kernel: one pass over an array, which loads lines, transforms them and stores them to their
 * owners. With an operation, it transforms INPUTS lines, applies that, and transforms OUTPUTS lines back.
 * NVRTC compiles it when an FFT is planned, with the parameters that pass.c writes. */
#include "parameters.h"

#include "decomp/fft/lines/access.cuh"
#include "pgas/device/predecessor.cuh"

#if HAS_OPERATION
#include "decomp/fft/pointwise/point.cuh"
#else
struct point_arguments {
};
struct reductions {
};
#endif

#if WAITS
#include "decomp/backends/pgas/handshake.cuh"
#else
struct producer_launch {
};
#endif

constexpr bool starts_forward = ACTION == ACTION_FORWARD || ACTION == ACTION_CONVOLUTION;
constexpr bool ends_forward = ACTION == ACTION_FORWARD || ACTION == ACTION_PRODUCT;
constexpr int first_radix = radix_at(false, 0);
constexpr int last_radix = radix_at(false, STAGES - 1);

/** The host has longer lists, and the kernel takes as much of each as it may need. */
struct field_list {
    char *arrays[FIELDS];
};

struct box_list {
    line_box boxes[BOXES];
};

#if HAS_OPERATION
/** Applies the operation at the index @p i of a line, to one @p part of the values in that @p slot. */
__forceinline__ void apply_at(complex v[][VALUES], int slot, int part, unsigned i, bool exists,
                              const line &mine, real scale, const point_arguments &arguments,
                              reductions &reduced)
{
    constexpr int axes[] = {AXES};
    int64_t local[3];
    VALUE in[INPUTS];
    VALUE out[OUTPUTS] = {};

    local[axes[ALONG_LINE]] = i;
    local[axes[ALONG_COLUMNS]] = mine.column;
    local[axes[ALONG_ROWS]] = mine.row;
#pragma unroll
    for (int field = 0; field < INPUTS; field++) {
        const complex value = SCALES_INPUTS ? v[field][slot] * scale : v[field][slot];

#if IS_REAL
        in[field] = part == 0 ? value.re : value.im;
#else
        in[field] = {value.re, value.im};
#endif
    }
    if (exists && mine.exists)
        operation::apply(arguments, local, in, out, reduced);
#pragma unroll
    for (int field = 0; field < OUTPUTS; field++) {
#if IS_REAL
        (part == 0 ? v[field][slot].re : v[field][slot].im) = out[field];
#else
        v[field][slot] = {out[field].re, out[field].im};
#endif
    }
}

__forceinline__ void apply_to_line(complex v[][VALUES], place at, const line &mine, real scale,
                                   const point_arguments &arguments, reductions &reduced)
{
    share<last_radix>::each(at, [&](int slot, unsigned index) {
#pragma unroll
        for (int part = 0; part < (IS_REAL ? 2 : 1); part++) {
            unsigned i = is_packed ? 2 * index + part : index;
            const bool exists = starts_forward ? is_kept(i) : i < CELLS && (is_packed || part == 0);

            apply_at(v, slot, part, i, exists, mine, scale, arguments, reduced);
        }
    });
}
#endif

/** @p outputs, in shared memory, has the array of each field and box once the block has synchronised. */
__forceinline__ void run_tile(const line_arguments &arguments, unsigned tile, char *const inputs[],
                              const line_box boxes[], char *const outputs[][BOXES],
                              const point_arguments &points, reductions &reduced)
{
    const complex *twiddles = static_cast<const complex *>(arguments.twiddles);
    const place loading = place_of_thread(LOADS_ACROSS);
    const place storing = place_of_thread(STORES_ACROSS);
    const line loaded(arguments, tile, loading);
    complex v[INPUTS > OUTPUTS ? INPUTS : OUTPUTS][VALUES];
    const loader<first_radix, INPUTS> load = {v,
                                              inputs,
                                              loading,
                                              loaded.exists,
                                              loaded.offset_in(arguments.from),
                                              LOADS_ACROSS ? arguments.from.stride[ALONG_LINE] : 1};

    if constexpr (starts_forward)
        load.physical();
    else
        load.spectral(twiddles);
#pragma unroll
    for (int field = 0; field < INPUTS; field++)
        transform<starts_forward ? -1 : 1, false>(v[field], loading, storing, twiddles);

    const line stored = LOADS_ACROSS == STORES_ACROSS ? loaded : line(arguments, tile, storing);
#if HAS_OPERATION
    apply_to_line(v, storing, stored, real(arguments.scales[0]), points, reduced);
#endif
    __syncthreads();
#pragma unroll
    for (int field = 0; field < OUTPUTS; field++) {
        storer<HAS_OPERATION ? first_radix : last_radix> store = {boxes, outputs[field], stored, storing,
                                                                  real(arguments.scales[1])};

        if constexpr (HAS_OPERATION)
            transform<ends_forward ? -1 : 1, true>(v[field], storing, storing, twiddles);
        if constexpr (ends_forward)
            store.spectral(v[field], twiddles);
        else
            store.physical(v[field]);
    }
}

/** A small array has few blocks, so that they may wait for peers, and each LOOPS over some tiles.
 *  @p output_of gives a link's array for a field. */
template <typename Find>
__forceinline__ void run_tiles(const line_arguments &arguments, const field_list &from, const box_list &list,
                               const point_arguments &points, Find output_of)
{
    __shared__ char *outputs[OUTPUTS][BOXES];
    reductions reduced;
    unsigned known_set = ~0U;

    for (unsigned number = blockIdx.x; !LOOPS || number < arguments.tiles * arguments.sets;
         number += gridDim.x) {
        const unsigned set = number / arguments.tiles;

        if (LOOPS && set != known_set)
            __syncthreads();
        for (unsigned i = threadIdx.x; i < OUTPUTS * BOXES && set != known_set; i += BLOCK_THREADS)
            if (int(i % BOXES) < arguments.boxes)
                outputs[i / BOXES][i % BOXES] =
                    output_of(list.boxes[i % BOXES].link, set * OUTPUTS + i / BOXES);
        known_set = set;
        run_tile(arguments, number - set * arguments.tiles, from.arrays + set * INPUTS, list.boxes, outputs,
                 points, reduced);
        if (!LOOPS)
            break;
    }
#if HAS_OPERATION
    reduced.store_partial(points.partials);
#endif
}

extern "C" __global__ void __launch_bounds__(BLOCK_THREADS, BLOCKS_AT_ONCE)
    entry(const __grid_constant__ line_arguments arguments, const __grid_constant__ field_list from,
          const __grid_constant__ field_list to, const __grid_constant__ box_list list,
          const __grid_constant__ point_arguments points, const __grid_constant__ producer_launch launch)
{
    const auto given = [&](int link, int field) {
        return arguments.arrays != nullptr ? arguments.arrays[field * arguments.links + link]
                                           : to.arrays[field];
    };

    pgas::await_predecessor();
#if WAITS
    __shared__ block_state shared;
    const bool has_peers = launch.links > 0;
    const handshake<producer_launch, no_proxy> call(launch, shared, has_peers);

    if (has_peers && !call.begin())
        return;
    if (has_peers && blockIdx.x == 0)
        call.post_ready();

    const unsigned outcome = has_peers ? call.await_ready() : 0;
    if (outcome == 0)
        run_tiles(arguments, from, list, points, [&](int link, int field) {
            return has_peers ? call.output_of(link, field) : given(link, field);
        });
    if (has_peers && !(outcome & FAILED))
        call.end_produced(outcome & REFUSED, false);
#else
    run_tiles(arguments, from, list, points, given);
#endif
}
