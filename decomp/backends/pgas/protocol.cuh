/* The protocol on a GPU: every block waits for the peers, copies its share, and the last one signals.
 * A wait that fails ends the block with nothing stored and nothing signalled. */
#ifndef DECOMP_BACKENDS_PGAS_PROTOCOL_CUH
#define DECOMP_BACKENDS_PGAS_PROTOCOL_CUH

#include "decomp/backends/pgas/kernel.h"
#include "decomp/backends/refusal.h"
#include "decomp/copy/tiles.cuh"
#include "pgas/device/launch.cuh"
#include "pgas/device/remote.cuh"

namespace
{

/** The bits of a wait's outcome: it timed out, a peer refused or aborted the call, or a peer stages. */
enum : unsigned { FAILED = 1, REFUSED = 2, STAGED = 4 };

/* Work for remote peers is posted to the proxy's queue, by one thread for each link, and kept out of line. */

__device__ __noinline__ void signal_remote(const pgas_view &view, const channel &peer, size_t offset,
                                           uint64_t value)
{
    pgas::submit(view, {PGAS_WR_SIGNAL,
                        peer.rank,
                        lane_of(offset),
                        peer.outbox_address + offset,
                        0,
                        0,
                        {PGAS_SWAP, value, 0}});
}

/** A ring slot is packed again only once the peer has freed it, and by then the put has completed. */
__device__ __noinline__ void put_round(const exchange_launch &launch, int link, int round)
{
    const channel &peer = launch.channels[link];
    const remote_link &remote = launch.remote[link];
    const uint64_t bytes = launch.put_bytes[link * launch.rounds + round];

    for (int field = 0; field < launch.fields && bytes > 0; field++) {
        const uint64_t slot = ring_offset(&remote, field, round, launch.rounds);

        pgas::submit(launch.view, {PGAS_WR_PUT,
                                   peer.rank,
                                   DATA_LANE,
                                   *mailbox_targets(peer.inbox) + slot,
                                   launch.messages_address + remote.offset + slot,
                                   bytes,
                                   {}});
    }
}

/** The last rounds get no credit, so their puts must be sent before the next call packs over them. */
__device__ __noinline__ bool await_sent(const pgas_view &view, const channel &peer)
{
    return pgas::submit(view, {PGAS_WR_WAIT_SENT, peer.rank, DATA_LANE, 0, 0, 0, {}});
}

/* Every acquire invalidates the L1 cache, so the first channels are cached in shared memory. */
constexpr int CACHED_CHANNELS = 32;

/** In shared memory. */
struct block_state {
    unsigned outcome; /* bits are only ever set */
    channel channels[CACHED_CHANNELS];
};

struct exchange {
    const exchange_launch &launch;
    uint64_t epoch;
    bool same_targets; /* as in the last call; valid in block 0 only */
    block_state &shared;

    __device__ exchange(const exchange_launch &launch, block_state &shared)
        : launch(launch), epoch(launch.state->epoch + 1),
          same_targets(launch.state->version == launch.version), shared(shared)
    {
    }

    __device__ const channel &channel_of(int link) const
    {
        return link < CACHED_CHANNELS ? shared.channels[link] : launch.channels[link];
    }

    /** Calls @p check for every link, and returns the block's outcome so far. Whatever the signals seen there
     *  made visible is then visible to the whole block. */
    template <typename Check>
    __device__ unsigned check_peers(Check check) const
    {
        for (int link = threadIdx.x; link < launch.links; link += blockDim.x)
            if (const unsigned outcome = check(channel_of(link)))
                atomicOr(&shared.outcome, outcome);
        __syncthreads();
        const unsigned all = shared.outcome;
        __syncthreads();
        return all;
    }

    __device__ unsigned refuse(const channel &peer, unsigned theirs) const
    {
        pgas::report(launch.refusal, refusal_word(peer.rank, theirs, launch.fields));
        return REFUSED;
    }

    __device__ uint64_t wait(const channel &peer, uint64_t *word, uint32_t count) const
    {
        return pgas::wait(launch.view, word, stamp(epoch, count), peer.rank);
    }

    /** If the peers hold the targets already, this kernel has stored nothing that they need, and the earlier
     *  ones have completed. Then there is nothing to release, and the system-wide fence is saved. */
    __device__ void post_ready() const
    {
        if (threadIdx.x == 0)
            launch.state->version = launch.version;
        for (int link = threadIdx.x; link < launch.links; link += blockDim.x) {
            const channel &peer = channel_of(link);
            const bool staged = arrives_staged(launch.arrival, link == launch.self);

            if (peer.outbox != nullptr && same_targets) {
                pgas::word(peer.outbox->ready)
                    .store(ready_word(epoch, launch.fields, staged), cuda::memory_order_relaxed);
                continue;
            }
            if (peer.outbox != nullptr) {
                pgas::signal(&peer.outbox->ready, write_targets(&peer, epoch, launch.fields, staged,
                                                                launch.targets, launch.staging_address));
                continue;
            }
            if (launch.fields > 0)
                signal_remote(launch.view, peer, sizeof(mailbox),
                              launch.messages_address + peer.staging_offset);
            signal_remote(launch.view, peer, offsetof(mailbox, ready),
                          ready_word(epoch, launch.fields, true));
        }
    }

