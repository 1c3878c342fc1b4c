/* The protocol on a GPU: every block waits for the peers, copies its share, and the last one signals.
 * A wait that fails ends the block with nothing stored and nothing signalled. */
#ifndef DECOMP_BACKENDS_PGAS_PROTOCOL_CUH
#define DECOMP_BACKENDS_PGAS_PROTOCOL_CUH

#include "decomp/backends/pgas/kernel.h"
#include "decomp/backends/refusal.h"
#include "decomp/copy/tiles.cuh"
#include "pgas/device/far.cuh"
#include "pgas/device/launch.cuh"

namespace
{

/** What a block's threads have learnt from the peers, between them. */
enum : unsigned { FAILED = 1, REFUSED = 2, STAGED = 4 };

/* What goes to other nodes is left with the proxy, by one thread for each link, and kept out of line. */

__device__ __noinline__ void signal_far(const pgas_view &view, const channel &peer, size_t offset,
                                        uint64_t value)
{
    pgas::run_errand(view, {PGAS_ERRAND_SIGNAL,
                            peer.rank,
                            lane_of(offset),
                            peer.outbox_address + offset,
                            0,
                            0,
                            {PGAS_SWAP, value, 0}});
}

/** A slot is packed again only once the peer has freed it, and by then the put is long over. */
__device__ __noinline__ void put_round(const exchange_launch &launch, int link, int round)
{
    const channel &peer = launch.channels[link];
    const far_link &far = launch.far[link];
    const uint64_t bytes = launch.far_bytes[link * launch.rounds + round];

    for (int field = 0; field < launch.fields && bytes > 0; field++) {
        const uint64_t slot = far_slot(&far, field, round, launch.rounds);

        pgas::run_errand(launch.view, {PGAS_ERRAND_PUT,
                                       peer.rank,
                                       CELL_LANE,
                                       *mailbox_targets(peer.inbox) + slot,
                                       launch.messages_address + far.offset + slot,
                                       bytes,
                                       {}});
    }
}

/** The last rounds earn no credit, and the next call packs over them. */
__device__ __noinline__ bool await_sent(const pgas_view &view, const channel &peer)
{
    return pgas::run_errand(view, {PGAS_ERRAND_SEND, peer.rank, CELL_LANE, 0, 0, 0, {}});
}

/* Every acquire empties the first-level cache, so the first channels are held in shared memory. */
constexpr int HELD_CHANNELS = 32;

/** In shared memory. */
struct board {
    unsigned news; /* bits are only ever set */
    channel channels[HELD_CHANNELS];
};

struct exchange {
    const exchange_launch &launch;
    uint64_t epoch;
    bool repeats; /* the last announcement; only block 0 may ask */
    board &shared;

    __device__ exchange(const exchange_launch &launch, board &shared)
        : launch(launch), epoch(launch.state->epoch + 1),
          repeats(launch.state->announcement == launch.announcement), shared(shared)
    {
    }

    __device__ const channel &channel_of(int link) const
    {
        return link < HELD_CHANNELS ? shared.channels[link] : launch.channels[link];
    }

    /** Calls @p ask for every link, and returns the news. Whatever the signals seen there made visible
     *  is then visible to the whole block. */
    template <typename Ask>
    __device__ unsigned ask_all(Ask ask) const
    {
        for (int link = threadIdx.x; link < launch.links; link += blockDim.x)
            if (const unsigned heard = ask(channel_of(link)))
                atomicOr(&shared.news, heard);
        __syncthreads();
        const unsigned all = shared.news;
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
     *  ones are over. Then there is nothing to release, and the system-wide fence is saved. */
    __device__ void post_ready() const
    {
        if (threadIdx.x == 0)
            launch.state->announcement = launch.announcement;
        for (int link = threadIdx.x; link < launch.links; link += blockDim.x) {
            const channel &peer = channel_of(link);
            const bool staged = arrives_staged(launch.arrival, link == launch.self);

            if (peer.outbox != nullptr && repeats) {
                pgas::word(peer.outbox->ready)
                    .store(ready_word(epoch, launch.fields, staged), cuda::memory_order_relaxed);
                continue;
            }
            if (peer.outbox != nullptr) {
                pgas::signal(&peer.outbox->ready, announce(&peer, epoch, launch.fields, staged,
                                                           launch.targets, launch.staging_address));
                continue;
            }
            if (launch.fields > 0)
                signal_far(launch.view, peer, sizeof(mailbox), launch.messages_address + peer.staging_offset);
            signal_far(launch.view, peer, offsetof(mailbox, ready), ready_word(epoch, launch.fields, true));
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
            return (peer.inbox->ready & READY_STAGED) && wait(peer, &peer.inbox->freed, count) == 0 ? FAILED
                                                                                                    : 0;
        });
    }

