/* The "pgas" backend on the host: the protocol as a state machine, which stops wherever it would wait. */
#include "decomp/copy/host.h"
#include "decomp/backends/pgas/schedule.h"
#include "decomp/backends/refusal.h"

#include <stdlib.h>

/* Small enough to stay in cache between the sender's store and the receiver's load. */
enum { RING_BYTES = 3 << 20 };

struct runner {
    struct schedule schedule;
    struct pgas_peer **peers; /* by link; NULL for one on this node */
    char **outputs;           /* likewise, for a producer */
    uint64_t epoch;
    enum arrival arrival;
    bool greeted; /* all peers are ready */
    int rounds;
    int step;
    uint64_t refusal;
};

static uint64_t acquire(const uint64_t *word)
{
    return __atomic_load_n(word, __ATOMIC_ACQUIRE);
}

/** Raises the word at that @p offset in a peer's mailbox, after all that has been stored or put there. */
static void signal_one(const struct call *call, const struct runner *runner, int link, size_t offset,
                       uint64_t value)
{
    const struct channel *channel = &runner->schedule.channels[link];

    if (channel->outbox)
        __atomic_store_n((uint64_t *)((char *)channel->outbox + offset), value, __ATOMIC_RELEASE);
    else
        pgas_network_signal(&call->exchange->platform->team.network, runner->peers[link], lane_of(offset),
                            channel->outbox_address + offset, value);
}

/** A peer on another node that has given the call up holds nothing back, so rounds would flood its lane. */
static bool is_far_and_void(const struct runner *runner, int link)
{
    const struct channel *channel = &runner->schedule.channels[link];

    return !channel->outbox && acquire(&channel->inbox->freed) == stamp(runner->epoch, COUNT_VOID);
}

static void signal_all(const struct call *call, const struct runner *runner, size_t offset, uint32_t count)
{
    for (int i = 0; i < call->exchange->traffic.count; i++)
        if (count >= COUNT_ALL || !is_far_and_void(runner, i))
            signal_one(call, runner, i, offset, stamp(runner->epoch, count));
}

/** Whether @p word has reached @p count. If not, the peer is the one awaited. */
static bool has_reached(struct call *call, const struct runner *runner, const struct channel *channel,
                        const uint64_t *word, uint32_t count)
{
    call->awaited = channel->rank;
    return acquire(word) >= stamp(runner->epoch, count);
}

static bool peer_stages(const struct channel *channel)
{
    return acquire(&channel->inbox->ready) & READY_STAGED;
}

static penna_status host_begin(void *own, struct call *call)
{
    struct runner *runner = own;

    runner->epoch++;
    runner->arrival = schedule_arrival(&runner->schedule, call);
    runner->greeted = false;
    runner->step = 0;
    runner->refusal = 0;
    for (int i = 0; i < call->exchange->traffic.count; i++) {
        const struct channel *channel = &runner->schedule.channels[i];
        const bool staged = arrives_staged(runner->arrival, i == call->exchange->traffic.self);
        uint64_t ready = ready_word(runner->epoch, call->fields, true);

        if (channel->outbox)
            ready =
                announce(channel, runner->epoch, call->fields, staged, call->targets, call->staging_address);
        else if (call->fields > 0)
            signal_one(call, runner, i, sizeof(struct mailbox),
                       call->messages_address + (uint64_t)channel->staging_offset);
        signal_one(call, runner, i, offsetof(struct mailbox, ready), ready);
    }
    return PENNA_OK;
}

/** Waits for every `ready`, and settles which steps follow: none, if a peer does not match. */
static bool greet(struct call *call, struct runner *runner)
{
    const int fields = call->fields;
    bool staged = runner->arrival != ARRIVE_DIRECT;

    for (int i = 0; i < call->exchange->traffic.count; i++) {
        const struct channel *channel = &runner->schedule.channels[i];

        if (!has_reached(call, runner, channel, &channel->inbox->ready, 0))
            return false;
        const unsigned theirs = ready_fields(acquire(&channel->inbox->ready), runner->epoch);
        if (theirs != (unsigned)fields && !runner->refusal)
            runner->refusal = refusal_word(channel->rank, theirs, fields);
        staged |= peer_stages(channel);
    }
    runner->rounds = staged ? runner->schedule.rounds : 0;
    if (runner->refusal) {
        signal_all(call, runner, offsetof(struct mailbox, freed), COUNT_VOID);
        signal_all(call, runner, offsetof(struct mailbox, filled), COUNT_VOID);
        runner->step = step_count(runner->rounds);
    }
    runner->greeted = true;
    return true;
}

