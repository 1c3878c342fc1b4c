#include "decomp/backends/pgas/schedule.h"

#include "decomp/backends/packing.h"
#include "decomp/backends/pgas/rounds.h"

#include <stdlib.h>

/** The slots that each field has in a ring. A ring holds each field in turn, a field each slot, and a slot
 * the part of each link of a batch. */
static int64_t schedule_slots(const struct schedule *schedule)
{
    return min64(RING_SLOTS, schedule->rounds);
}

/** Of a field, in a @p round of the @p range in which a @p link @p sends, or receives. */
static int64_t round_bytes(const struct exchange *exchange, int link, bool sends, struct round_range range,
                           int round)
{
    const struct link *moves = &exchange->traffic.links[link];

    return packed_bytes(sends ? &moves->sends : &moves->receives, link_element(exchange, link),
                        round - range.first, range.end - range.first);
}

/** Takes a link's part of a slot, of which @p used has what each batch has taken so far. Returns its offset.
 */
static int64_t take_part(struct schedule *schedule, const struct exchange *exchange, int link, bool sends,
                         int64_t used[])
{
    const struct round_range range =
        sends ? schedule->channels[link].sends : schedule->channels[link].receives;
    const int64_t offset = used[range.first];
    int64_t *slot_bytes = &schedule->slot_bytes[link_is_remote(exchange, &exchange->traffic.links[link])];
    int64_t largest = 0;

    for (int round = range.first; round < range.end; round++)
        largest = max64(largest, round_bytes(exchange, link, sends, range, round));
    used[range.first] += round_up(largest, PGAS_ALIGNMENT);
    *slot_bytes = max64(*slot_bytes, used[range.first]);
    return offset;
}

/** Gives each link its rounds and its parts of the slots, and sets the `slot_bytes` that this rank needs. */
static penna_status lay_out_slots(struct schedule *schedule, const struct exchange *exchange,
                                  struct rounds rounds)
{
    const struct traffic *traffic = &exchange->traffic;
    int64_t received[2][MOST_ROUNDS] = {{0}};
    int64_t sent[MOST_ROUNDS] = {0};

    schedule->rounds = rounds.count;
    schedule->has_short_rows = rounds.has_short_rows;
    schedule->channels = pgas_calloc((size_t)traffic->count, sizeof *schedule->channels);
    schedule->remote = pgas_calloc((size_t)traffic->count, sizeof *schedule->remote);
    if (!schedule->channels || !schedule->remote)
        return PENNA_NO_MEMORY;
    for (int i = 0; i < traffic->count; i++) {
        const struct link *link = &traffic->links[i];
        const bool remote = link_is_remote(exchange, link);
        struct channel *channel = &schedule->channels[i];

        channel->sends = rounds_of_link(&rounds, exchange, link, true);
        channel->receives = rounds_of_link(&rounds, exchange, link, false);
        if (link_is_staged(exchange, rounds.has_short_rows, link))
            channel->staging_offset = take_part(schedule, exchange, i, false, received[remote]);
        if (!remote)
            continue;
        schedule->remote[i].offset = take_part(schedule, exchange, i, true, sent);
        schedule->remote[i].first_put = schedule->puts;
        schedule->puts += max64(1, channel->sends.end - channel->sends.first);
    }
    return PENNA_OK;
}

/** Once the `slot_bytes` are agreed. The send ring follows the receive ring. */
static void size_rings(struct schedule *schedule, const struct exchange *exchange, struct prepared *prepared,
                       struct round_needs agreed)
{
    const int64_t slots = schedule_slots(schedule) * exchange->fields;

    prepared->takes_producer = schedule->rounds == 0; /* the one phase is then direct */
    prepared->has_short_rows = schedule->has_short_rows;
    prepared->mailbox_bytes =
        mailboxes_bytes(exchange, agreed.peers + 1, exchange->platform->team.windows.must_pin);
    prepared->staging_bytes = slots * schedule->slot_bytes[false];
    prepared->message_bytes = 2 * slots * schedule->slot_bytes[true];
    for (int i = 0; i < exchange->traffic.count; i++) {
        schedule->remote[i].offset += prepared->message_bytes / 2;
        schedule->remote[i].slot_bytes = schedule->slot_bytes[true];
    }
}

static penna_status count_put_bytes(struct schedule *schedule, const struct exchange *exchange)
{
    if (schedule->puts == 0)
        return PENNA_OK;
    schedule->put_bytes = pgas_calloc((size_t)schedule->puts, sizeof *schedule->put_bytes);
    if (!schedule->put_bytes)
        return PENNA_NO_MEMORY;
    for (int i = 0; i < exchange->traffic.count; i++) {
        const struct link *link = &exchange->traffic.links[i];
        const struct round_range range = schedule->channels[i].sends;

        for (int round = range.first; round < range.end && link_is_remote(exchange, link); round++)
            schedule->put_bytes[schedule->remote[i].first_put + round - range.first] =
                round_bytes(exchange, i, true, range, round);
    }
    return PENNA_OK;
}

