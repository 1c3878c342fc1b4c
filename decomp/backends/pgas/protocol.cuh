/* The phases of the protocol on a GPU, in which every block copies its share, and the peers on other nodes.
 */
#ifndef DECOMP_BACKENDS_PGAS_PROTOCOL_CUH
#define DECOMP_BACKENDS_PGAS_PROTOCOL_CUH

#include "decomp/backends/pgas/handshake.cuh"
#include "decomp/backends/pgas/kernel.h"
#include "decomp/copy/tiles.cuh"
#include "pgas/device/launch.cuh"
#include "pgas/device/remote.cuh"

namespace
{

/* Work for remote peers is posted to the proxy's queue, by one thread for each link, and kept out of line. */

__device__ __noinline__ inline void signal_remote(const pgas_view &view, const channel &peer, size_t offset,
                                                  uint64_t value)
{
    pgas::submit(view,
                 {PGAS_WR_SIGNAL, peer.rank, lane_of(offset), peer.outbox_address + offset, 0, 0, value});
}

__device__ __noinline__ inline void put_round(const exchange_launch &launch, int link, int round)
{
    const channel &peer = launch.channels[link];
    const remote_link &remote = launch.remote[link];
    const uint64_t bytes = put_bytes_of(launch.put_bytes, &peer, &remote, round);

    for (int field = 0; field < launch.fields && bytes > 0; field++) {
        const uint64_t slot = ring_offset(&remote, field, round, launch.rounds);

        pgas::submit(launch.view, {PGAS_WR_PUT, peer.rank, DATA_LANE, *mailbox_targets(peer.inbox) + slot,
                                   launch.messages_address + remote.offset + slot, bytes, 0});
    }
}

/** The last rounds get no credit, so their puts must be sent before the next call packs over them. */
__device__ __noinline__ inline bool await_sent(const pgas_view &view, const channel &peer)
{
    return pgas::submit(view, {PGAS_WR_WAIT_SENT, peer.rank, DATA_LANE, 0, 0, 0, 0});
}

/** How a handshake reaches the peers that this rank does not map. */
struct by_proxy {
    __device__ static void post_ready(const exchange_launch &launch, const channel &peer, uint64_t epoch)
    {
        if (launch.fields > 0)
            signal_remote(launch.view, peer, sizeof(mailbox), launch.messages_address + peer.staging_offset);
        signal_remote(launch.view, peer, offsetof(mailbox, ready), ready_word(epoch, launch.fields, true));
    }

    __device__ static void signal(const exchange_launch &launch, int link, const channel &peer, size_t offset,
                                  uint64_t value, int packed)
    {
        if (packed >= 0)
            put_round(launch, link, packed);
        signal_remote(launch.view, peer, offset, value);
    }
};

static_assert(int(CLAIMING_GROUPS) == int(MOST_GROUPS), "each group of a block claims its own tiles");

struct exchange : handshake<exchange_launch, by_proxy> {
    using handshake::handshake;

    /** A call that follows a failed one is aborted, as if a peer had refused it. */
    __device__ unsigned await_ready() const
    {
        const unsigned outcome = handshake::await_ready();

        return launch.earlier_failed != nullptr && *launch.earlier_failed != 0 ? outcome | REFUSED : outcome;
    }

    __device__ unsigned await_phase(phase phase) const
    {
        const auto awaits = [&](const channel &peer) { return phase_awaits(phase, &peer); };

        if (phase.role == ROLE_UNPACK)
            return await_filled(phase.wait, false, awaits);
        return check_peers([&](const channel &peer) -> unsigned {
            if (!awaits(peer) || !(peer.inbox->ready & READY_STAGED))
                return 0;
            return wait(peer, &peer.inbox->freed, phase.wait) == 0 ? FAILED : 0;
        });
    }

    __device__ unsigned await_all_sent() const
    {
        return check_peers([&](const channel &peer) -> unsigned {
            return peer.outbox != nullptr || await_sent(launch.view, peer) ? 0 : FAILED;
        });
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
            const unsigned outcome = phase.wait != 0 ? await_phase(phase) : 0;

            if (outcome & FAILED)
                return false;
            if (!unpacks || !(outcome & REFUSED))
                copy(index, phase.role);
            if (phase.signal != 0 && is_last(index)) {
                signal_all(unpacks ? offsetof(mailbox, freed) : offsetof(mailbox, filled), phase.signal,
                           phase.role == ROLE_PACK ? phase.round : -1,
                           [&](const channel &peer) { return phase_signals(phase, &peer); });
                if (rounds == 0)
                    return true;
                signalled = true;
            }
        }
        return ends_early ? signalled : rounds > 0 && is_last(phases);
    }

    /** By the one block that is left. */
    __device__ void end(bool some_refused) const
    {
        if (launch.remote != nullptr)
            await_all_sent();
        handshake::end(some_refused);
    }
};

} // namespace

#endif
