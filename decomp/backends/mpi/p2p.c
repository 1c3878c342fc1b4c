/* Pack, MPI_Isend and MPI_Irecv, unpack: in one round, or in several that overlap. It waits for peers alone.
 *
 * All plans share one tag, since exchanges run in the same order on every rank. A receive has room for all
 * the plan's fields, so the length of what arrives tells how many the peer passed, or that it refused. */
#include "decomp/backends/messages.h"
#include "decomp/backends/mpi/unit.h"
#include "decomp/backends/refusal.h"

#include <stdlib.h>

struct p2p {
    struct mpi_unit unit;
    struct messages messages;
    void *packed[MOST_MESSAGE_ROUNDS]; /* events */
    MPI_Request *requests;             /* one for each chunk, in the same order */

    /* Rounds of the current call. */
    int enqueued;
    int sent;
    int unpacked;
    uint64_t refusal;
};

static int request_count(const struct p2p *state)
{
    return state->requests ? 2 * state->messages.rounds * state->messages.links : 0;
}

static MPI_Request *request_of(const struct p2p *state, const struct message_chunk *chunk)
{
    return &state->requests[chunk - state->messages.chunks];
}

static penna_status make_requests(struct p2p *state, const struct pgas_space *space)
{
    penna_status status = PENNA_OK;

    state->requests =
        pgas_calloc((size_t)state->messages.links, 2 * (size_t)state->messages.rounds * sizeof(MPI_Request));
    for (int i = 0; i < request_count(state); i++)
        state->requests[i] = MPI_REQUEST_NULL;
    for (int round = 0; round < state->messages.rounds && status == PENNA_OK; round++)
        status = space->create_event(&state->packed[round]);
    return state->requests ? status : PENNA_NO_MEMORY;
}

static penna_status p2p_prepare(const struct exchange *exchange, struct prepared *prepared)
{
    const struct pgas_space *space = exchange->platform->team.space;
    struct p2p *state = prepared->state;
    struct message_rules rules = {.from_arrays = !space->asynchronous};
    penna_status status = messages_count_rounds(exchange, prepared->backend, &rules.rounds);

    status = mpi_unit_create(&state->unit, exchange, status);
    rules.alignment = state->unit.bytes;
    if (status == PENNA_OK)
        status = messages_create(&state->messages, exchange, rules);
    if (status == PENNA_OK)
        status = make_requests(state, space);
    prepared->message_bytes = state->messages.bytes;
    return pgas_agree(&exchange->platform->group, status);
}

static penna_status post(const struct call *call, const struct p2p *state, int round, int dir)
{
    const struct traffic *traffic = &call->exchange->traffic;
    MPI_Comm comm = call->exchange->platform->group.comm;
    int result = MPI_SUCCESS;

    /* Each rank begins with the peer after itself, so that they do not all send to one at once. */
    for (int i = 1; i < traffic->count && result == MPI_SUCCESS; i++) {
        const int link = (traffic->self + i) % traffic->count;
        const int rank = traffic->links[link].rank;
        const struct message_chunk *chunk = messages_chunk(&state->messages, round, link, dir);
        const int units = mpi_units(&state->unit, chunk->field_bytes);
        char *memory = (char *)call->messages + chunk->offset;

        if (chunk->array_offset != IN_BUFFER && call->fields > 0)
            memory = (char *)(dir == SEND ? call->in : call->out)[0] + chunk->array_offset;
        if (units > 0 && dir == SEND)
            result = MPI_Isend(memory, units * call->fields, state->unit.type, rank, PGAS_TAG_EXCHANGE, comm,
                               request_of(state, chunk));
        else if (units > 0)
            result = MPI_Irecv(memory, units * call->exchange->fields, state->unit.type, rank,
                               PGAS_TAG_EXCHANGE, comm, request_of(state, chunk));
    }
    return pgas_mpi(result, dir == SEND ? "MPI_Isend" : "MPI_Irecv");
}

/** Sends the rounds that have been packed. The first also shows that the last call has left the buffer. */
static penna_status send(struct call *call, struct p2p *state)
{
    penna_status status = PENNA_OK;

    while (state->sent < state->enqueued && status == PENNA_OK) {
        bool packed = false;

        status = call->exchange->platform->team.space->test(state->packed[state->sent], &packed);
        if (!packed)
            break;
        for (int round = 0; state->sent == 0 && round < state->messages.rounds && status == PENNA_OK; round++)
            status = post(call, state, round, RECEIVE);
        if (status == PENNA_OK)
            status = post(call, state, state->sent++, SEND);
        call->progress++;
    }
    return status;
}

