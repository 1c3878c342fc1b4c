/* The kernels of an exchange of any size, which is copied in tiles or by a producer. */
#include "decomp/backends/pgas/protocol.cuh"

namespace
{

template <typename Unit>
__global__ void __launch_bounds__(MOST_CREWS *CREW_THREADS, 1)
    exchange_kernel(const __grid_constant__ exchange_launch launch)
{
    pgas::await_predecessor();

    __shared__ board shared;
    const exchange call(launch, shared);

    if (!call.begin())
        return;
    if (blockIdx.x == 0)
        call.post_ready();

    if (launch.fields > 0) {
        tiles::fetch_first_box(launch.direct, launch.fields); // while the peers are on their way

        const unsigned heard = call.await_ready();
        const bool staged = (heard & STAGED) || launch.arrival != ARRIVE_DIRECT;
        const auto copy = [&](int index, role role) {
            tiles::copy_section<Unit>(tile_section(index == 0 ? launch.direct : launch.sections[index]),
                                      launch.fields, launch.state->draws[index], index == 0,
                                      [&](int link, int field) { return call.ends_of(role, link, field); });
        };

        if (heard & FAILED)
            return;
        if (!(heard & REFUSED ? call.give_up() : call.take_steps(staged ? launch.rounds : 0, false, copy)))
            return;
        for (int i = threadIdx.x; i < step_count(launch.rounds) * MOST_CREWS; i += blockDim.x)
            launch.state->draws[i / MOST_CREWS][i % MOST_CREWS] = 0;
        call.end(heard & REFUSED);
    }
    if (threadIdx.x == 0)
        launch.state->epoch = call.epoch;
}

__global__ void opening_kernel(const __grid_constant__ exchange_launch launch)
{
    __shared__ board shared;
    const exchange call(launch, shared);
    unsigned heard = FAILED;

    if (call.begin()) {
        call.post_ready();
        heard = call.await_ready();
    }
    for (int i = threadIdx.x; i < launch.fields * launch.links; i += blockDim.x)
        launch.outputs[i] =
            heard == 0 ? call.ends_of(ROLE_DIRECT, i % launch.links, i / launch.links).to : nullptr;
    if (threadIdx.x == 0)
        launch.state->heard = heard;
}

/** The stream has put the producer's stores before this kernel, and so before its signals. */
__global__ void closing_kernel(const __grid_constant__ exchange_launch launch, bool gives_up)
{
    __shared__ board shared;
    const exchange call(launch, shared);
    const unsigned heard = launch.state->heard;

    if (!call.begin() || (heard & FAILED))
        return;
    if (gives_up || (heard & REFUSED))
        call.give_up();
    else
        call.signal_all(offsetof(mailbox, filled), COUNT_ALL);
    call.end(heard & REFUSED);
    if (threadIdx.x == 0)
        launch.state->epoch = call.epoch;
}

constexpr unsigned handshake_threads = 64;

auto kernel_for(const tile_list *list)
{
    return tiles::with_unit(list->unit, [](auto unit) { return exchange_kernel<decltype(unit)>; });
}

} // namespace

cudaError_t exchange_kernel_load(const tile_list *list, bool *starts_early)
{
    const cudaError_t error = pgas::load(kernel_for(list), opening_kernel, closing_kernel);

    if (error != cudaSuccess)
        return error;
    *starts_early = pgas::can_start_early(kernel_for(list));
    return cudaFuncSetAttribute(kernel_for(list), cudaFuncAttributeMaxDynamicSharedMemorySize,
                                MOST_CREWS * CREW_SHARED_BYTES);
}

cudaError_t exchange_kernel_launch(const tile_list *list, const exchange_launch *launch, int blocks,
                                   int crews, cudaStream_t stream)
{
    return pgas::launch(launch->starts_early, kernel_for(list), blocks, crews * CREW_THREADS,
                        list->permutes ? crews * CREW_SHARED_BYTES : 0, stream, *launch);
}

cudaError_t opening_kernel_launch(const exchange_launch *launch, cudaStream_t stream)
{
    return pgas::launch(opening_kernel, 1, handshake_threads, 0, stream, *launch);
}

cudaError_t closing_kernel_launch(const exchange_launch *launch, bool gives_up, cudaStream_t stream)
{
    return pgas::launch(closing_kernel, 1, handshake_threads, 0, stream, *launch, gives_up);
}