    /** Raises the word at that @p offset in every mailbox, after any puts of a round just @p packed. */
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
            signal_far(launch.view, peer, offset, stamp(epoch, count));
        }
    }

    __device__ unsigned await_all_sent() const
    {
        return ask_all([&](const channel &peer) -> unsigned {
            return peer.outbox != nullptr || await_sent(launch.view, peer) ? 0 : FAILED;
        });
    }

    /** Whether this block is the last to take a step. If so, its signals follow the stores
     *  and loads of them all, system-wide: a release covers whatever its thread has synchronised with. */
    __device__ bool is_last(int step) const
    {
        bool last = false;

        __syncthreads();
        if (threadIdx.x == 0) {
            cuda::atomic_ref<uint32_t, cuda::thread_scope_device> arrivals(launch.state->arrivals[step]);

            last = arrivals.fetch_add(1, cuda::memory_order_acq_rel) == gridDim.x - 1;
            if (last)
                arrivals.store(0, cuda::memory_order_relaxed);
        }
        return __syncthreads_or(last) != 0;
    }

    __device__ tiles::ends ends_of(role role, int link, int field) const
    {
        const channel &peer = channel_of(link);
        const bool self = link == launch.self;
        const char *in = static_cast<const char *>(launch.in[field]);
        char *out = static_cast<char *>(launch.out[field]);

        if (peer.outbox == nullptr && role != ROLE_DIRECT)
            return role == ROLE_PACK ? tiles::ends{in, launch.messages + launch.far[link].offset}
                                     : tiles::ends{launch.messages, out};
        if (role == ROLE_UNPACK)
            return arrives_staged(launch.arrival, self) ? tiles::ends{launch.staging, out} : tiles::ends{};
        if (role == ROLE_DIRECT && self)
            return launch.arrival != ARRIVE_IN_PLACE ? tiles::ends{in, out} : tiles::ends{};

        const uint64_t ready = peer.inbox->ready;
        const pgas_address target = mailbox_targets(peer.inbox)[role == ROLE_PACK ? 0 : field];
        if (((ready & READY_STAGED) != 0) != (role == ROLE_PACK))
            return {};
        return {in, pgas_resolve(&launch.view, peer.slot, target)};
    }

    /** Has @p copy do this block's share of each step. Returns whether this block is left to end the call.
     *  If it @p ends_early, that is the last to pack the only round, while others may still unpack. */
    template <typename Copy>
    __device__ bool take_steps(int rounds, bool ends_early, Copy copy) const
    {
        const int steps = step_count(rounds);
        bool signalled = false;

        for (int index = 0; index < steps; index++) {
            const step step = step_at(index, rounds);
            const bool unpacks = step.role == ROLE_UNPACK;
            unsigned heard = 0;

            if (step.wait != 0)
                heard = unpacks ? await_filled(step.wait, false) : await_freed(step.wait);
            if (heard & FAILED)
                return false;
            if (!unpacks || !(heard & REFUSED))
                copy(index, step.role);
            if (step.signal != 0 && is_last(index)) {
                signal_all(unpacks ? offsetof(mailbox, freed) : offsetof(mailbox, filled), step.signal,
                           step.role == ROLE_PACK ? step.round : -1);
                if (rounds == 0)
                    return true;
                signalled = true;
            }
        }
        return ends_early ? signalled : rounds > 0 && is_last(steps);
    }

    __device__ bool give_up() const
    {
        if (!is_last(0))
            return false;
        signal_all(offsetof(mailbox, freed), COUNT_VOID);
        signal_all(offsetof(mailbox, filled), COUNT_VOID);
        return true;
    }

    /** False if the context has failed. */
    __device__ bool begin() const
    {
        if (threadIdx.x == 0)
            shared.news = 0;
        if (int(threadIdx.x) < min(launch.links, HELD_CHANNELS))
            shared.channels[threadIdx.x] = launch.channels[threadIdx.x];
        if (threadIdx.x == 0 && blockIdx.x == 0)
            launch.state->spoiled = 1;
        return !__syncthreads_or(threadIdx.x == blockDim.x - 1 && pgas::failed(launch.view));
    }

    /** By the one block that is left. */
    __device__ void end(bool some_refused) const
    {
        if (launch.far != nullptr)
            await_all_sent();
        if ((await_filled(COUNT_ALL, some_refused) & (FAILED | REFUSED)) == 0 && threadIdx.x == 0)
            launch.state->spoiled = 0;
    }
};

} // namespace

#endif