static penna_status p2p_begin(void *own, struct call *call)
{
    struct p2p *state = own;
    penna_status status = PENNA_OK;

    call->route = PENNA_ROUTE_MESSAGES;
    call->awaited = PGAS_UNKNOWN_RANK;
    state->enqueued = state->sent = state->unpacked = 0;
    state->refusal = 0;
    while (state->enqueued < state->messages.rounds && status == PENNA_OK) {
        status = messages_pack(&state->messages, call, state->enqueued);
        if (status == PENNA_OK)
            status =
                call->exchange->platform->team.space->record(state->packed[state->enqueued++], call->stream);
        if (status == PENNA_OK)
            status = send(call, state);
    }
    return status == PENNA_OK ? messages_copy_own(&state->messages, call) : status;
}

/** Sets @p complete if all of a round's messages have gone, or come, and notes a peer that does not match. */
static penna_status test(struct call *call, struct p2p *state, int round, int dir, bool *complete)
{
    const int fields = call->fields;

    *complete = false;
    for (int link = 0; link < call->exchange->traffic.count; link++) {
        const struct message_chunk *chunk = messages_chunk(&state->messages, round, link, dir);
        MPI_Status arrival;
        int done = 0;
        int units = 0;

        if (*request_of(state, chunk) == MPI_REQUEST_NULL)
            continue;
        call->awaited = call->exchange->traffic.links[link].rank;
        const int result = MPI_Test(request_of(state, chunk), &done, &arrival);
        if (result != MPI_SUCCESS || !done)
            return pgas_mpi(result, "MPI_Test");
        if (dir == SEND || fields == 0 || state->refusal)
            continue;
        MPI_Get_count(&arrival, state->unit.type, &units);
        const int theirs = units / mpi_units(&state->unit, chunk->field_bytes);
        if (theirs != fields)
            state->refusal = refusal_word(call->awaited, (unsigned)theirs, fields);
    }
    *complete = true;
    return PENNA_OK;
}

/* Every link that carries anything does so in the first round, so a refusal is known before any unpacking. */
static penna_status p2p_advance(void *own, struct call *call, bool *done)
{
    struct p2p *state = own;
    penna_status status = send(call, state);
    bool complete = true;

    while (status == PENNA_OK && state->unpacked < state->sent) {
        status = test(call, state, state->unpacked, RECEIVE, &complete);
        if (!complete)
            return status;
        if (!state->refusal)
            status = messages_unpack(&state->messages, call, state->unpacked);
        state->unpacked++;
        call->progress++;
    }
    if (status != PENNA_OK || state->unpacked < state->messages.rounds)
        return status;
    for (int round = 0; round < state->messages.rounds && complete; round++)
        status = test(call, state, round, SEND, &complete);
    *done = complete;
    return complete ? refusal_status(state->refusal) : status;
}

/** A receive may be aimed at the caller's array. A send cannot be taken back, so its memory is left to it. */
static void p2p_abandon(void *own, struct call *call)
{
    const struct p2p *state = own;

    for (int i = 0; i < request_count(state); i++) {
        if (state->requests[i] == MPI_REQUEST_NULL)
            continue;
        if (i >= request_count(state) / 2)
            MPI_Cancel(&state->requests[i]);
        MPI_Request_free(&state->requests[i]);
        call->exchange->platform->messages_abandoned = true;
        call->exchange->platform->team.windows.keep_mapped =
            !call->exchange->platform->team.space->asynchronous;
    }
}

static void p2p_release(const struct exchange *exchange, void *own)
{
    struct p2p *state = own;

    for (int round = 0; round < MOST_MESSAGE_ROUNDS; round++)
        exchange->platform->team.space->destroy_event(state->packed[round]);
    messages_release(&state->messages);
    mpi_unit_release(&state->unit);
    free(state->requests);
}

const struct backend backend_mpi_p2p = {
    .name = "mpi-p2p",
    .summary = "pack, MPI_Isend and MPI_Irecv, unpack",
    .state_bytes = sizeof(struct p2p),
    .prepare = p2p_prepare,
    .begin = p2p_begin,
    .advance = p2p_advance,
    .abandon = p2p_abandon,
    .release = p2p_release,
};

const struct backend backend_mpi_pipelined = {
    .name = "mpi-pipelined",
    .summary = "the same in rounds, each sent while the next is packed",
    .pipelined = true,
    .state_bytes = sizeof(struct p2p),
    .prepare = p2p_prepare,
    .begin = p2p_begin,
    .advance = p2p_advance,
    .abandon = p2p_abandon,
    .release = p2p_release,
};
