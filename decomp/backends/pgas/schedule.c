#include "decomp/backends/pgas/schedule.h"

#include "decomp/backends/packing.h"

#include <stdlib.h>

/** Own cells never pass through a ring unless the call is in place. */
static bool is_staged_link(const struct exchange *exchange, int link)
{
    return link != exchange->traffic.self || exchange->in_place;
}

static bool is_remote(const struct exchange *exchange, const struct link *link)
{
    return pgas_local_rank(&exchange->platform->team.node, link->rank) < 0;
}

/** In place, nothing can be unpacked before everything is packed, so there is one round. */
static int64_t rounds_wanted(const struct exchange *exchange, int64_t ring_bytes)
{
    int64_t received = 0;
    int64_t sent_remote = 0;
    bool any_remote = false;

    for (int i = 0; i < exchange->traffic.count; i++) {
        const struct link *link = &exchange->traffic.links[i];
        const bool remote = is_remote(exchange, link);

        received += is_staged_link(exchange, i) ? link->receives.cells : 0;
        sent_remote += remote ? link->sends.cells : 0;
        any_remote |= remote;
    }
    if (exchange->in_place || (exchange->always_peer_accessible && !any_remote))
        return exchange->in_place;

    const int64_t bytes = max64(received, sent_remote) * (int64_t)exchange->element * exchange->fields;
    return bytes <= ring_bytes ? 1 : min64(MOST_ROUNDS, divide_up(RING_SLOTS * bytes, ring_bytes));
}

/** The slots that each field has in a ring. */
static int64_t schedule_slots(const struct schedule *schedule)
{
    return min64(RING_SLOTS, schedule->rounds);
}

/** A link's ring holds each field in turn, and a field each slot. Both ranks work out the same sizes. */
static int64_t slot_bytes(const struct schedule *schedule, const struct exchange *exchange,
                          const struct move_list *moves)
{
    int64_t largest = 0;

    for (int round = 0; round < schedule->rounds; round++)
        largest = max64(largest, packed_bytes(moves, exchange->element, round, schedule->rounds));
    return round_up(largest, PGAS_ALIGNMENT);
}

/** Sets @p slots to the bytes of each link's slots, for packing and for unpacking. */
static void lay_out_rings(struct schedule *schedule, const struct exchange *exchange,
                          struct prepared *prepared, int64_t slots[][2])
{
    const int64_t ring_slots = schedule_slots(schedule) * exchange->fields;

    for (int i = 0; i < exchange->traffic.count; i++) {
        const struct link *link = &exchange->traffic.links[i];
        int64_t *bytes = is_remote(exchange, link) ? &prepared->message_bytes : &prepared->staging_bytes;

        schedule->channels[i].staging_offset = *bytes;
        if (!is_staged_link(exchange, i))
            continue;
        slots[i][PACK] = slot_bytes(schedule, exchange, &link->sends);
        slots[i][UNPACK] = slot_bytes(schedule, exchange, &link->receives);
        *bytes += slots[i][UNPACK] * ring_slots;
        if (!is_remote(exchange, link))
            continue;
        schedule->remote[i] = (struct remote_link){*bytes, slots[i][PACK]};
        *bytes += slots[i][PACK] * ring_slots;
    }
}

static penna_status count_put_bytes(struct schedule *schedule, const struct exchange *exchange)
{
    const struct traffic *traffic = &exchange->traffic;

    for (int i = 0; i < traffic->count; i++) {
        if (!is_remote(exchange, &traffic->links[i]))
            continue;
        if (!schedule->put_bytes)
            schedule->put_bytes =
                pgas_calloc((size_t)traffic->count * (size_t)schedule->rounds, sizeof(int64_t));
        if (!schedule->put_bytes)
            return PENNA_NO_MEMORY;
        for (int round = 0; round < schedule->rounds; round++)
            schedule->put_bytes[i * schedule->rounds + round] =
                packed_bytes(&traffic->links[i].sends, exchange->element, round, schedule->rounds);
    }
    return PENNA_OK;
}

