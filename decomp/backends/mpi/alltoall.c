/* Pack, MPI_Ialltoallv, unpack. MPI sees the backend's own buffer, and never an array or the heap. */
#include "decomp/backends/messages.h"
#include "decomp/backends/mpi/unit.h"
#include "decomp/backends/refusal.h"

#include <stdlib.h>

struct alltoall {
    MPI_Comm comm; /* the ranks that exchange with each other */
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

    int rank; /* in `comm` */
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
static penna_status find_colour(const struct exchange *exchange, int *colour)
{
    struct pgas_group *group = &exchange->platform->group;
    const struct traffic *traffic = &exchange->traffic;
    int *colours = pgas_calloc((size_t)group->size, sizeof *colours);
    int64_t mixed = 0;

    *colour = traffic->links[0].rank;
    penna_status status = pgas_agree(group, colours ? PENNA_OK : PENNA_NO_MEMORY);
    if (status == PENNA_OK)
        status = pgas_mpi_allgather(group, group->comm, colour, colours, sizeof *colour);
    for (int i = 0; i < traffic->count && status == PENNA_OK; i++)
        mixed |= colours[traffic->links[i].rank] != *colour;
    free(colours);
    status = pgas_agree_on_largest(group, status, &mixed, 1);
    *colour = mixed ? 0 : *colour;
    return status;
}

static penna_status make_communicator(const struct exchange *exchange, struct alltoall *state, int colour)
{
    struct pgas_group *group = &exchange->platform->group;
    penna_status status = pgas_mpi_split(group, colour, group->rank, &state->comm);

    if (status == PENNA_OK) {
        MPI_Comm_size(state->comm, &state->size);
        MPI_Comm_rank(state->comm, &state->rank);
        state->ranks = pgas_calloc((size_t)state->size, TABLES * sizeof(int));
        status = state->ranks ? PENNA_OK : PENNA_NO_MEMORY;
    }
    status = pgas_agree(group, status);
    if (status != PENNA_OK)
        return status;

    const ptrdiff_t size = state->size;
    state->fields = state->ranks + size;
    for (int dir = SEND; dir <= RECEIVE; dir++) {
        state->field_units[dir] = state->ranks + (2 + dir) * size;
        state->counts[dir] = state->ranks + (4 + dir) * size;
        state->offsets[dir] = state->ranks + (6 + dir) * size;
    }
    return pgas_mpi_allgather(group, state->comm, &group->rank, state->ranks, sizeof group->rank);
}

static penna_status lay_out(const struct exchange *exchange, struct alltoall *state)
{
    const struct messages *messages = &state->messages;
    const penna_status status = messages_create(
        &state->messages, exchange, (struct message_rules){.rounds = 1, .alignment = state->unit.bytes});

    for (int link = 0; link < messages->links && status == PENNA_OK; link++) {
        const int position = position_of(state, exchange->traffic.links[link].rank);

        for (int dir = SEND; dir <= RECEIVE && link != exchange->traffic.self; dir++) {
            const struct message_chunk *chunk = messages_chunk(messages, 0, link, dir);

            state->field_units[dir][position] = mpi_units(&state->unit, chunk->field_bytes);
            state->offsets[dir][position] = mpi_units(&state->unit, chunk->offset - messages->halves[dir]);
        }
    }
    return status;
}

static penna_status alltoall_prepare(const struct exchange *exchange, struct prepared *prepared)
{
    struct alltoall *state = prepared->state;
    int colour = 0;

    *state = (struct alltoall){.comm = MPI_COMM_NULL, .request = MPI_REQUEST_NULL};
    penna_status status = find_colour(exchange, &colour);
    if (status != PENNA_OK)
        return status;
    status = mpi_unit_create(&state->unit, exchange, make_communicator(exchange, state, colour));
    if (status == PENNA_OK)
        status = lay_out(exchange, state);
    if (status == PENNA_OK)
        status = exchange->platform->team.space->create_event(&state->packed);
    prepared->message_bytes = state->messages.bytes;
    return pgas_agree(&exchange->platform->group, status);
}

/* The ranks compare their numbers of fields while they pack, since MPI must never see them differ. */
static penna_status alltoall_begin(void *own, struct call *call)
{
    struct alltoall *state = own;

    call->route = PENNA_ROUTE_MESSAGES;
    call->awaited = PGAS_UNKNOWN_RANK;
    state->sending = false;
    state->fields[state->rank] = call->fields;
    penna_status status = pgas_mpi(
        MPI_Iallgather(MPI_IN_PLACE, 1, MPI_INT, state->fields, 1, MPI_INT, state->comm, &state->request),
        "MPI_Iallgather");
    if (status != PENNA_OK || call->fields == 0)
        return status;
    status = messages_pack(&state->messages, call, 0);
    return status == PENNA_OK ? call->exchange->platform->team.space->record(state->packed, call->stream)
                              : status;
}

static penna_status send(struct call *call, struct alltoall *state)
{
    char *buffer = call->messages;

    for (int i = 0; i < state->size; i++) {
        if (state->fields[i] != call->fields)
            return refusal_status(refusal_word(state->ranks[i], (unsigned)state->fields[i], call->fields));
        for (int dir = SEND; dir <= RECEIVE; dir++)
            state->counts[dir][i] = state->field_units[dir][i] * call->fields;
    }
    state->sending = true;
    call->progress++;
    const penna_status status =
        pgas_mpi(MPI_Ialltoallv(buffer, state->counts[SEND], state->offsets[SEND], state->unit.type,
                                buffer + state->messages.halves[RECEIVE], state->counts[RECEIVE],
                                state->offsets[RECEIVE], state->unit.type, state->comm, &state->request),
                 "MPI_Ialltoallv");
    return status == PENNA_OK ? messages_copy_own(&state->messages, call) : status;
}

static penna_status alltoall_advance(void *own, struct call *call, bool *done)
{
    struct alltoall *state = own;
    bool packed = false;
    int arrived = 0;
    penna_status status = pgas_mpi(MPI_Test(&state->request, &arrived, MPI_STATUS_IGNORE), "MPI_Test");

    if (status != PENNA_OK || !arrived)
        return status;
    *done = state->sending || call->fields == 0;
    if (*done)
        return messages_unpack(&state->messages, call, 0);
    status = call->exchange->platform->team.space->test(state->packed, &packed);
    return status == PENNA_OK && packed ? send(call, state) : status;
}

static void alltoall_release(const struct exchange *exchange, void *own)
{
    struct alltoall *state = own;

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
}

const struct backend backend_mpi_alltoall = {
    .name = "mpi-alltoall",
    .summary = "pack, MPI_Ialltoallv, unpack",
    .state_bytes = sizeof(struct alltoall),
    .prepare = alltoall_prepare,
    .begin = alltoall_begin,
    .advance = alltoall_advance,
    .release = alltoall_release,
};
