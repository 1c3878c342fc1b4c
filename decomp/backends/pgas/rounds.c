#include "decomp/backends/pgas/rounds.h"

#include "decomp/backends/packing.h"
#include "decomp/backends/pgas/short_rows.h"

/* A batch has so many peers, if a slot has room for a put of the usual size from each. */
enum { PEERS_AT_ONCE = 4, USUAL_PUT_BYTES = 4 * LEAST_PUT_BYTES };

bool link_is_staged(const struct exchange *exchange, bool has_short_rows, const struct link *link)
{
    const bool is_own = link == &exchange->traffic.links[exchange->traffic.self];

    return exchange->in_place || link_is_remote(exchange, link) ||
           (!is_own && (has_short_rows || exchange->narrow_wire || !exchange->always_peer_accessible));
}

/** In place, nothing can be unpacked before everything is packed, so there is one round. */
static int64_t rounds_wanted(const struct exchange *exchange, bool has_short_rows, int64_t ring_bytes)
{
    const struct traffic *traffic = &exchange->traffic;
    int64_t received = 0;
    int64_t sent_remote = 0;
    bool any_remote = false;

    for (const struct link *link = traffic->links; link < traffic->links + traffic->count; link++) {
        const bool remote = link_is_remote(exchange, link);

        received += link_is_staged(exchange, has_short_rows, link) ? link->receives.cells : 0;
        sent_remote += remote ? link->sends.cells : 0;
        any_remote |= remote;
    }
    if (exchange->in_place ||
        (exchange->always_peer_accessible && !any_remote && !has_short_rows && !exchange_narrows(exchange)))
        return exchange->in_place;

    const int64_t bytes = max64(received, sent_remote) * (int64_t)wire_element(exchange) * exchange->fields;
    return bytes <= ring_bytes ? 1 : min64(MOST_ROUNDS, divide_up(RING_SLOTS * bytes, ring_bytes));
}

struct round_needs rounds_needed(const struct exchange *exchange, int64_t ring_bytes)
{
    const struct link *links = exchange->traffic.links;
    const int64_t setting = exchange->platform->settings.ring_size;
    struct round_needs needs = {.ring_bytes = setting ? setting : ring_bytes,
                                .peers = exchange->traffic.count - 1,
                                .has_short_rows = stores_short_rows(exchange)};

    needs.rounds = rounds_wanted(exchange, needs.has_short_rows, needs.ring_bytes);
    needs.span = links[needs.peers].rank - links[0].rank;
    for (int i = 0; i < needs.peers; i++)
        needs.closeness = max64(needs.closeness, INT32_MAX - (links[i + 1].rank - links[i].rank));
    return needs;
}

struct rounds rounds_for(struct round_needs agreed)
{
    const int64_t step = INT32_MAX - agreed.closeness;
    const int64_t slot_bytes = agreed.ring_bytes / RING_SLOTS;
    const int64_t at_once = max64(1, min64(PEERS_AT_ONCE, slot_bytes / USUAL_PUT_BYTES));
    const int64_t batches = max64(1, min64(agreed.rounds, divide_up(agreed.peers, at_once)));

    return (struct rounds){
        .count = (int)(batches * min64(divide_up(agreed.rounds, batches), MOST_ROUNDS / batches)),
        .batches = (int)batches,
        .span = agreed.span,
        .step = step,
        .is_regular = agreed.span <= step * agreed.peers,
        .has_short_rows = agreed.has_short_rows,
        .least_put_bytes =
            min64(LEAST_PUT_BYTES, slot_bytes / (PEERS_AT_ONCE * USUAL_PUT_BYTES / LEAST_PUT_BYTES)),
    };
}

/** In a row or a column of a process grid, the distances are the multiples of a step, up to the span. Other
 *  peers come in clusters, which only a hash spreads over the batches at both ends. */
static int batch_of(const struct rounds *rounds, int sender, int receiver)
{
    const int64_t distance = receiver - sender + (receiver > sender ? 0 : rounds->span + rounds->step);
    const uint64_t golden = 0x9e3779b97f4a7c15;
    const uint64_t mixed = (uint64_t)distance * golden;

    if (rounds->is_regular)
        return (int)((distance - rounds->step) * rounds->batches / rounds->span);
    return (int)(((mixed ^ mixed >> 32) * golden >> 32) * (uint64_t)rounds->batches >> 32);
}

static bool has_large_puts(const struct rounds *rounds, const struct exchange *exchange,
                           const struct move_list *moves, int count)
{
    for (int round = 0; round < count; round++)
        if (packed_bytes(moves, wire_element(exchange), round, count) < rounds->least_put_bytes)
            return false;
    return true;
}

struct round_range rounds_of_link(const struct rounds *rounds, const struct exchange *exchange,
                                  const struct link *link, bool sends)
{
    const int rank = exchange->traffic.links[exchange->traffic.self].rank;
    const struct move_list *moves = sends ? &link->sends : &link->receives;
    int count = rounds->count / rounds->batches;

    if (rounds->count <= 1) /* in place, a rank waits for its own reads by its own link */
        return (struct round_range){0, (int16_t)rounds->count};
    if (moves->count == 0 || !link_is_staged(exchange, rounds->has_short_rows, link))
        return (struct round_range){0};

    const int first =
        count * (sends ? batch_of(rounds, rank, link->rank) : batch_of(rounds, link->rank, rank));
    while (count > 1 && link_is_remote(exchange, link) && !has_large_puts(rounds, exchange, moves, count))
        count--;
    return (struct round_range){(int16_t)first, (int16_t)(first + count)};
}
