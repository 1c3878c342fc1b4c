/* Pack, MPI_Ialltoallv, unpack. MPI sees the backend's own buffer, and never an array or the heap. */
#include "decomp/backends/backend.h"
#include "decomp/backends/packing.h"
#include "decomp/backends/refusal.h"

#include <limits.h>
#include <stdlib.h>

/* A call out of place copies its own cells once. In place, it packs them where they will be unpacked. */
enum { PACK_PEERS, UNPACK_PEERS, COPY_OWN, PACK_OWN, UNPACK_OWN, SECTIONS };
enum { SEND, RECEIVE };

struct alltoall {
    MPI_Comm comm; /* the ranks that are joined by traffic */
    int size;
    MPI_Datatype unit; /* so large that MPI's int can count the whole buffer */
    int64_t unit_bytes;
    int64_t halves[2]; /* where what is sent, and what is received, begin in the buffer */
    struct copy_list copies;
    void *packed; /* event */

    /* By rank in `comm`, all in one allocation. */
    int *ranks; /* in the context */
    int *fields;
    int *field_units[2];
    int *counts[2];
    int *offsets[2];

    int my_fields;
    bool sending;
    MPI_Request request;
};

enum { TABLES = 8 };

static const struct move_list *moves_of(const struct link *link, int way)
{
    return way == SEND ? &link->sends : &link->receives;
}

static int position_of(const struct alltoall *state, int rank)
{
    int position = 0;

    while (state->ranks[position] != rank)
        position++;
    return position;
}

/** Collective. A transpose's rows or columns each get a communicator; other traffic shares one. */
static penna_status find_colour(struct exchange *exchange, penna_status status, int *colour)
{
    struct pgas_group *group = &exchange->platform->group;
    const struct traffic *traffic = &exchange->traffic;
    int *colours = status == PENNA_OK ? pgas_calloc((size_t)group->size, sizeof *colours) : NULL;
    int64_t mixed = 0;

    *colour = traffic->links[0].rank;
    status = pgas_agree(group, colours ? PENNA_OK : PENNA_NO_MEMORY);
    if (status == PENNA_OK)
        status =
            pgas_mpi(MPI_Allgather(colour, 1, MPI_INT, colours, 1, MPI_INT, group->comm), "MPI_Allgather");
    for (int i = 0; i < traffic->count && status == PENNA_OK; i++)
        mixed |= colours[traffic->links[i].rank] != *colour;
    free(colours);
    status = pgas_agree_on_largest(group, status, &mixed, 1);
    *colour = mixed ? 0 : *colour;
    return status;
}

static penna_status make_communicator(struct exchange *exchange, struct alltoall *state, int colour)
{
    struct pgas_group *group = &exchange->platform->group;
    penna_status status =
        pgas_mpi(MPI_Comm_split(group->comm, colour, group->rank, &state->comm), "MPI_Comm_split");

    if (status == PENNA_OK) {
        MPI_Comm_size(state->comm, &state->size);
        state->ranks = pgas_calloc((size_t)state->size, TABLES * sizeof(int));
        status = state->ranks ? PENNA_OK : PENNA_NO_MEMORY;
    }
    status = pgas_agree(group, status);
    if (status != PENNA_OK)
        return status;

    const ptrdiff_t size = state->size;
    state->fields = state->ranks + size;
    for (int way = SEND; way <= RECEIVE; way++) {
        state->field_units[way] = state->ranks + (2 + way) * size;
        state->counts[way] = state->ranks + (4 + way) * size;
        state->offsets[way] = state->ranks + (6 + way) * size;
    }
    return pgas_mpi(MPI_Allgather(&group->rank, 1, MPI_INT, state->ranks, 1, MPI_INT, state->comm),
                    "MPI_Allgather");
}

