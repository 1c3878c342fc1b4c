/* The waits and signals of the protocol on a GPU, for any kernel. Every block waits for the peers, and the
 * last to finish signals. A wait that fails ends the block with nothing stored and nothing signalled. */
#ifndef DECOMP_BACKENDS_PGAS_HANDSHAKE_CUH
#define DECOMP_BACKENDS_PGAS_HANDSHAKE_CUH

#include "decomp/backends/pgas/handshake.h"
#include "decomp/backends/refusal.h"
#include "pgas/device/rma.cuh"

namespace
{

/** The bits of a wait's outcome: it timed out, a peer refused or aborted the call, or a peer stages. */
enum : unsigned { FAILED = 1, REFUSED = 2, STAGED = 4 };

/* Every acquire invalidates the L1 cache, so the first channels are cached in shared memory. */
constexpr int CACHED_CHANNELS = 32;

/** In shared memory. */
struct block_state {
    unsigned outcome; /* bits are only ever set */
    channel channels[CACHED_CHANNELS];
};

/** For a launch whose peers are all mapped. */
struct no_proxy {
    __device__ static void post_ready(const producer_launch &, const channel &, uint64_t) {}
    __device__ static void signal(const producer_launch &, int, const channel &, size_t, uint64_t, int) {}
};

struct every_peer {
    __device__ bool operator()(const channel &) const { return true; }
};

template <typename Launch, typename Proxy>
struct handshake {
    const Launch &launch;
    uint64_t epoch;
    bool same_targets; /* as in the last call; valid in block 0 only */
    block_state &shared;
    unsigned blocks; /* that take part, which are the first */

    __device__ handshake(const Launch &launch, block_state &shared, bool takes_place = true,
                         unsigned blocks = gridDim.x)
        : launch(launch), epoch(takes_place ? launch.state->epoch + 1 : 0),
          same_targets(takes_place && launch.state->version == launch.version), shared(shared), blocks(blocks)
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
            Proxy::post_ready(launch, peer, epoch);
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

    template <typename Which = every_peer>
    __device__ unsigned await_filled(uint32_t count, bool some_refused, Which which = {}) const
    {
        return check_peers([&](const channel &peer) -> unsigned {
            if (!which(peer) || (some_refused && ready_fields(wait(peer, &peer.inbox->ready, 0), epoch) == 0))
                return 0;

            const uint64_t filled = wait(peer, &peer.inbox->filled, count);
            if (filled == 0)
                return FAILED;
            return filled == stamp(epoch, COUNT_ABORTED) ? refuse(peer, REFUSAL_INDIRECT) : 0;
        });
    }

    /** Signals @p count at @p offset in the peers' mailboxes, after any puts of the round just @p packed.
     * Each rank begins with the peer after itself, so that they do not all put to one at once. */
    template <typename Which = every_peer>
    __device__ void signal_all(size_t offset, uint32_t count, int packed = -1, Which which = {}) const
    {
        for (int i = threadIdx.x; i < launch.links; i += blockDim.x) {
            const int after = launch.self + 1 + i;
            const int link = after < launch.links ? after : after - launch.links;
            const channel &peer = channel_of(link);

            if (!which(peer))
                continue;
            if (peer.outbox != nullptr) {
                pgas::signal(&peer.outbox->ready + offset / sizeof(uint64_t), stamp(epoch, count));
                continue;
            }
            Proxy::signal(launch, link, peer, offset, stamp(epoch, count), packed);
        }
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

            last = blocks_done.fetch_add(1, cuda::memory_order_acq_rel) == blocks - 1;
            if (last)
                blocks_done.store(0, cuda::memory_order_relaxed);
        }
        return __syncthreads_or(last) != 0;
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

    /** A mapped peer's output for a field, once it is ready. */
    __device__ char *output_of(int link, int field) const
    {
        const channel &peer = channel_of(link);

        return pgas_resolve(&launch.view, peer.local_rank, mailbox_targets(peer.inbox)[field]);
    }

    /** By the one block that is left. */
    __device__ void end(bool some_refused) const
    {
        if ((await_filled(COUNT_ALL, some_refused) & (FAILED | REFUSED)) == 0 && threadIdx.x == 0)
            launch.state->call_failed = 0;
    }

    /** By every block, after a producer's stores. */
    __device__ void end_produced(bool some_refused, bool aborts) const
    {
        if (!(aborts || some_refused ? abort_call() : is_last(0)))
            return;
        if (!aborts && !some_refused)
            signal_all(offsetof(mailbox, filled), COUNT_ALL);
        end(some_refused);
        if (threadIdx.x == 0)
            launch.state->epoch = epoch;
    }
};

} // namespace

#endif
