/* The protocol on a GPU: every block waits for the peers, copies its tiles, and the last one signals.
 * A wait that fails ends the block with nothing stored and nothing signalled. */
#include "decomp/backends/pgas/kernel.h"

#include "decomp/backends/refusal.h"
#include "decomp/copy/tiles.cuh"
#include "pgas/device/launch.cuh"
#include "pgas/device/rma.cuh"

#define MARKL(i) if ((launch.flags & 2) && threadIdx.x == 0) atomicAdd((unsigned long long *)&launch.state->marks[i], (unsigned long long)cuda::ptx::get_sreg_globaltimer()) //K
#define MARK(i) if (blockIdx.x == 0) MARKL(i) //K
namespace
{

/** What a block's threads have learnt from the peers, between them. */
enum : unsigned { FAILED = 1, REFUSED = 2, STAGED = 4 };

struct exchange {
    const exchange_launch &launch;
    uint64_t epoch;
    unsigned *news; /* in shared memory; bits are only ever set */

    /** Calls @p ask for every link, and returns the news. Whatever the signals seen there made visible
     *  is then visible to the whole block. */
    template <typename Ask>
    __device__ unsigned ask_all(Ask ask) const
    {
        for (int link = threadIdx.x; link < launch.links; link += blockDim.x)
            if (const unsigned heard = ask(launch.channels[link]))
                atomicOr(news, heard);
        __syncthreads();
        const unsigned all = *news;
        __syncthreads();
        return all;
    }

    __device__ unsigned refuse(const channel &peer, unsigned theirs) const
    {
        if (pgas::peek(launch.refusal) == 0)
            pgas::word(*launch.refusal).store(refusal_word(peer.rank, theirs, launch.fields),
                                              cuda::memory_order_relaxed);
        return REFUSED;
    }

    __device__ uint64_t wait(const channel &peer, uint64_t *word, uint32_t count) const
    {
        return pgas::wait(launch.view, word, stamp(epoch, count), peer.rank);
    }

    __device__ void post_ready() const
    {
        for (int link = threadIdx.x; link < launch.links; link += blockDim.x) {
            const channel &peer = launch.channels[link];
            const bool staged = arrives_staged(launch.arrival, link == launch.self);

            const uint64_t ready = announce(&peer, epoch, launch.fields, staged, launch.targets, launch.staging_address);
            if (launch.flags & 1) { __threadfence(); pgas::word(peer.outbox->ready).store(ready, cuda::memory_order_relaxed); } else //K
            pgas::signal(&peer.outbox->ready, ready);
        }
    }

    __device__ unsigned await_ready() const
    {
        return ask_all([&](const channel &peer) -> unsigned {
            const uint64_t ready = wait(peer, &peer.inbox->ready, 0);
            const unsigned theirs = ready_fields(ready, epoch);

            if (ready == 0)
                return FAILED;
            if (theirs != unsigned(launch.fields))
                return refuse(peer, theirs);
            return ready & READY_STAGED ? STAGED : 0;
        });
    }

    __device__ unsigned await_filled(uint32_t count, bool some_refused) const
    {
        return ask_all([&](const channel &peer) -> unsigned {
            if (some_refused && ready_fields(wait(peer, &peer.inbox->ready, 0), epoch) == 0)
                return 0;

            const uint64_t filled = wait(peer, &peer.inbox->filled, count);
            if (filled == 0)
                return FAILED;
            return filled == stamp(epoch, COUNT_VOID) ? refuse(peer, REFUSAL_AT_SECOND_HAND) : 0;
        });
    }

    __device__ unsigned await_freed(uint32_t count) const
    {
        return ask_all([&](const channel &peer) -> unsigned {
            return (peer.inbox->ready & READY_STAGED) && wait(peer, &peer.inbox->freed, count) == 0 ? FAILED : 0;
        });
    }

    __device__ void signal_all(uint64_t mailbox::*word, uint32_t count) const
    {
        for (int link = threadIdx.x; link < launch.links; link += blockDim.x)
            pgas::signal(&(launch.channels[link].outbox->*word), stamp(epoch, count));
    }

    /** Whether this block is the last of @p blocks to take a step. If so, its signals follow the stores
     *  and loads of them all, system-wide: a release covers whatever its thread has synchronised with. */
    __device__ bool is_last(int step, unsigned blocks) const
    {
        bool last = false;

        __syncthreads();
        if (threadIdx.x == 0) {
            cuda::atomic_ref<uint32_t, cuda::thread_scope_device> arrivals(launch.state->arrivals[step]);

            last = arrivals.fetch_add(1, cuda::memory_order_acq_rel) == blocks - 1;
            if (last)
                arrivals.store(0, cuda::memory_order_relaxed);
        }
        return __syncthreads_or(last) != 0;
    }

