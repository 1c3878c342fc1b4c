#include "decomp/backends/messages.h"

#include "decomp/backends/packing.h"
#include "decomp/geometry/pieces.h"

#include <stdlib.h>

/* Then come a section to pack and one to unpack for each round. */
enum { COPY_OWN, PACK_OWN, UNPACK_OWN, OWN_SECTIONS };
enum { ROUND_BYTES = 4 << 20 };

static const struct move_list *moves_of(const struct link *link, int dir)
{
    return dir == SEND ? &link->sends : &link->receives;
}

penna_status messages_count_rounds(const struct exchange *exchange, const struct backend *backend,
                                   int *rounds)
{
    const int64_t setting = exchange->platform->settings.ring_size;
    int64_t cells = 0;

    for (int i = 0; i < exchange->traffic.count; i++)
        cells += i == exchange->traffic.self ? 0 : exchange->traffic.links[i].sends.cells;

    int64_t wanted = divide_up(cells * (int64_t)wire_element(exchange) * exchange->fields,
                               setting ? setting : ROUND_BYTES);
    const penna_status status = backend->pipelined
                                    ? pgas_agree_on_largest(&exchange->platform->group, PENNA_OK, &wanted, 1)
                                    : PENNA_OK;
    *rounds = backend->pipelined ? (int)max64(1, min64(MOST_MESSAGE_ROUNDS, wanted)) : 1;
    return status;
}

/** Where the link's cells lie in the array, if they lie there just as they would when packed. */
static int64_t array_offset(const struct move_list *moves, int dir, size_t element, int64_t field_bytes)
{
    if (moves->count != 1)
        return IN_BUFFER;

    struct move move = moves->moves[0];
    const struct view packed = packed_view(&move, 0);
    move.from = dir == SEND ? move.from : move.to;
    move.to = packed;

    const struct copy_box box = copy_box_of(&move, element);
    return box.run == field_bytes ? box.from.offset : IN_BUFFER;
}

/** Own cells have room, among what is received, only if a call may be in place or the rules ask. */
static void lay_out(struct messages *messages, const struct exchange *exchange, struct message_rules rules)
{
    const bool from_arrays = rules.from_arrays && rules.rounds == 1 && exchange->fields == 1 &&
                             !exchange->in_place && !exchange_narrows(exchange);
    int64_t end = 0;

    for (int dir = SEND; dir <= RECEIVE; dir++) {
        messages->halves[dir] = end;
        for (int i = 0; i < rules.rounds * messages->links; i++) {
            const int round = i / messages->links;
            const int link = i % messages->links;
            const struct move_list *moves = moves_of(&exchange->traffic.links[link], dir);
            struct message_chunk *chunk = messages_chunk(messages, round, link, dir);
            int64_t bytes = packed_bytes(moves, wire_element(exchange), round, rules.rounds);

            if (link == exchange->traffic.self && !rules.pads_self)
                bytes = dir == RECEIVE && round == 0 && exchange->in_place
                            ? packed_bytes(moves, exchange->element, 0, 1)
                            : 0;
            *chunk = (struct message_chunk){end, round_up(bytes, rules.alignment), IN_BUFFER};
            if (from_arrays && bytes > 0)
                chunk->array_offset = array_offset(moves, dir, exchange->element, chunk->field_bytes);
            end += chunk->field_bytes * exchange->fields;
        }
        end = round_up(end + 1, max64(PGAS_ALIGNMENT, rules.alignment)); /* MPI wants two addresses */
    }
    messages->bytes = end;
}

static penna_status add_own(struct messages *messages, const struct exchange *exchange, int section)
{
    const int self = exchange->traffic.self;
    const struct move_list *moves = &exchange->traffic.links[self].sends;
    const struct message_chunk *chunk = messages_chunk(messages, 0, self, RECEIVE);
    const struct packing packing = {self, exchange->element, 0, 1, chunk->offset, chunk->field_bytes, false};

    if (section == COPY_OWN)
        return add_direct_copies(&messages->copies, moves, exchange->element, self);
    if (!exchange->in_place)
        return PENNA_OK;
    return add_packed_copies(&messages->copies, moves, &packing, section == PACK_OWN ? PACK : UNPACK);
}

static penna_status add_peers(struct messages *messages, const struct exchange *exchange, int round, int dir)
{
    penna_status status = PENNA_OK;

    for (int link = 0; link < messages->links && status == PENNA_OK; link++) {
        const struct message_chunk *chunk = messages_chunk(messages, round, link, dir);
        const struct packing packing = {
            .link = link,
            .element = exchange->element,
            .round = round,
            .rounds = messages->rounds,
            .offset = chunk->offset,
            .field_stride = chunk->field_bytes,
            .narrows = link_narrows(exchange, link),
        };

        if (link != exchange->traffic.self && chunk->array_offset == IN_BUFFER)
            status = add_packed_copies(&messages->copies, moves_of(&exchange->traffic.links[link], dir),
                                       &packing, dir == SEND ? PACK : UNPACK);
    }
    return status;
}

penna_status messages_create(struct messages *messages, const struct exchange *exchange,
                             struct message_rules rules)
{
    penna_status status = PENNA_OK;

    *messages = (struct messages){.rounds = rules.rounds, .links = exchange->traffic.count};
    messages->chunks =
        pgas_calloc((size_t)messages->links, 2 * (size_t)rules.rounds * sizeof *messages->chunks);
    if (!messages->chunks)
        return PENNA_NO_MEMORY;
    lay_out(messages, exchange, rules);
    for (int section = 0; section < OWN_SECTIONS + 2 * rules.rounds && status == PENNA_OK; section++) {
        const int step = section - OWN_SECTIONS;

        status = copy_list_add_section(&messages->copies);
        if (status == PENNA_OK)
            status = step < 0 ? add_own(messages, exchange, section)
                              : add_peers(messages, exchange, step / 2, step % 2);
    }
    if (status != PENNA_OK)
        return status;
    return copy_list_compile(&messages->copies, exchange->platform->copy, &exchange->platform->team.device);
}

void messages_release(struct messages *messages)
{
    copy_list_release(&messages->copies);
    free(messages->chunks);
}

static penna_status copy(const struct messages *messages, const struct call *call, int section, int dir)
{
    void *buffer[PENNA_MAX_FIELDS];
    const struct copy_run run = {
        .section = section,
        .fields = call->fields,
        .from = dir == SEND ? call->in : buffer,
        .to = dir == SEND && section != COPY_OWN ? buffer : call->out,
        .call_failed = dir == SEND ? NULL : messages->call_failed,
        .stream = call->stream,
    };

    for (int field = 0; field < call->fields; field++)
        buffer[field] = call->messages;
    return copy_list_run(&messages->copies, &run);
}

penna_status messages_pack(const struct messages *messages, const struct call *call, int round)
{
    return copy(messages, call, OWN_SECTIONS + 2 * round + SEND, SEND);
}

penna_status messages_copy_own(const struct messages *messages, const struct call *call)
{
    return copy(messages, call, call->in_place ? PACK_OWN : COPY_OWN, SEND);
}

penna_status messages_unpack(const struct messages *messages, const struct call *call, int round)
{
    const penna_status status =
        round == 0 && call->in_place ? copy(messages, call, UNPACK_OWN, RECEIVE) : PENNA_OK;

    return status == PENNA_OK ? copy(messages, call, OWN_SECTIONS + 2 * round + RECEIVE, RECEIVE) : status;
}