static penna_status choose_unit(struct exchange *exchange, struct alltoall *state, penna_status status)
{
    int64_t bytes = 0;

    for (int i = 0; i < exchange->traffic.count; i++)
        bytes += exchange->traffic.links[i].sends.cells + exchange->traffic.links[i].receives.cells;
    bytes *= (int64_t)exchange->element * exchange->fields;
    status = pgas_agree_on_largest(&exchange->platform->group, status, &bytes, 1);
    if (status != PENNA_OK)
        return status;
    for (state->unit_bytes = 16; bytes / state->unit_bytes > INT_MAX / 2;)
        state->unit_bytes *= 2;
    status =
        pgas_mpi(MPI_Type_contiguous((int)state->unit_bytes, MPI_BYTE, &state->unit), "MPI_Type_contiguous");
    return status == PENNA_OK ? pgas_mpi(MPI_Type_commit(&state->unit), "MPI_Type_commit") : status;
}

/** Lays out what is sent and then what is received. Own cells lie among the latter, and are not counted. */
static void lay_out_buffer(struct exchange *exchange, struct alltoall *state)
{
    for (int way = SEND; way <= RECEIVE; way++) {
        int end = 0;

        for (int i = 0; i < exchange->traffic.count; i++) {
            const struct link *link = &exchange->traffic.links[i];
            const int position = position_of(state, link->rank);
            const int64_t bytes = moves_of(link, way)->cells * (int64_t)exchange->element;

            if (i == exchange->traffic.self && (way == SEND || !exchange->in_place))
                continue;
            state->field_units[way][position] = (int)divide_up(bytes, state->unit_bytes);
            state->offsets[way][position] = end;
            end += state->field_units[way][position] * exchange->fields;
        }
        state->halves[way] = exchange->message_bytes;
        exchange->message_bytes +=
            round_up(end * state->unit_bytes + 1, PGAS_ALIGNMENT); /* never the same address */
    }
}

static penna_status add_link(const struct exchange *exchange, struct alltoall *state, int section, int index)
{
    const struct link *link = &exchange->traffic.links[index];
    const int position = position_of(state, link->rank);
    const int way = section == PACK_PEERS ? SEND : RECEIVE;
    const struct packing packing = {
        .element = exchange->element,
        .rounds = 1,
        .offset = state->halves[way] + state->offsets[way][position] * state->unit_bytes,
        .field_stride = state->field_units[way][position] * state->unit_bytes,
    };

    if ((index == exchange->traffic.self) != (section >= COPY_OWN) ||
        (section > COPY_OWN && !exchange->in_place))
        return PENNA_OK;
    if (section == COPY_OWN)
        return add_direct_copies(&state->copies, &link->sends, exchange->element, index);
    return add_packed_copies(&state->copies, moves_of(link, way), &packing,
                             section == PACK_PEERS || section == PACK_OWN ? PACK : UNPACK);
}

static penna_status list_copies(struct exchange *exchange, struct alltoall *state)
{
    penna_status status = PENNA_OK;

    lay_out_buffer(exchange, state);
    for (int section = 0; section < SECTIONS && status == PENNA_OK; section++) {
        status = copy_list_add_section(&state->copies);
        for (int i = 0; i < exchange->traffic.count && status == PENNA_OK; i++)
            status = add_link(exchange, state, section, i);
    }
    if (status != PENNA_OK)
        return status;
    return copy_list_compile(&state->copies, exchange->platform->copy, &exchange->platform->team.device);
}

static penna_status alltoall_prepare(struct exchange *exchange)
{
    struct alltoall *state = pgas_calloc(1, sizeof *state);
    int colour = 0;

    exchange->state = state;
    if (state)
        *state =
            (struct alltoall){.comm = MPI_COMM_NULL, .unit = MPI_DATATYPE_NULL, .request = MPI_REQUEST_NULL};
    penna_status status = find_colour(exchange, state ? PENNA_OK : PENNA_NO_MEMORY, &colour);
    if (status != PENNA_OK || !state)
        return status;
    status = choose_unit(exchange, state, make_communicator(exchange, state, colour));
    if (status == PENNA_OK)
        status = list_copies(exchange, state);
    if (status == PENNA_OK)
        status = exchange->platform->team.space->create_event(&state->packed);
    return pgas_agree(&exchange->platform->group, status);
}

