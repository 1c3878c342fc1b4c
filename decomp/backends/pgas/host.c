/* The "pgas" backend on the host: the protocol as a state machine, which stops wherever it would wait. */
#include "decomp/copy/host.h"
#include "decomp/backends/pgas/schedule.h"
#include "decomp/backends/refusal.h"
#include "decomp/copy/host_share.h"

#include <stdlib.h>

struct host_state {
    struct schedule schedule;
    struct pgas_peer **peers; /* by link; NULL for a mapped peer */
    char **outputs;           /* by field and link, for a producer */
    uint64_t epoch;
    enum arrival arrival;
    bool all_ready;
    int rounds;
    int phase;
    uint64_t refusal;
};

static uint64_t acquire(const uint64_t *word)
{
    return __atomic_load_n(word, __ATOMIC_ACQUIRE);
}

/** Stores @p value at @p offset in a peer's mailbox, ordered after all that has been stored or put there. */
static void signal_one(const struct call *call, const struct host_state *state, int link, size_t offset,
                       uint64_t value)
{
    const struct channel *channel = &state->schedule.channels[link];

    if (channel->outbox)
        __atomic_store_n((uint64_t *)((char *)channel->outbox + offset), value, __ATOMIC_RELEASE);
    else
        pgas_network_signal(&call->exchange->platform->team.network, state->peers[link], lane_of(offset),
                            channel->outbox_address + offset, value);
}

/** A remote peer that has aborted the call has granted every credit, so more rounds would flood its lane. */
static bool remote_aborted(const struct host_state *state, int link)
{
    const struct channel *channel = &state->schedule.channels[link];

    return !channel->outbox && acquire(&channel->inbox->freed) == stamp(state->epoch, COUNT_ABORTED);
}

static void signal_aborted(const struct call *call, const struct host_state *state, size_t offset)
{
    for (int i = 0; i < call->exchange->traffic.count; i++)
        signal_one(call, state, i, offset, stamp(state->epoch, COUNT_ABORTED));
}

/** Whether @p word has reached @p count. If not, the peer is the one awaited. */
static bool has_reached(struct call *call, const struct host_state *state, const struct channel *channel,
                        const uint64_t *word, uint32_t count)
{
    call->awaited = channel->rank;
    return acquire(word) >= stamp(state->epoch, count);
}

static bool peer_stages(const struct channel *channel)
{
    return acquire(&channel->inbox->ready) & READY_STAGED;
}

static penna_status host_begin(void *own, struct call *call)
{
    struct host_state *state = own;

    state->epoch++;
    state->arrival = schedule_arrival(&state->schedule, call);
    state->all_ready = false;
    state->phase = 0;
    state->refusal = 0;
    for (int i = 0; i < call->exchange->traffic.count; i++) {
        const struct channel *channel = &state->schedule.channels[i];
        const bool staged = arrives_staged(state->arrival, i == call->exchange->traffic.self);
        uint64_t ready = ready_word(state->epoch, call->fields, true);

        if (channel->outbox)
            ready = write_targets(channel, state->epoch, call->fields, staged, call->targets,
                                  call->staging_address);
        else if (call->fields > 0)
            signal_one(call, state, i, sizeof(struct mailbox),
                       call->messages_address + (uint64_t)channel->staging_offset);
        signal_one(call, state, i, offsetof(struct mailbox, ready), ready);
    }
    return PENNA_OK;
}

/** False until every `ready` is here. Then settles which phases follow: none, if a peer does not match. */
static bool await_ready(struct call *call, struct host_state *state)
{
    const int fields = call->fields;
    bool staged = state->arrival != ARRIVE_DIRECT;

    for (int i = 0; i < call->exchange->traffic.count; i++) {
        const struct channel *channel = &state->schedule.channels[i];

        if (!has_reached(call, state, channel, &channel->inbox->ready, 0))
            return false;
        const unsigned theirs = ready_fields(acquire(&channel->inbox->ready), state->epoch);
        if (theirs != (unsigned)fields && !state->refusal)
            state->refusal = refusal_word(channel->rank, theirs, fields);
        staged |= peer_stages(channel);
    }
    if (call->earlier_failed && *call->earlier_failed && !state->refusal)
        state->refusal = refusal_word(call->exchange->platform->group.rank, REFUSAL_INDIRECT, fields);
    state->rounds = staged ? state->schedule.rounds : 0;
    if (state->refusal) {
        signal_aborted(call, state, offsetof(struct mailbox, freed));
        signal_aborted(call, state, offsetof(struct mailbox, filled));
        state->phase = phase_count(state->rounds);
    }
    state->all_ready = true;
    return true;
}