/** Waits for the peers that take part to fill @p count rounds, and notes any that has given up. */
static bool await_filled(struct call *call, struct runner *runner, uint32_t count)
{
    for (int i = 0; i < call->exchange->traffic.count; i++) {
        const struct channel *channel = &runner->schedule.channels[i];
        const struct mailbox *inbox = channel->inbox;

        if (ready_fields(acquire(&inbox->ready), runner->epoch) != 0 &&
            !has_reached(call, runner, channel, &inbox->filled, count))
            return false;
        if (!runner->refusal && acquire(&inbox->filled) == stamp(runner->epoch, COUNT_VOID))
            runner->refusal = refusal_word(channel->rank, REFUSAL_AT_SECOND_HAND, call->fields);
    }
    return true;
}

static bool await_freed(struct call *call, const struct runner *runner, uint32_t count)
{
    for (int i = 0; i < call->exchange->traffic.count; i++) {
        const struct channel *channel = &runner->schedule.channels[i];

        if (peer_stages(channel) && !has_reached(call, runner, channel, &channel->inbox->freed, count))
            return false;
    }
    return true;
}

static char *find_output(const struct call *call, const struct runner *runner, int link, int field)
{
    const struct channel *channel = &runner->schedule.channels[link];

    if (link == call->exchange->traffic.self)
        return call->out[field];
    return pgas_resolve(&call->exchange->platform->team.view, channel->slot,
                        mailbox_targets(channel->inbox)[field]);
}

static void copy_box(const struct call *call, const struct runner *runner, enum role role,
                     const struct copy_box *box, int field, bool streaming)
{
    const struct channel *channel = &runner->schedule.channels[box->link];
    const bool self = box->link == call->exchange->traffic.self;
    const void *from = call->in[field];
    void *to = call->out[field];

    if (role == ROLE_UNPACK) {
        if (runner->refusal || (channel->outbox && !arrives_staged(runner->arrival, self)))
            return;
        from = channel->outbox ? call->staging : call->messages;
    } else {
        if (peer_stages(channel) != (role == ROLE_PACK))
            return;
        if (!channel->outbox)
            to = (char *)call->messages + runner->schedule.far[box->link].offset;
        else if (role == ROLE_PACK)
            to = pgas_resolve(&call->exchange->platform->team.view, channel->slot,
                              *mailbox_targets(channel->inbox));
        else
            to = find_output(call, runner, box->link, field);
    }
    host_copy_field(&runner->schedule.copies, box, field, from, to, streaming);
}

/** Puts a packed round from this rank's rings into the same slots of the rings on other nodes. A slot is
 *  packed again only once the peer has freed it, and by then the put is long over. */
static void put_round(const struct call *call, const struct runner *runner, int round)
{
    const struct schedule *schedule = &runner->schedule;
    struct pgas_network *network = &call->exchange->platform->team.network;

    for (int i = 1; i < call->exchange->traffic.count; i++) {
        const int link = (call->exchange->traffic.self + i) % call->exchange->traffic.count;
        const struct far_link *far = &schedule->far[link];

        if (!runner->peers[link] || is_far_and_void(runner, link))
            continue;
        for (int field = 0; field < call->fields; field++) {
            const uint64_t slot = far_slot(far, field, round, schedule->rounds);

            pgas_network_put(
                network, runner->peers[link], CELL_LANE,
                *mailbox_targets(schedule->channels[link].inbox) + slot,
                pgas_network_local(network, call->messages_address + (uint64_t)far->offset + slot),
                (size_t)schedule->far_bytes[link * schedule->rounds + round]);
        }
    }
}

/** A transport may need this rank's help to send, so a call does not end before its signals have gone.
 *  Those to a peer that refused the call can wait while the lane has room: it has left, and may not answer.
 *  So can credits: a peer that has filled all there is needs no more. */
