#include "decomp/backends/streamed/handshake.h"

#include "decomp/backends/refusal.h"
#include "pgas/device/launch.cuh"
#include "pgas/device/rma.cuh"

namespace
{

/** Whether the call can go on, as far as this peer goes. */
__device__ bool hear(const handshake &shake, const channel &peer, uint64_t epoch)
{
    if ((shake.acts & HANDSHAKE_GREET) &&
        pgas::wait(shake.view, &peer.inbox->ready, stamp(epoch, 0), peer.rank) == 0)
        return false;
    if (shake.acts & HANDSHAKE_AWAIT)
        return pgas::wait(shake.view, &peer.inbox->filled, stamp(epoch, shake.round + 1), peer.rank) != 0;
    if (!(shake.acts & HANDSHAKE_JUDGE) || shake.fields == 0)
        return true;

    const unsigned theirs = ready_fields(pgas::peek(&peer.inbox->ready), epoch);
    if (theirs != unsigned(shake.fields))
        pgas::report(shake.refusal, refusal_word(peer.rank, theirs, shake.fields));
    return theirs == unsigned(shake.fields);
}

__global__ void handshake_kernel(const __grid_constant__ handshake shake)
{
    const channel *channels = reinterpret_cast<const channel *>(shake.state + 1);
    const uint64_t epoch = shake.state->epoch + (shake.acts & HANDSHAKE_GREET ? 1 : 0);
    const bool failed = __syncthreads_or(threadIdx.x == 0 && pgas::failed(shake.view));
    bool sound = !failed;

    for (int link = threadIdx.x; link < shake.links && !failed; link += blockDim.x) {
        if (link != shake.self && (shake.acts & HANDSHAKE_GREET))
            pgas::signal(&channels[link].outbox->ready, stamp(epoch, shake.fields));
        if (link != shake.self && (shake.acts & HANDSHAKE_SIGNAL))
            pgas::signal(&channels[link].outbox->filled, stamp(epoch, shake.round + 1));
    }
    __syncthreads();
    for (int link = threadIdx.x; link < shake.links && !failed; link += blockDim.x)
        sound &= link == shake.self || hear(shake, channels[link], epoch);
    sound = __syncthreads_and(sound);

    if (threadIdx.x == 0 && (shake.acts & HANDSHAKE_GREET))
        shake.state->epoch = epoch;
    if (threadIdx.x == 0 && (!sound || (shake.acts & HANDSHAKE_JUDGE)))
        shake.state->spoiled = !sound;
}

} // namespace

cudaError_t handshake_kernel_load(void)
{
    return pgas::load(handshake_kernel);
}

cudaError_t handshake_kernel_launch(const handshake *handshake, cudaStream_t stream)
{
    return pgas::launch(handshake_kernel, 1, 64, 0, stream, *handshake);
}
