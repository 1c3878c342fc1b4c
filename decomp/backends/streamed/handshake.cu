#include "decomp/backends/streamed/handshake.h"

#include "decomp/backends/refusal.h"
#include "pgas/device/launch.cuh"
#include "pgas/device/rma.cuh"

namespace
{

/** Whether the call can go on, as far as this peer goes. */
__device__ bool check_peer(const handshake &args, const channel &peer, uint64_t epoch)
{
    if ((args.flags & HANDSHAKE_READY) &&
        pgas::wait(args.view, &peer.inbox->ready, stamp(epoch, 0), peer.rank) == 0)
        return false;
    if (args.flags & HANDSHAKE_AWAIT)
        return pgas::wait(args.view, &peer.inbox->filled, stamp(epoch, args.round + 1), peer.rank) != 0;
    if (!(args.flags & HANDSHAKE_COMPARE) || args.fields == 0)
        return true;

    const unsigned theirs = ready_fields(pgas::peek(&peer.inbox->ready), epoch);
    if (theirs != unsigned(args.fields))
        pgas::report(args.refusal, refusal_word(peer.rank, theirs, args.fields));
    return theirs == unsigned(args.fields);
}

__global__ void handshake_kernel(const __grid_constant__ handshake args)
{
    const channel *channels = reinterpret_cast<const channel *>(args.state + 1);
    const uint64_t epoch = args.state->epoch + (args.flags & HANDSHAKE_READY ? 1 : 0);
    const bool failed = __syncthreads_or(threadIdx.x == 0 && pgas::failed(args.view));
    bool ok = !failed;

    for (int link = threadIdx.x; link < args.links && !failed; link += blockDim.x) {
        if (link != args.self && (args.flags & HANDSHAKE_READY))
            pgas::signal(&channels[link].outbox->ready, stamp(epoch, args.fields));
        if (link != args.self && (args.flags & HANDSHAKE_SIGNAL))
            pgas::signal(&channels[link].outbox->filled, stamp(epoch, args.round + 1));
    }
    __syncthreads();
    for (int link = threadIdx.x; link < args.links && !failed; link += blockDim.x)
        ok &= link == args.self || check_peer(args, channels[link], epoch);
    ok = __syncthreads_and(ok);

    if (threadIdx.x == 0 && (args.flags & HANDSHAKE_READY))
        args.state->epoch = epoch;
    if (threadIdx.x == 0 && (!ok || (args.flags & HANDSHAKE_COMPARE)))
        args.state->call_failed = !ok;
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
