/* Pack, MPI_Ialltoallv, unpack. MPI sees the backend's own buffer, and never an array or the heap. */
#include "decomp/backends/messages.h"
#include "decomp/backends/mpi/unit.h"
#include "decomp/backends/refusal.h"

#include <stdlib.h>

struct alltoall {
    MPI_Comm comm; /* the ranks that are joined by traffic */
    int size;
    struct mpi_unit unit;
    struct messages messages;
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
        status = pgas_share_each(group, group->comm, colour, colours, sizeof *colour);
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
    penna_status status = pgas_split(group, colour, group->rank, &state->comm);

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
    return pgas_share_each(group, state->comm, &group->rank, state->ranks, sizeof group->rank);
}

static penna_status lay_out(struct exchange *exchange, struct alltoall *state)
{
    const struct messages *messages = &state->messages;
    const penna_status status = messages_create(
        &state->messages, exchange, (struct message_rules){.rounds = 1, .alignment = state->unit.bytes});

    for (int link = 0; link < messages->links && status == PENNA_OK; link++) {
        const int position = position_of(state, exchange->traffic.links[link].rank);

        for (int way = SEND; way <= RECEIVE && link != exchange->traffic.self; way++) {
            const struct parcel *parcel = messages_parcel(messages, 0, link, way);

            state->field_units[way][position] = mpi_units(&state->unit, parcel->field_bytes);
            state->offsets[way][position] = mpi_units(&state->unit, parcel->offset - messages->halves[way]);
        }
    }
    return status;
}

static penna_status alltoall_prepare(struct exchange *exchange)
{
    struct alltoall *state = pgas_calloc(1, sizeof *state);
    int colour = 0;

    exchange->state = state;
    if (state)
        *state = (struct alltoall){.comm = MPI_COMM_NULL, .request = MPI_REQUEST_NULL};
    penna_status status = find_colour(exchange, state ? PENNA_OK : PENNA_NO_MEMORY, &colour);
    if (status != PENNA_OK || !state)
        return status;
    status = mpi_unit_create(&state->unit, exchange, make_communicator(exchange, state, colour));
    if (status == PENNA_OK)
        status = lay_out(exchange, state);
    if (status == PENNA_OK)
        status = exchange->platform->team.space->create_event(&state->packed);
    return pgas_agree(&exchange->platform->group, status);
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
    status = messages_pack(&state->messages, exchange, 0);
    return status == PENNA_OK ? exchange->platform->team.space->record(state->packed, exchange->call.stream)
                              : status;
}

static penna_status send(struct exchange *exchange, struct alltoall *state)
{

    char *buffer = exchange->call.messages;

    for (int i = 0; i < state->size; i++) {
        if (state->fields[i] != state->my_fields)
            return refusal_status(
                refusal_word(state->ranks[i], (unsigned)state->fields[i], state->my_fields));
        for (int way = SEND; way <= RECEIVE; way++)
            state->counts[way][i] = state->field_units[way][i] * state->my_fields;
    }
    state->sending = true;
    exchange->steps++;
    const penna_status status =
        pgas_mpi(MPI_Ialltoallv(buffer, state->counts[SEND], state->offsets[SEND], state->unit.type,
                                buffer + state->messages.halves[RECEIVE], state->counts[RECEIVE],
                                state->offsets[RECEIVE], state->unit.type, state->comm, &state->request),
                 "MPI_Ialltoallv");
    return status == PENNA_OK ? messages_keep_own(&state->messages, exchange) : status;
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
        return messages_unpack(&state->messages, exchange, 0);
    status = exchange->platform->team.space->test(state->packed, &packed);
    return status == PENNA_OK && packed ? send(exchange, state) : status;
}

static void alltoall_release(struct exchange *exchange)
{
    struct alltoall *state = exchange->state;

    if (!state)
        return;
    messages_release(&state->messages);
    exchange->platform->team.space->destroy_event(state->packed);
    if (state->request != MPI_REQUEST_NULL) {
        /* A collective cannot be cancelled, so what it may still touch is left to it. */
        exchange->platform->messages_abandoned = true;
        return;
    }
    mpi_unit_release(&state->unit);
    pgas_group_free_comm(&exchange->platform->group, &state->comm);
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
