#include "decomp/backends/streamed/streamed.h"

#include "pgas/memory/cuda_calls.h"

#include <stdlib.h>

static penna_status make_parts(struct exchange *exchange, struct streamed *streamed, int rounds)
{
    const struct pgas_team *team = &exchange->platform->team;
    const size_t bytes = sizeof *streamed->state + (size_t)exchange->traffic.count * sizeof(struct channel);
    void *memory = NULL;
    penna_status status = team->space->allocate(PGAS_IN_SPACE, bytes, &memory);

    streamed->state = memory;
    streamed->stream = team->device.carrying_stream;
    for (int i = 0; i < 2 * rounds && status == PENNA_OK; i++)
        status = team->space->create_event(i % 2 ? &streamed->carried[i / 2] : &streamed->packed[i / 2]);
    if (status == PENNA_OK)
        status = pgas_cuda(handshake_kernel_load(), "loading the handshake kernel");
    if (status != PENNA_OK)
        return status;
    exchange->spoiled = &streamed->state->spoiled;
    return messages_create(&streamed->messages, exchange,
                           (struct message_rules){rounds, PGAS_ALIGNMENT, false, streamed->carrier->own_gap});
}

static penna_status upload(const struct exchange *exchange, const struct streamed *streamed,
                           const struct channel channels[])
{
    const struct pgas_team *team = &exchange->platform->team;
    const penna_status status =
        team->space->transfer(&team->device, streamed->state, NULL, sizeof *streamed->state);

    if (status != PENNA_OK)
        return status;
    return team->space->transfer(&team->device, streamed->state + 1, channels,
                                 (size_t)exchange->traffic.count * sizeof *channels);
}

penna_status streamed_prepare(struct exchange *exchange, const struct carrier *carrier, bool pipelined)
{
    struct pgas_group *group = &exchange->platform->group;
    struct streamed *streamed = pgas_calloc(1, carrier->size);
    struct channel *channels =
        streamed ? pgas_calloc((size_t)exchange->traffic.count, sizeof *channels) : NULL;
    penna_status status = channels ? PENNA_OK : PENNA_NO_MEMORY;
    int rounds = 1;

    exchange->state = streamed;
    if (streamed)
        streamed->carrier = carrier;
    if (pipelined)
        status = messages_count_rounds(exchange, status, &rounds);
    if (status == PENNA_OK && streamed)
        status = make_parts(exchange, streamed, rounds);
    status = pgas_agree(group, status);
    if (status == PENNA_OK && streamed && !exchange->sizing) {
        status = carrier->prepare(exchange, streamed, channels);
        if (status == PENNA_OK)
            status = pgas_agree(group, upload(exchange, streamed, channels));
    }
    free(channels);
    return status;
}

penna_status streamed_shake(const struct exchange *exchange, int acts, int round, void *stream)
{
    const struct streamed *streamed = exchange->state;
    const struct handshake handshake = {
        .view = exchange->platform->team.view,
        .state = streamed->state,
        .refusal = exchange->platform->refusal,
        .links = exchange->traffic.count,
        .self = exchange->traffic.self,
        .fields = exchange->call.fields,
        .round = round,
        .acts = acts,
    };

    return pgas_cuda(handshake_kernel_launch(&handshake, stream), "launching a handshake");
}

static penna_status send(struct exchange *exchange, struct streamed *streamed, int round)
{
    const struct pgas_space *space = exchange->platform->team.space;
    penna_status status = messages_pack(&streamed->messages, exchange, round);

    if (status == PENNA_OK)
        status = space->record(streamed->packed[round], exchange->call.stream);
    if (status == PENNA_OK)
        status = space->follow(streamed->stream, streamed->packed[round]);
    if (status == PENNA_OK)
        status = streamed->carrier->carry(exchange, streamed, round);
    return status == PENNA_OK ? space->record(streamed->carried[round], streamed->stream) : status;
}

static penna_status receive(struct exchange *exchange, struct streamed *streamed, int round)
{
    penna_status status =
        exchange->platform->team.space->follow(exchange->call.stream, streamed->carried[round]);

    if (status == PENNA_OK && streamed->carrier->await)
        status = streamed->carrier->await(exchange, streamed, round);
    return status == PENNA_OK ? messages_unpack(&streamed->messages, exchange, round) : status;
}

penna_status streamed_begin(struct exchange *exchange)
{
    struct streamed *streamed = exchange->state;
    penna_status status = PENNA_OK;

    exchange->route = PENNA_ROUTE_MESSAGES;
    for (int round = 0; round < streamed->messages.rounds && status == PENNA_OK; round++)
        status = send(exchange, streamed, round);
    if (status == PENNA_OK)
        status = messages_keep_own(&streamed->messages, exchange);
    for (int round = 0; round < streamed->messages.rounds && status == PENNA_OK; round++)
        status = receive(exchange, streamed, round);
    return status;
}

void streamed_release(struct exchange *exchange)
{
    const struct pgas_space *space = exchange->platform->team.space;
    struct streamed *streamed = exchange->state;

    if (!streamed)
        return;
    streamed->carrier->release(exchange, streamed);
    for (int round = 0; round < MOST_MESSAGE_ROUNDS; round++) {
        space->destroy_event(streamed->packed[round]);
        space->destroy_event(streamed->carried[round]);
    }
    space->release(PGAS_IN_SPACE, streamed->state);
    messages_release(&streamed->messages);
    free(streamed);
}
