/* The exchange over PGAS, as both the host and the kernel follow it. docs/architecture.md tells it in full.
 *
 * Each rank has a mailbox for each peer: flag words that only that peer writes. A word holds the epoch (the
 * call's number) in its high bits and a count in the low ones, so it only rises.
 *
 *  1. A rank posts `ready` to all its peers: how many fields it has, and where they are to be written.
 *  2. It waits for theirs. It may now write, because their streams have reached the same call.
 *  3. It runs the phases below, and signals `filled` as its stores become visible.
 *  4. It waits until every peer has filled every round.
 *
 * A rank passes 4 only after its peers have read its `ready` for the last time, so it may then post the next.
 * A rank that refuses a call, for a bad argument, posts `ready` with no fields and goes on at once; a peer
 * that finds a later epoch there knows that this is what happened, and aborts the call. */
#ifndef DECOMP_BACKENDS_PGAS_PROTOCOL_H
#define DECOMP_BACKENDS_PGAS_PROTOCOL_H

#include "pgas/device/view.h"

#include <stddef.h>

/** Followed by the targets: the address of each field's output or, in the first alone, of staging. */
struct mailbox {
    uint64_t ready;  /* the number of fields, and READY_STAGED */
    uint64_t filled; /* rounds that the writer has packed, of which this rank has its part */
    uint64_t freed;  /* the credit: rounds that the writer has unpacked */
};

/** The rounds in which a link carries cells one way. Each round has only a few links. */
struct round_range {
    int16_t first;
    int16_t end;
};

struct channel {            /* this rank's end of the link to one peer */
    struct mailbox *inbox;  /* on this rank */
    struct mailbox *outbox; /* on the peer; NULL if the peer is remote */
    pgas_address outbox_address;
    int64_t staging_offset; /* of the peer's part of a slot in this rank's staging or, if remote, messages */
    struct round_range sends;
    struct round_range receives;
    int32_t rank;
    int32_t local_rank; /* -1 if remote */
};

/** A link to a remote peer is always staged: packed into a send ring on this rank, and put from there. */
struct remote_link {
    int64_t offset; /* of its part of that ring's first slot, in the call's `messages` buffer */
    int64_t slot_bytes;
    int64_t first_put; /* the index of its first round in the schedule's `put_bytes` */
};

/* Over the network `freed` has its own lane, so that a credit does not queue behind data. `ready` must not
 * overtake the last call's `filled`, nor `filled` its data, so those share the other lane. */
enum { DATA_LANE, CREDIT_LANE };

enum {
    COUNT_BITS = 24,
    READY_STAGED = 1 << 16,
    COUNT_ALL = (1 << COUNT_BITS) - 2,
    COUNT_ABORTED = (1 << COUNT_BITS) - 1, /* ends every wait too; from a rank that has aborted */
    RING_SLOTS = 3,
    MOST_ROUNDS = 256
};

PGAS_ANYWHERE uint64_t stamp(uint64_t epoch, uint32_t count)
{
    return epoch << COUNT_BITS | count;
}

/** The lane for the word at that @p offset in a mailbox. */
PGAS_ANYWHERE int lane_of(size_t offset)
{
    return offset == offsetof(struct mailbox, freed) ? CREDIT_LANE : DATA_LANE;
}

/** The offset of a field's round, in both the send ring and the peer's receive ring. */
PGAS_ANYWHERE uint64_t ring_offset(const struct remote_link *remote, int field, int round, int rounds)
{
    return (uint64_t)((field * (rounds < RING_SLOTS ? rounds : RING_SLOTS) + round % RING_SLOTS) *
                      remote->slot_bytes);
}

PGAS_ANYWHERE pgas_address *mailbox_targets(struct mailbox *mailbox)
{
    return (pgas_address *)(mailbox + 1);
}

/** The fields that a peer brings to the call of @p epoch, or 0 if it has refused it or is past it. */
PGAS_ANYWHERE unsigned ready_fields(uint64_t ready, uint64_t epoch)
{
    return ready >> COUNT_BITS == epoch ? (unsigned)(ready & (READY_STAGED - 1)) : 0;
}

/** Peers store into a rank's outputs, or into its staging rings. Own cells are staged only in place. */
enum arrival { ARRIVE_DIRECT, ARRIVE_STAGED, ARRIVE_IN_PLACE };

