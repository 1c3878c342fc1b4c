/* The kernels of an exchange of any size, which is copied in tiles or by a producer. */
#include "decomp/backends/pgas/protocol.cuh"

namespace
{

template <typename Unit, bool Converts>
__global__ void __launch_bounds__(MOST_GROUPS *GROUP_THREADS, 1)
    exchange_kernel(const __grid_constant__ exchange_launch launch)
{
    pgas::await_predecessor();

    __shared__ block_state shared;
    const exchange call(launch, shared);

    if (!call.begin())
        return;
    if (blockIdx.x == 0)
        call.post_ready();

    if (launch.fields > 0) {
        tiles::fetch_first_box(launch.direct, launch.fields); // overlaps the wait for the peers

        const unsigned outcome = call.await_ready();
        const bool staged = (outcome & STAGED) || launch.arrival != ARRIVE_DIRECT;
        const auto copy = [&](int index, role role) {
            tiles::copy_section<Unit, Converts>(
                tile_section(index == 0 ? launch.direct : launch.sections[index]), launch.fields,
                launch.state->claimed[index], index == 0,
                [&](int link, int field) { return call.bases_of(role, link, field); });
        };

        if (outcome & FAILED)
            return;
        if (!(outcome & REFUSED ? call.abort_call()
                                : call.run_phases(staged ? launch.rounds : 0, false, copy)))
            return;
        for (int i = threadIdx.x; i < phase_count(launch.rounds) * MOST_GROUPS; i += blockDim.x)
            launch.state->claimed[i / MOST_GROUPS][i % MOST_GROUPS] = 0;
        call.end(outcome & REFUSED);
    }
    if (threadIdx.x == 0)
        launch.state->epoch = call.epoch;
}

__global__ void ready_kernel(const __grid_constant__ exchange_launch launch)
{
    pgas::await_predecessor();

    __shared__ block_state shared;
    const exchange call(launch, shared);
    unsigned outcome = FAILED;

    if (call.begin()) {
        call.post_ready();
        outcome = call.await_ready();
    }
    for (int i = threadIdx.x; i < launch.fields * launch.links; i += blockDim.x)
        launch.outputs[i] =
            outcome == 0 ? call.bases_of(ROLE_DIRECT, i % launch.links, i / launch.links).to : nullptr;
    if (threadIdx.x == 0)
        launch.state->outcome = outcome;
}

/** The stream has put the producer's stores before this kernel, and so before its signals. */
__global__ void filled_kernel(const __grid_constant__ exchange_launch launch, bool aborts)
{
    pgas::await_predecessor();

    __shared__ block_state shared;
    const exchange call(launch, shared);
    const unsigned outcome = launch.state->outcome;

    if (call.begin() && !(outcome & FAILED))
        call.end_produced(outcome & REFUSED, aborts);
}

constexpr unsigned handshake_threads = 64;

auto kernel_for(const tile_list *list)
{
    return tiles::with_unit(list->unit, list->converts, [](auto unit, auto converts) {
        return exchange_kernel<decltype(unit), decltype(converts)::value>;
    });
}

} // namespace

cudaError_t exchange_kernel_load(const tile_list *list, bool *starts_early)
{
    const cudaError_t error = pgas::load(kernel_for(list), ready_kernel, filled_kernel);

    if (error != cudaSuccess)
        return error;
    *starts_early = pgas::can_start_early(kernel_for(list));
    return cudaFuncSetAttribute(kernel_for(list), cudaFuncAttributeMaxDynamicSharedMemorySize,
                                MOST_GROUPS * GROUP_SHARED_BYTES);
}

cudaError_t exchange_kernel_launch(const tile_list *list, const exchange_launch *launch, int blocks,
                                   int groups, cudaStream_t stream)
{
    return pgas::launch(launch->starts_early, kernel_for(list), blocks, groups * GROUP_THREADS,
                        list->permutes ? groups * GROUP_SHARED_BYTES : 0, stream, *launch);
}

cudaError_t ready_kernel_launch(const exchange_launch *launch, cudaStream_t stream)
{
    return pgas::launch(launch->starts_early, ready_kernel, 1, handshake_threads, 0, stream, *launch);
}

cudaError_t filled_kernel_launch(const exchange_launch *launch, bool aborts, cudaStream_t stream)
{
    return pgas::launch(launch->starts_early, filled_kernel, 1, handshake_threads, 0, stream, *launch,
                        aborts);
}
