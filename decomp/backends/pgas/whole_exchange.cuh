/* A whole exchange by the first blocks of any kernel, and the waits of its other blocks, which are the
 * solver's. All blocks must be resident. Peers see the protocol of every other kernel. */
#ifndef DECOMP_BACKENDS_PGAS_WHOLE_EXCHANGE_CUH
#define DECOMP_BACKENDS_PGAS_WHOLE_EXCHANGE_CUH

#include "decomp/backends/pgas/portable_copies.cuh"

namespace
{

constexpr uint32_t all_parts = ~uint32_t(0);

/** The counts in the state's `stage`. */
enum : uint32_t { GATHERED = 1, EXCHANGED, ENDED };

using own_word = cuda::atomic_ref<uint64_t, cuda::thread_scope_device>;

/** Waits until `is_over()`, for something that another block of this kernel will see to. That one has the
 *  deadline for any peer, and changes this rank's heartbeat while it waits. */
template <typename Condition>
__device__ bool await_own_rank(const pgas_view &view, Condition is_over)
{
    uint64_t since = 0;
    uint64_t heartbeat = 0;

#pragma unroll 1
    for (unsigned polls = 1; !is_over(); polls++) {
        if (polls % 64 != 0)
            continue;

        const uint64_t now = cuda::ptx::get_sreg_globaltimer();
        const uint64_t heard = pgas::mapped_heartbeat(view, view.rank);
        if (pgas::failed(view))
            return false;
        since = since == 0 || heard != heartbeat ? now : since;
        heartbeat = heard;
        if (view.timeout_ns != 0 && now - since > view.timeout_ns)
            pgas::signal_node(view, 0, uint64_t(view.rank) + 1);
    }
    return true;
}

/* Polls are relaxed until one succeeds, since an acquire would empty the L1 cache of blocks that still work.
 */

__device__ inline bool has_reached(const exchange_launch &launch, uint64_t epoch, uint32_t stage)
{
    const own_word word(launch.state->stage);

    return word.load(cuda::memory_order_relaxed) >= stamp(epoch, stage) &&
           word.load(cuda::memory_order_acquire) >= stamp(epoch, stage);
}

__device__ inline bool has_filled(uint64_t *filled, uint64_t epoch)
{
    return pgas::peek(filled) == stamp(epoch, COUNT_ALL) &&
           pgas::word(*filled).load(cuda::memory_order_acquire) == stamp(epoch, COUNT_ALL);
}

/** By a block that has seen all the work of that @p stage. */
__device__ inline void announce(const exchange &call, uint32_t stage)
{
    if (threadIdx.x == 0)
        own_word(call.launch.state->stage).store(stamp(call.epoch, stage), cuda::memory_order_release);
}

/** By all the exchange's blocks, of which one @p is_last. */
__device__ inline bool pass_stage(const exchange &call, uint32_t stage, bool is_last)
{
    if (is_last)
        announce(call, stage);
    return __syncthreads_and(threadIdx.x != 0 || await_own_rank(call.launch.view, [&] {
                                 return has_reached(call.launch, call.epoch, stage);
                             })) != 0;
}

/** By one thread of each of the solver's blocks, and of the exchange's last. The epoch may advance only once
 *  all have read it. */
__device__ inline void release_epoch(const whole_exchange &whole, uint64_t epoch)
{
    kernel_state &state = *whole.launch.state;
    cuda::atomic_ref<uint32_t, cuda::thread_scope_device> readers(state.epoch_readers);

    if (whole.solver_blocks > 0 && readers.fetch_add(1, cuda::memory_order_acq_rel) < whole.solver_blocks)
        return;
    readers.store(0, cuda::memory_order_relaxed);
    state.epoch = epoch;
}

/** The work of each of the exchange's blocks. */
__device__ inline void move_cells(const whole_exchange &whole)
{
    __shared__ block_state shared;
    const exchange_launch &launch = whole.launch;
    const indexed_work &indexed = whole.work.indexed;
    const exchange call(launch, shared, true, whole.blocks);
    const portable_copies copies = {whole, call};

    if (!call.begin())
        return;
    if (blockIdx.x == 0)
        call.post_ready();
    if (indexed.gather.count > 0 && !indexed.is_fused) {
        copies.gather();
        if (!pass_stage(call, GATHERED, call.is_last(GATHERING)))
            return;
    }

    const unsigned outcome = call.await_ready();
    const int rounds = (outcome & STAGED) || launch.arrival != ARRIVE_DIRECT ? launch.rounds : 0;
    if (outcome & FAILED)
        return;

    bool is_last = outcome & REFUSED ? call.abort_call() : call.run_phases(rounds, false, copies);
    if (is_last)
        call.end(outcome & REFUSED);
    if (indexed.unpack.count > 0) {
        if (!pass_stage(call, EXCHANGED, is_last))
            return;
        if (launch.state->call_failed == 0)
            copies.unpack();
        is_last = call.is_last(UNPACKING);
    }
    if (is_last && whole.solver_blocks > 0)
        announce(call, ENDED);
    if (is_last && threadIdx.x == 0)
        release_epoch(whole, call.epoch);
}

/** By the first thread of each of the solver's blocks, once. */
__device__ inline uint64_t take_epoch(const whole_exchange &whole)
{
    const uint64_t epoch = whole.launch.state->epoch + 1;

    release_epoch(whole, epoch);
    return epoch;
}

/** Cells that a peer stores in place are there when it signals. All others are when the exchange has ended.
 */
__device__ inline bool await_link(const whole_exchange &whole, int link, uint64_t epoch)
{
    const exchange_launch &launch = whole.launch;
    const channel &peer = launch.channels[link];
    const bool is_direct =
        peer.outbox != nullptr && launch.arrival == ARRIVE_DIRECT && whole.work.indexed.unpack.count == 0;
    uint64_t *const filled = &peer.inbox->filled;
    bool is_filled = false;
    unsigned polls = 0;

    const bool is_over = await_own_rank(launch.view, [&] {
        is_filled = is_direct && has_filled(filled, epoch);
        return is_filled || ((!is_direct || ++polls % 16 == 0) && has_reached(launch, epoch, ENDED));
    });
    return is_over && (is_filled || launch.state->call_failed == 0);
}

/** By a block of the solver's, whose first thread has the epoch. This rank's own link is signalled once all
 * its cells have been read. */
__device__ inline bool await_parts(const whole_exchange &whole, uint64_t firsts_epoch, uint32_t parts)
{
    __shared__ uint64_t epoch;
    bool has_arrived = true;

    if (threadIdx.x == 0)
        epoch = firsts_epoch;
    __syncthreads();
    for (int link = threadIdx.x; link < whole.launch.links; link += blockDim.x)
        if (parts == all_parts || link >= LINKS_WITH_PARTS || (whole.work.parts.of[link] & parts) != 0)
            has_arrived &= await_link(whole, link, epoch);
    return __syncthreads_and(has_arrived) != 0;
}

} // namespace

#endif