static penna_status add_link(struct schedule *schedule, const struct exchange *exchange, struct phase phase,
                             int index, const int64_t slots[2])
{
    const struct link *link = &exchange->traffic.links[index];
    const enum packing_direction direction = phase.role == ROLE_PACK ? PACK : UNPACK;
    const struct packing packing = {
        .link = index,
        .element = exchange->element,
        .round = phase.round,
        .rounds = schedule->rounds,
        .offset = phase.round % RING_SLOTS * slots[direction] +
                  (direction == PACK ? 0 : schedule->channels[index].staging_offset),
        .field_stride = slots[direction] * schedule_slots(schedule),
    };

    if (phase.role == ROLE_DIRECT)
        return add_direct_copies(&schedule->copies, &link->sends, exchange->element, index);
    if (!is_staged_link(exchange, index))
        return PENNA_OK;
    return add_packed_copies(&schedule->copies, direction == PACK ? &link->sends : &link->receives, &packing,
                             direction);
}

/** Each rank begins with the peer after itself, so that they do not all store to one at once. */
static penna_status list_copies(struct schedule *schedule, const struct exchange *exchange,
                                int64_t slots[][2])
{
    const struct traffic *traffic = &exchange->traffic;
    penna_status status = count_put_bytes(schedule, exchange);

    for (int index = 0; index < phase_count(schedule->rounds) && status == PENNA_OK; index++) {
        status = copy_list_add_section(&schedule->copies);
        for (int i = 1; i <= traffic->count && status == PENNA_OK; i++) {
            const int link = (traffic->self + i) % traffic->count;

            status = add_link(schedule, exchange, phase_at(index, schedule->rounds), link, slots[link]);
        }
    }
    if (status != PENNA_OK)
        return status;
    return copy_list_compile(&schedule->copies, exchange->platform->copy, &exchange->platform->team.device);
}

penna_status schedule_create(struct schedule *schedule, const struct exchange *exchange,
                             struct prepared *prepared, int64_t ring_bytes, penna_status status)
{
    struct platform *platform = exchange->platform;
    const bool pinned = platform->team.windows.must_pin;
    const size_t links = (size_t)exchange->traffic.count;
    int64_t rounds =
        rounds_wanted(exchange, platform->settings.ring_size ? platform->settings.ring_size : ring_bytes);

    status = pgas_agree_on_largest(&platform->group, status, &rounds, 1);
    if (status != PENNA_OK)
        return status;
    schedule->rounds = (int)rounds;
    prepared->takes_producer = rounds == 0; /* the one phase is then direct */
    schedule->channels = pgas_calloc(links, sizeof *schedule->channels);
    schedule->remote = schedule->channels ? pgas_calloc(links, sizeof *schedule->remote) : NULL;
    int64_t(*slots)[2] = schedule->remote ? pgas_calloc(links, sizeof *slots) : NULL;
    prepared->mailbox_bytes = mailboxes_bytes(exchange, pinned);
    status = slots ? PENNA_OK : PENNA_NO_MEMORY;
    status = prepared->sizing
                 ? pgas_agree(&platform->group, status)
                 : mailboxes_open(exchange, pinned, status, &schedule->mailboxes, schedule->channels);
    if (status == PENNA_OK && slots) {
        lay_out_rings(schedule, exchange, prepared, slots);
        if (!prepared->sizing)
            status = pgas_agree(&platform->group, list_copies(schedule, exchange, slots));
    }
    free(slots);
    return status;
}

void schedule_release(struct schedule *schedule, const struct exchange *exchange)
{
    copy_list_release(&schedule->copies);
    free(schedule->channels);
    free(schedule->remote);
    free(schedule->put_bytes);
    mailboxes_close(exchange, &schedule->mailboxes);
}

enum arrival schedule_arrival(const struct schedule *schedule, struct call *call)
{
    enum arrival arrival = ARRIVE_DIRECT;

    if (call->fields > 0 && call->in_place)
        arrival = ARRIVE_IN_PLACE;
    else if (call->fields > 0 && !call->peer_accessible && call->exchange->traffic.count > 1)
        arrival = ARRIVE_STAGED;
    call->route = arrival == ARRIVE_DIRECT && !schedule->put_bytes ? PENNA_ROUTE_DIRECT : PENNA_ROUTE_STAGED;
    return arrival;
}