static penna_status copy(const struct exchange *exchange, int section)
{
    const struct alltoall *state = exchange->state;
    const struct call *call = &exchange->call;
    const bool unpacks = section == UNPACK_PEERS || section == UNPACK_OWN;
    const bool packs = section == PACK_PEERS || section == PACK_OWN;
    void *buffer[PENNA_MAX_FIELDS];

    for (int field = 0; field < call->fields; field++)
        buffer[field] = call->messages;
    return copy_list_run(&state->copies, section, call->fields, unpacks ? buffer : call->in,
                         packs ? buffer : call->out, call->stream);
}

/* The ranks compare their numbers of fields while they pack, since MPI must never see them differ. */
static penna_status alltoall_begin(struct exchange *exchange)
{
    struct alltoall *state = exchange->state;

    exchange->route = PENNA_ROUTE_MESSAGES;
    exchange->awaited = PGAS_UNKNOWN_RANK;
    state->sending = false;
    state->my_fields = exchange->call.fields;
    penna_status status = pgas_mpi(MPI_Iallgather(&state->my_fields, 1, MPI_INT, state->fields, 1, MPI_INT,
                                                  state->comm, &state->request),
                                   "MPI_Iallgather");
    if (status != PENNA_OK || state->my_fields == 0)
        return status;
    status = copy(exchange, PACK_PEERS);
    if (status == PENNA_OK && exchange->call.in_place)
        status = copy(exchange, PACK_OWN);
    return status == PENNA_OK ? exchange->platform->team.space->record(state->packed, exchange->call.stream)
                              : status;
}

static penna_status send(struct exchange *exchange, struct alltoall *state)
{
    const int self = exchange->platform->group.rank;
    char *buffer = exchange->call.messages;

    for (int i = 0; i < state->size; i++) {
        if (state->fields[i] != state->my_fields)
            return refusal_status(
                refusal_word(state->ranks[i], (unsigned)state->fields[i], state->my_fields));
        for (int way = SEND; way <= RECEIVE; way++)
            state->counts[way][i] =
                state->ranks[i] == self ? 0 : state->field_units[way][i] * state->my_fields;
    }
    state->sending = true;
    exchange->steps++;
    const penna_status status =
        pgas_mpi(MPI_Ialltoallv(buffer, state->counts[SEND], state->offsets[SEND], state->unit,
                                buffer + state->halves[RECEIVE], state->counts[RECEIVE],
                                state->offsets[RECEIVE], state->unit, state->comm, &state->request),
                 "MPI_Ialltoallv");
    return status == PENNA_OK ? copy(exchange, exchange->call.in_place ? UNPACK_OWN : COPY_OWN) : status;
}

static penna_status alltoall_advance(struct exchange *exchange, bool *done)
{
    struct alltoall *state = exchange->state;
    bool packed = false;
    int arrived = 0;
    penna_status status = pgas_mpi(MPI_Test(&state->request, &arrived, MPI_STATUS_IGNORE), "MPI_Test");

    if (status != PENNA_OK || !arrived)
        return status;
    *done = state->sending || state->my_fields == 0;
    if (*done)
        return state->sending ? copy(exchange, UNPACK_PEERS) : PENNA_OK;
    status = exchange->platform->team.space->test(state->packed, &packed);
    return status == PENNA_OK && packed ? send(exchange, state) : status;
}

static void alltoall_release(struct exchange *exchange)
{
    struct alltoall *state = exchange->state;

    if (!state)
        return;
    copy_list_release(&state->copies);
    exchange->platform->team.space->destroy_event(state->packed);
    if (state->request != MPI_REQUEST_NULL) {
        /* A collective cannot be cancelled, so what it may still touch is left to it. */
        exchange->platform->group.abandoned = true;
        return;
    }
    if (state->unit != MPI_DATATYPE_NULL)
        MPI_Type_free(&state->unit);
    if (state->comm != MPI_COMM_NULL)
        MPI_Comm_free(&state->comm);
    free(state->ranks);
    free(state);
}

const struct backend backend_mpi_alltoall = {
    .name = "mpi-alltoall",
    .summary = "pack, MPI_Ialltoallv, unpack",
    .prepare = alltoall_prepare,
    .begin = alltoall_begin,
    .advance = alltoall_advance,
    .release = alltoall_release,
};