PGAS_ANYWHERE bool arrives_staged(enum arrival arrival, bool from_self)
{
    return arrival == ARRIVE_IN_PLACE || (arrival == ARRIVE_STAGED && !from_self);
}

PGAS_ANYWHERE uint64_t ready_word(uint64_t epoch, int fields, bool staged)
{
    return stamp(epoch, (uint32_t)fields | (staged ? READY_STAGED : 0));
}

/** Writes the targets for one peer, and returns the `ready` word that is to follow them. */
PGAS_ANYWHERE uint64_t write_targets(const struct channel *channel, uint64_t epoch, int fields, bool staged,
                                     const pgas_address outputs[], pgas_address staging)
{
    pgas_address *targets = mailbox_targets(channel->outbox);

    if (staged)
        targets[0] = staging + (uint64_t)channel->staging_offset;
    for (int field = 0; field < fields && !staged; field++)
        targets[field] = outputs[field];
    return ready_word(epoch, fields, staged);
}

enum role { ROLE_DIRECT, ROLE_PACK, ROLE_UNPACK };

/** A phase waits, copies the section of its own number, and then signals. A count of 0 does neither. Packing
 *  waits on `freed`, from peers that stage, and unpacking on `filled`. Unpacking signals `freed`, and the
 *  other roles `filled`. */
struct phase {
    enum role role;
    int round;
    uint32_t wait;
    uint32_t signal;
};

/** @p rounds is 0 if neither this rank nor any of its peers stages. */
PGAS_ANYWHERE int phase_count(int rounds)
{
    return 1 + 2 * rounds;
}

/** First the direct copies. Then the rounds, each packed before the one before it is unpacked, so that a
 *  peer is seldom waited for. Every wait is for an earlier round of the peer's, so none is circular. */
PGAS_ANYWHERE struct phase phase_at(int index, int rounds)
{
    struct phase phase = {ROLE_DIRECT, 0, 0, rounds == 0 ? (uint32_t)COUNT_ALL : 0};

    if (index == 0)
        return phase;
    if (index == 1 || (index % 2 == 0 && index < 2 * rounds)) {
        phase.role = ROLE_PACK;
        phase.round = index / 2;
        phase.wait = phase.round < RING_SLOTS ? 0 : (uint32_t)(phase.round - RING_SLOTS + 1);
        phase.signal = phase.round == rounds - 1 ? (uint32_t)COUNT_ALL : (uint32_t)phase.round + 1;
    } else {
        phase.role = ROLE_UNPACK;
        phase.round = index / 2 - 1;
        phase.wait = (uint32_t)phase.round + 1;
        phase.signal = phase.round + RING_SLOTS < rounds ? (uint32_t)phase.round + 1 : 0;
    }
    return phase;
}

PGAS_ANYWHERE bool has_round(struct round_range range, int round)
{
    return round >= range.first && round < range.end;
}

/** Links share the rings, so a slot is packed once the peer that it is for has room, and once the remote peer
 *  that it was last put to has its contents. */
PGAS_ANYWHERE bool phase_awaits(struct phase phase, const struct channel *channel)
{
    if (phase.role == ROLE_UNPACK)
        return has_round(channel->receives, phase.round);
    return has_round(channel->sends, phase.round) ||
           (channel->local_rank < 0 && has_round(channel->sends, phase.round - RING_SLOTS));
}

/** The peers that wait for this phase. */
PGAS_ANYWHERE bool phase_signals(struct phase phase, const struct channel *channel)
{
    if (phase.role != ROLE_UNPACK)
        return phase.signal == COUNT_ALL || has_round(channel->sends, phase.round);
    return has_round(channel->receives, phase.round + RING_SLOTS) ||
           (channel->local_rank < 0 && has_round(channel->receives, phase.round));
}

/** The bytes of a field that a remote link puts in a @p round. */
PGAS_ANYWHERE int64_t put_bytes_of(const int64_t put_bytes[], const struct channel *channel,
                                   const struct remote_link *remote, int round)
{
    return has_round(channel->sends, round) ? put_bytes[remote->first_put + round - channel->sends.first] : 0;
}

#endif