static bool await_sent(struct call *call, const struct runner *runner)
{
    const struct pgas_network *network = &call->exchange->platform->team.network;

    for (int i = 0; i < call->exchange->traffic.count && runner->schedule.far_bytes; i++) {
        const struct channel *channel = &runner->schedule.channels[i];
        const struct pgas_peer *peer = runner->peers[i];
        const uint64_t ready = acquire(&channel->inbox->ready);
        const bool left = (runner->refusal || call->fields == 0) && ready >= stamp(runner->epoch, 0) &&
                          ready_fields(ready, runner->epoch) == 0;

        call->awaited = channel->rank;
        if (peer && !(left ? network->wire->has_room : network->wire->is_idle)(peer->lanes[CELL_LANE]))
            return false;
    }
    return true;
}

/** The host's engines cannot fail. */
static void produce(const struct call *call, const struct runner *runner, int field)
{
    for (int link = 0; link < call->exchange->traffic.count; link++)
        runner->outputs[link] = find_output(call, runner, link, field);
    call->producer->produce(call->producer, field, runner->outputs);
}

static bool take_step(struct call *call, struct runner *runner)
{
    const struct step step = step_at(runner->step, runner->rounds);
    const struct copy_list *copies = &runner->schedule.copies;
    const struct copy_section *section = &copies->sections[runner->step];
    const int64_t target_bytes = (step.role == ROLE_PACK ? section : copies->sections)->bytes;
    const bool unpacks = step.role == ROLE_UNPACK;
    const struct producer *producer = call->producer;

    if (step.wait &&
        !(unpacks ? await_filled(call, runner, step.wait) : await_freed(call, runner, step.wait)))
        return false;
    for (int field = 0; field < call->fields; field++) {
        if (producer)
            produce(call, runner, field);
        for (size_t i = section->first; i < section->end && !producer; i++)
            copy_box(call, runner, step.role, &copies->boxes[i], field,
                     host_should_stream(target_bytes * call->fields));
    }
    if (step.role == ROLE_PACK && runner->schedule.far_bytes)
        put_round(call, runner, step.round);
    if (step.signal)
        signal_all(call, runner, unpacks ? offsetof(struct mailbox, freed) : offsetof(struct mailbox, filled),
                   step.signal);
    runner->step++;
    call->progress++;
    return true;
}

static penna_status host_advance(void *own, struct call *call, bool *done)
{
    struct runner *runner = own;

    if (call->fields == 0) {
        *done = await_sent(call, runner);
        return PENNA_OK;
    }
    if (!runner->greeted && !greet(call, runner))
        return PENNA_OK;
    while (runner->step < step_count(runner->rounds))
        if (!take_step(call, runner))
            return PENNA_OK;
    *done = await_filled(call, runner, COUNT_ALL) && await_sent(call, runner);
    return *done ? refusal_status(runner->refusal) : PENNA_OK;
}

static penna_status make_tables(const struct exchange *exchange, struct runner *runner)
{
    const struct pgas_team *team = &exchange->platform->team;
    const struct traffic *traffic = &exchange->traffic;

    runner->peers = pgas_calloc((size_t)traffic->count, sizeof(void *));
    runner->outputs = pgas_calloc((size_t)traffic->count, sizeof(void *));
    for (int i = 0; i < traffic->count && runner->peers; i++)
        if (pgas_node_slot(&team->node, traffic->links[i].rank) < 0)
            runner->peers[i] = pgas_network_peer(&team->network, traffic->links[i].rank);
    return runner->peers && runner->outputs ? PENNA_OK : PENNA_NO_MEMORY;
}

static penna_status host_prepare(const struct exchange *exchange, struct prepared *prepared)
{
    struct runner *runner = prepared->state;

    return schedule_create(&runner->schedule, exchange, prepared, RING_BYTES, make_tables(exchange, runner));
}

static void host_release(const struct exchange *exchange, void *own)
{
    struct runner *runner = own;

    schedule_release(&runner->schedule, exchange);
    free(runner->peers);
    free(runner->outputs);
}

const struct backend backend_pgas_host = {
    .name = "pgas",
    .summary = PGAS_BACKEND_SUMMARY,
    .space = &pgas_space_host,
    .buffers = BUFFERS_FOR_NETWORK,
    .needs_mapping = true,
    .crosses_network = true,
    .stores_directly = true,
    .state_bytes = sizeof(struct runner),
    .prepare = host_prepare,
    .begin = host_begin,
    .advance = host_advance,
    .release = host_release,
};