/** Whether a peer that takes part has filled @p count rounds. Notes if it has aborted. */
static bool has_filled(struct call *call, struct host_state *state, const struct channel *channel,
                       uint32_t count)
{
    const struct mailbox *inbox = channel->inbox;

    if (ready_fields(acquire(&inbox->ready), state->epoch) != 0 &&
        !has_reached(call, state, channel, &inbox->filled, count))
        return false;
    if (!state->refusal && acquire(&inbox->filled) == stamp(state->epoch, COUNT_ABORTED))
        state->refusal = refusal_word(channel->rank, REFUSAL_INDIRECT, call->fields);
    return true;
}

static bool await_phase(struct call *call, struct host_state *state, struct phase phase)
{
    const struct link_span links = phase_links_of(&state->schedule.phase_links, phase);

    for (const int32_t *link = links.first; link < links.end; link++) {
        const struct channel *channel = &state->schedule.channels[*link];

        if (!phase_awaits(phase, channel))
            continue;
        if (phase.role == ROLE_UNPACK
                ? !has_filled(call, state, channel, phase.wait)
                : peer_stages(channel) &&
                      !has_reached(call, state, channel, &channel->inbox->freed, phase.wait))
            return false;
    }
    return true;
}

static bool await_all_filled(struct call *call, struct host_state *state)
{
    for (int i = 0; i < call->exchange->traffic.count; i++)
        if (!has_filled(call, state, &state->schedule.channels[i], COUNT_ALL))
            return false;
    return true;
}

static char *find_output(const struct call *call, const struct host_state *state, int link, int field)
{
    const struct channel *channel = &state->schedule.channels[link];

    if (link == call->exchange->traffic.self)
        return call->out[field];
    return pgas_resolve(&call->exchange->platform->team.view, channel->local_rank,
                        mailbox_targets(channel->inbox)[field]);
}

struct phase_copy {
    const struct call *call;
    const struct host_state *state;
    enum role role;
};

static struct box_ends locate_box(const void *data, const struct copy_box *box, int field)
{
    const struct phase_copy *phase = data;
    const struct call *call = phase->call;
    const struct host_state *state = phase->state;
    const enum role role = phase->role;
    const struct channel *channel = &state->schedule.channels[box->link];
    const bool self = box->link == call->exchange->traffic.self;
    const void *from = call->in[field];
    void *to = call->out[field];

    if (role == ROLE_UNPACK) {
        if (state->refusal || (channel->outbox && !arrives_staged(state->arrival, self)))
            return (struct box_ends){0};
        from = channel->outbox ? call->staging : call->messages;
    } else {
        if (peer_stages(channel) != (role == ROLE_PACK))
            return (struct box_ends){0};
        if (!channel->outbox)
            to = (char *)call->messages + state->schedule.remote[box->link].offset;
        else if (role == ROLE_PACK)
            to = pgas_resolve(&call->exchange->platform->team.view, channel->local_rank,
                              *mailbox_targets(channel->inbox));
        else
            to = find_output(call, state, box->link, field);
    }
    return (struct box_ends){from, to};
}

static void copy_phase(const struct call *call, const struct host_state *state, enum role role)
{
    const struct copy_list *copies = &state->schedule.copies;
    const struct copy_section *section = &copies->sections[state->phase];
    const int64_t target_bytes = (role == ROLE_PACK ? section : copies->sections)->bytes;
    const struct phase_copy phase = {call, state, role};
    const struct section_copy copy = {
        .list = copies,
        .section = section,
        .fields = call->fields,
        .streaming = host_should_stream(target_bytes * call->fields),
        .locate = locate_box,
        .data = &phase,
    };

    host_copy_section(&copy);
}

/** Puts a link's part of a packed round from the send ring into the same slot of the remote peer's ring. */
static void put_round(const struct call *call, const struct host_state *state, int link, int round)
{
    const struct schedule *schedule = &state->schedule;
    const struct channel *channel = &schedule->channels[link];
    const struct remote_link *remote = &schedule->remote[link];
    const int64_t bytes = put_bytes_of(schedule->put_bytes, channel, remote, round);
    struct pgas_network *network = &call->exchange->platform->team.network;

    for (int field = 0; field < call->fields && bytes > 0; field++) {
        const uint64_t slot = ring_offset(remote, field, round, schedule->rounds);

        pgas_network_put(
            network, state->peers[link], DATA_LANE, *mailbox_targets(channel->inbox) + slot,
            pgas_network_local(network, call->messages_address + (uint64_t)remote->offset + slot),
            (size_t)bytes);
    }
}