static penna_status add_link(struct schedule *schedule, const struct exchange *exchange, struct phase phase,
                             int index)
{
    const struct link *link = &exchange->traffic.links[index];
    const struct channel *channel = &schedule->channels[index];
    const bool packs = phase.role == ROLE_PACK;
    const struct round_range range = packs ? channel->sends : channel->receives;

    if (phase.role == ROLE_DIRECT)
        return link_is_remote(exchange, link) || link_narrows(exchange, index)
                   ? PENNA_OK
                   : add_direct_copies(&schedule->copies, &link->sends, exchange->element, index);
    if (!has_round(range, phase.round) || !link_is_staged(exchange, schedule->has_short_rows, link))
        return PENNA_OK;

    const int64_t slot_bytes = schedule->slot_bytes[link_is_remote(exchange, link)];
    const struct packing packing = {
        .link = index,
        .element = exchange->element,
        .round = phase.round - range.first,
        .rounds = range.end - range.first,
        .offset = phase.round % RING_SLOTS * slot_bytes + (packs ? 0 : channel->staging_offset),
        .field_stride = slot_bytes * schedule_slots(schedule),
        .narrows = link_narrows(exchange, index),
    };
    return add_packed_copies(&schedule->copies, packs ? &link->sends : &link->receives, &packing,
                             packs ? PACK : UNPACK);
}

static penna_status list_copies(struct schedule *schedule, const struct exchange *exchange)
{
    penna_status status = count_put_bytes(schedule, exchange);

    if (status == PENNA_OK)
        status = phase_links_create(&schedule->phase_links, &exchange->traffic, schedule->channels,
                                    schedule->rounds);
    for (int index = 0; index < phase_count(schedule->rounds) && status == PENNA_OK; index++) {
        const struct phase phase = phase_at(index, schedule->rounds);
        const struct link_span links = phase_links_of(&schedule->phase_links, phase);

        status = copy_list_add_section(&schedule->copies);
        for (const int32_t *link = links.first; link < links.end && status == PENNA_OK; link++)
            status = add_link(schedule, exchange, phase, *link);
    }
    return status;
}

penna_status schedule_create(struct schedule *schedule, const struct exchange *exchange,
                             struct prepared *prepared, int64_t ring_bytes, penna_status status)
{
    struct platform *platform = exchange->platform;
    struct round_needs needs = rounds_needed(exchange, ring_bytes);

    status =
        pgas_agree_on_largest(&platform->group, status, (int64_t *)&needs, sizeof needs / sizeof(int64_t));
    if (status == PENNA_OK)
        status = pgas_agree_on_largest(&platform->group, lay_out_slots(schedule, exchange, rounds_for(needs)),
                                       schedule->slot_bytes, PGAS_COUNT(schedule->slot_bytes));
    if (status != PENNA_OK)
        return status;
    size_rings(schedule, exchange, prepared, needs);
    if (prepared->sizing)
        return PENNA_OK;
    status = mailboxes_open(exchange, platform->team.windows.must_pin, PENNA_OK, &schedule->mailboxes,
                            schedule->channels);
    if (status != PENNA_OK)
        return status;
    status = list_copies(schedule, exchange);
    if (status == PENNA_OK)
        status = copy_list_compile(&schedule->copies, platform->copy, &platform->team.device);
    return pgas_agree(&platform->group, status);
}

penna_status schedule_predict(struct schedule *schedule, const struct exchange *exchange,
                              struct prepared *prepared, int64_t ring_bytes)
{
    const struct round_needs needs = rounds_needed(exchange, ring_bytes);
    const penna_status status = lay_out_slots(schedule, exchange, rounds_for(needs));

    if (status != PENNA_OK)
        return status;
    size_rings(schedule, exchange, prepared, needs);
    return list_copies(schedule, exchange);
}

void schedule_release(struct schedule *schedule, const struct exchange *exchange)
{
    copy_list_release(&schedule->copies);
    free(schedule->channels);
    free(schedule->remote);
    free(schedule->put_bytes);
    free(schedule->phase_links.links);
    free(schedule->phase_links.starts);
    mailboxes_close(exchange, &schedule->mailboxes);
}

enum arrival schedule_arrival(const struct schedule *schedule, struct call *call)
{
    enum arrival arrival = ARRIVE_DIRECT;

    if (call->fields > 0 && call->in_place)
        arrival = ARRIVE_IN_PLACE;
    else if (call->fields > 0 && (!call->peer_accessible || schedule->has_short_rows) &&
             call->exchange->traffic.count > 1)
        arrival = ARRIVE_STAGED;
    call->route = arrival == ARRIVE_DIRECT && !schedule->put_bytes ? PENNA_ROUTE_DIRECT : PENNA_ROUTE_STAGED;
    return arrival;
}