    __device__ unsigned await_ready() const
    {
        return check_peers([&](const channel &peer) -> unsigned {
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
        return check_peers([&](const channel &peer) -> unsigned {
            if (some_refused && ready_fields(wait(peer, &peer.inbox->ready, 0), epoch) == 0)
                return 0;

            const uint64_t filled = wait(peer, &peer.inbox->filled, count);
            if (filled == 0)
                return FAILED;
            return filled == stamp(epoch, COUNT_ABORTED) ? refuse(peer, REFUSAL_INDIRECT) : 0;
        });
    }

    __device__ unsigned await_freed(uint32_t count) const
    {
        return check_peers([&](const channel &peer) -> unsigned {
            return (peer.inbox->ready & READY_STAGED) && wait(peer, &peer.inbox->freed, count) == 0 ? FAILED
                                                                                                    : 0;
        });
    }

    /** Signals @p count at @p offset in every peer's mailbox, after any puts of the round just @p packed. */
    __device__ void signal_all(size_t offset, uint32_t count, int packed = -1) const
    {
        for (int link = threadIdx.x; link < launch.links; link += blockDim.x) {
            const channel &peer = channel_of(link);

            if (peer.outbox != nullptr) {
                pgas::signal(&peer.outbox->ready + offset / sizeof(uint64_t), stamp(epoch, count));
                continue;
            }
            if (packed >= 0)
                put_round(launch, link, packed);
            signal_remote(launch.view, peer, offset, stamp(epoch, count));
        }
    }

    __device__ unsigned await_all_sent() const
    {
        return check_peers([&](const channel &peer) -> unsigned {
            return peer.outbox != nullptr || await_sent(launch.view, peer) ? 0 : FAILED;
        });
    }

    /** Whether this block is the last to finish a phase. If so, its signals follow the stores and loads of
     *  all blocks, system-wide: a release covers whatever its thread has synchronised with. */
    __device__ bool is_last(int phase) const
    {
        bool last = false;

        __syncthreads();
        if (threadIdx.x == 0) {
            cuda::atomic_ref<uint32_t, cuda::thread_scope_device> blocks_done(
                launch.state->blocks_done[phase]);

            last = blocks_done.fetch_add(1, cuda::memory_order_acq_rel) == gridDim.x - 1;
            if (last)
                blocks_done.store(0, cuda::memory_order_relaxed);
        }
        return __syncthreads_or(last) != 0;
    }

    __device__ tiles::bases bases_of(role role, int link, int field) const
    {
        const channel &peer = channel_of(link);
        const bool self = link == launch.self;
        const char *in = static_cast<const char *>(launch.in[field]);
        char *out = static_cast<char *>(launch.out[field]);

        if (peer.outbox == nullptr && role != ROLE_DIRECT)
            return role == ROLE_PACK ? tiles::bases{in, launch.messages + launch.remote[link].offset}
                                     : tiles::bases{launch.messages, out};
        if (role == ROLE_UNPACK)
            return arrives_staged(launch.arrival, self) ? tiles::bases{launch.staging, out} : tiles::bases{};
        if (role == ROLE_DIRECT && self)
            return launch.arrival != ARRIVE_IN_PLACE ? tiles::bases{in, out} : tiles::bases{};

        const uint64_t ready = peer.inbox->ready;
        const pgas_address target = mailbox_targets(peer.inbox)[role == ROLE_PACK ? 0 : field];
        if (((ready & READY_STAGED) != 0) != (role == ROLE_PACK))
            return {};
        return {in, pgas_resolve(&launch.view, peer.local_rank, target)};
    }

    /** Has @p copy do this block's share of each phase. Returns whether this block is left to end the call.
     *  If it @p ends_early, that is the last to pack the only round, while others may still unpack. */
    template <typename Copy>
    __device__ bool run_phases(int rounds, bool ends_early, Copy copy) const
    {
        const int phases = phase_count(rounds);
        bool signalled = false;

        for (int index = 0; index < phases; index++) {
            const phase phase = phase_at(index, rounds);
            const bool unpacks = phase.role == ROLE_UNPACK;
            unsigned outcome = 0;

            if (phase.wait != 0)
                outcome = unpacks ? await_filled(phase.wait, false) : await_freed(phase.wait);
            if (outcome & FAILED)
                return false;
            if (!unpacks || !(outcome & REFUSED))
                copy(index, phase.role);
            if (phase.signal != 0 && is_last(index)) {
                signal_all(unpacks ? offsetof(mailbox, freed) : offsetof(mailbox, filled), phase.signal,
                           phase.role == ROLE_PACK ? phase.round : -1);
                if (rounds == 0)
                    return true;
                signalled = true;
            }
        }
        return ends_early ? signalled : rounds > 0 && is_last(phases);
    }

    __device__ bool abort_call() const
    {
        if (!is_last(0))
            return false;
        signal_all(offsetof(mailbox, freed), COUNT_ABORTED);
        signal_all(offsetof(mailbox, filled), COUNT_ABORTED);
        return true;
    }

    /** False if the context has failed. */
    __device__ bool begin() const
    {
        if (threadIdx.x == 0)
            shared.outcome = 0;
        if (int(threadIdx.x) < min(launch.links, CACHED_CHANNELS))
            shared.channels[threadIdx.x] = launch.channels[threadIdx.x];
        if (threadIdx.x == 0 && blockIdx.x == 0)
            launch.state->call_failed = 1;
        return !__syncthreads_or(threadIdx.x == blockDim.x - 1 && pgas::failed(launch.view));
    }

    /** By the one block that is left. */
    __device__ void end(bool some_refused) const
    {
        if (launch.remote != nullptr)
            await_all_sent();
        if ((await_filled(COUNT_ALL, some_refused) & (FAILED | REFUSED)) == 0 && threadIdx.x == 0)
            launch.state->call_failed = 0;
    }
};

} // namespace

#endif