static void put_and_signal(const struct call *call, const struct host_state *state, struct phase phase)
{
    const struct link_span links = phase_links_of(&state->schedule.phase_links, phase);
    const size_t offset =
        phase.role == ROLE_UNPACK ? offsetof(struct mailbox, freed) : offsetof(struct mailbox, filled);

    for (const int32_t *link = links.first; link < links.end; link++) {
        if (!phase_signals(phase, &state->schedule.channels[*link]))
            continue;

        const bool aborted = remote_aborted(state, *link);
        if (phase.role == ROLE_PACK && state->peers[*link] && !aborted)
            put_round(call, state, *link, phase.round);
        if (phase.signal == COUNT_ALL || !aborted)
            signal_one(call, state, *link, offset, stamp(state->epoch, phase.signal));
    }
}

/** A transport may need this rank's progress to send, so a call does not end before its signals have gone.
 *  Those to a peer that refused the call can wait while the lane has room: it has left, and may not answer.
 *  So can credits: a peer that has filled every round needs no more. */
static bool await_sent(struct call *call, const struct host_state *state)
{
    const struct pgas_network *network = &call->exchange->platform->team.network;

    for (int i = 0; i < call->exchange->traffic.count && state->schedule.put_bytes; i++) {
        const struct channel *channel = &state->schedule.channels[i];
        const struct pgas_peer *peer = state->peers[i];
        const uint64_t ready = acquire(&channel->inbox->ready);
        const bool left = (state->refusal || call->fields == 0) && ready >= stamp(state->epoch, 0) &&
                          ready_fields(ready, state->epoch) == 0;

        call->awaited = channel->rank;
        if (peer && !(left ? network->ops->has_room : network->ops->is_idle)(peer->lanes[DATA_LANE]))
            return false;
    }
    return true;
}

/** The host's engines cannot fail. */
static void produce(const struct call *call, const struct host_state *state)
{
    const int links = call->exchange->traffic.count;

    for (int i = 0; i < call->fields * links; i++)
        state->outputs[i] = find_output(call, state, i % links, i / links);
    call->producer->produce(call->producer, (struct peer_outputs){state->outputs, links, NULL});
}

static bool run_phase(struct call *call, struct host_state *state)
{
    const struct phase phase = phase_at(state->phase, state->rounds);

    if (phase.wait && !await_phase(call, state, phase))
        return false;
    if (call->producer && call->fields > 0)
        produce(call, state);
    else
        copy_phase(call, state, phase.role);
    if (phase.signal)
        put_and_signal(call, state, phase);
    state->phase++;
    call->progress++;
    return true;
}

static penna_status host_advance(void *own, struct call *call, bool *done)
{
    struct host_state *state = own;

    if (call->fields == 0) {
        *done = await_sent(call, state);
        return PENNA_OK;
    }
    if (!state->all_ready && !await_ready(call, state))
        return PENNA_OK;
    while (state->phase < phase_count(state->rounds))
        if (!run_phase(call, state))
            return PENNA_OK;
    *done = await_all_filled(call, state) && await_sent(call, state);
    return *done ? refusal_status(state->refusal) : PENNA_OK;
}

static penna_status make_tables(const struct exchange *exchange, struct host_state *state)
{
    const struct pgas_team *team = &exchange->platform->team;
    const struct traffic *traffic = &exchange->traffic;

    state->peers = pgas_calloc((size_t)traffic->count, sizeof(void *));
    state->outputs = pgas_calloc((size_t)traffic->count * (size_t)exchange->fields, sizeof(void *));
    for (int i = 0; i < traffic->count && state->peers; i++)
        if (pgas_local_rank(&team->node, traffic->links[i].rank) < 0)
            state->peers[i] = pgas_network_peer(&team->network, traffic->links[i].rank);
    return state->peers && state->outputs ? PENNA_OK : PENNA_NO_MEMORY;
}

static penna_status host_prepare(const struct exchange *exchange, struct prepared *prepared)
{
    struct host_state *state = prepared->state;

    return schedule_create(&state->schedule, exchange, prepared, HOST_RING_BYTES,
                           make_tables(exchange, state));
}

static void host_release(const struct exchange *exchange, void *own)
{
    struct host_state *state = own;

    schedule_release(&state->schedule, exchange);
    free(state->peers);
    free(state->outputs);
}

const struct backend backend_pgas_host = {
    .name = "pgas",
    .summary = PGAS_BACKEND_SUMMARY,
    .space = &pgas_space_host,
    .buffers = BUFFERS_FOR_NETWORK,
    .needs_mapping = true,
    .crosses_network = true,
    .stores_directly = true,
    .state_bytes = sizeof(struct host_state),
    .prepare = host_prepare,
    .begin = host_begin,
    .advance = host_advance,
    .release = host_release,
};