    __device__ void copy(const tile_section &section, role role, unsigned blocks) const
    {
        tiles::for_each(section, launch.fields, blocks, [&](const tile_box &box, uint32_t number, int field) {
            const channel &peer = launch.channels[box.link];
            const bool self = box.link == launch.self;
            const char *from = static_cast<const char *>(launch.in[field]);
            char *to = static_cast<char *>(launch.out[field]);

            if (role == ROLE_UNPACK) {
                if (!arrives_staged(launch.arrival, self))
                    return;
                from = launch.staging;
            } else {
                const pgas_address target = mailbox_targets(peer.inbox)[role == ROLE_PACK ? 0 : field];

                if (((peer.inbox->ready & READY_STAGED) != 0) != (role == ROLE_PACK))
                    return;
                if (role == ROLE_PACK || !self)
                    to = pgas_resolve(&launch.view, peer.slot, target);
            }
            tiles::copy_tile(box, tiles::locate(box, number, field, from, to));
        });
    }

    /** Returns whether this block is left to end the call. */
    __device__ bool take_steps(int rounds) const
    {
        const unsigned blocks = rounds > 0 ? min(gridDim.x, launch.resident) : gridDim.x;
        const int steps = step_count(rounds);

        if (blockIdx.x >= blocks)
            return false;
        for (int index = 0; index < steps; index++) {
            const step step = step_at(index, rounds);
            const bool unpacks = step.role == ROLE_UNPACK;
            unsigned heard = 0;

            if (step.wait != 0)
                heard = unpacks ? await_filled(step.wait, false) : await_freed(step.wait);
            if (heard & FAILED)
                return false;
            if (!unpacks || !(heard & REFUSED))
                copy(index == 0 ? launch.direct : launch.sections[index], step.role, blocks);
            MARK(4);
            if (step.signal != 0 && is_last(index, blocks)) {
                MARKL(5);
                signal_all(unpacks ? &mailbox::freed : &mailbox::filled, step.signal);
                MARKL(6);
                if (rounds == 0)
                    return true;
            }
        }
        return rounds > 0 && is_last(steps, blocks);
    }

    __device__ bool give_up() const
    {
        if (!is_last(0, gridDim.x))
            return false;
        signal_all(&mailbox::freed, COUNT_VOID);
        signal_all(&mailbox::filled, COUNT_VOID);
        return true;
    }
};

__global__ void __launch_bounds__(MOST_CREWS *CREW_THREADS, 1)
    exchange_kernel(const __grid_constant__ exchange_launch launch)
{
    __shared__ unsigned news;
    MARK(0);
    const exchange call = {launch, launch.state->epoch + 1, &news};

    if (threadIdx.x == 0)
        news = 0;
    if (threadIdx.x == 0 && blockIdx.x == 0)
        launch.state->spoiled = 1;
    if (__syncthreads_or(threadIdx.x == 0 && pgas::failed(launch.view)))
        return;
    MARK(1);
    if ((launch.parts & PART_GREET) && blockIdx.x == 0)
        call.post_ready();
    MARK(2);

    if (launch.fields > 0) {
        const unsigned heard = launch.parts & PART_GREET ? call.await_ready() : launch.state->greeting;
        const bool staged = (heard & STAGED) || launch.arrival != ARRIVE_DIRECT;

        MARK(3);
        if (!(launch.parts & PART_MOVE) && threadIdx.x == 0)
            launch.state->greeting = heard;
        if ((heard & FAILED) || !(launch.parts & PART_MOVE))
            return;
        if (!(heard & REFUSED ? call.give_up() : call.take_steps(staged ? launch.rounds : 0)))
            return;
        if ((call.await_filled(COUNT_ALL, heard & REFUSED) & (FAILED | REFUSED)) == 0 && threadIdx.x == 0)
            launch.state->spoiled = 0;
    }
    MARKL(7);
    if (threadIdx.x == 0)
        launch.state->epoch = call.epoch;
}

size_t shared_bytes(int crews, bool permutes)
{
    return permutes ? crews * CREW_SHARED_BYTES : 0;
}

} // namespace

cudaError_t exchange_kernel_load(int crews, bool permutes, int *blocks)
{
    const cudaError_t error = cudaFuncSetAttribute(exchange_kernel, cudaFuncAttributeMaxDynamicSharedMemorySize,
                                                   int(shared_bytes(MOST_CREWS, true)));

    if (error != cudaSuccess)
        return error;
    return cudaOccupancyMaxActiveBlocksPerMultiprocessor(blocks, exchange_kernel, crews * CREW_THREADS,
                                                         shared_bytes(crews, permutes));
}

cudaError_t exchange_kernel_launch(const exchange_launch *launch, unsigned blocks, int crews, bool permutes,
                                   cudaStream_t stream)
{
    return pgas::launch(exchange_kernel, blocks, crews * CREW_THREADS, shared_bytes(crews, permutes), stream,
                        *launch);
}
