#include "decomp/backends/streamed/streamed.h"

#include "pgas/memory/cuda_calls.h"

#include <stdlib.h>

static penna_status make_parts(const struct exchange *exchange, struct streamed *streamed, int rounds)
{
    const struct pgas_team *team = &exchange->platform->team;
    const size_t bytes = sizeof *streamed->state + (size_t)exchange->traffic.count * sizeof(struct channel);
    void *memory = NULL;
    penna_status status = team->space->allocate(PGAS_IN_SPACE, bytes, &memory);

    streamed->state = memory;
    streamed->stream = team->device.transfer_stream;
    for (int i = 0; i < 2 * rounds && status == PENNA_OK; i++)
        status = team->space->create_event(i % 2 ? &streamed->transferred[i / 2] : &streamed->packed[i / 2]);
    if (status == PENNA_OK)
        status = pgas_cuda(handshake_kernel_load(), "loading the handshake kernel");
    if (status != PENNA_OK)
        return status;
    status = messages_create(&streamed->messages, exchange,
                             (struct message_rules){rounds, PGAS_ALIGNMENT, false, streamed->ops->pads_self});
    streamed->messages.call_failed = &streamed->state->call_failed;
    return status;
}

static penna_status upload(const struct exchange *exchange, const struct streamed *streamed,
                           const struct channel channels[])
{
    const struct pgas_team *team = &exchange->platform->team;
    const penna_status status = pgas_transfer(&team->device, streamed->state, NULL, sizeof *streamed->state);

    if (status != PENNA_OK)
        return status;
    return pgas_transfer(&team->device, streamed->state + 1, channels,
                         (size_t)exchange->traffic.count * sizeof *channels);
}

penna_status streamed_prepare(const struct exchange *exchange, struct prepared *prepared,
                              const struct streamed_ops *ops, int rounds)
{
    struct pgas_group *group = &exchange->platform->group;
    struct streamed *streamed = prepared->state;
    struct channel *channels = pgas_calloc((size_t)exchange->traffic.count, sizeof *channels);

    streamed->ops = ops;
    penna_status status =
        pgas_agree(group, channels ? make_parts(exchange, streamed, rounds) : PENNA_NO_MEMORY);
    prepared->message_bytes = streamed->messages.bytes;
    prepared->call_failed = streamed->messages.call_failed;
    if (status == PENNA_OK && !prepared->sizing) {
        status = ops->prepare(exchange, streamed, channels);
        if (status == PENNA_OK)
            status = pgas_agree(group, upload(exchange, streamed, channels));
    }
    free(channels);
    return status;
}

penna_status streamed_sync(const struct call *call, const struct streamed *streamed, int flags, int round,
                           void *stream)
{
    const struct handshake handshake = {
        .view = call->exchange->platform->team.view,
        .state = streamed->state,
        .refusal = call->exchange->platform->refusal,
        .links = call->exchange->traffic.count,
        .self = call->exchange->traffic.self,
        .fields = call->fields,
        .round = round,
        .flags = flags,
    };

    return pgas_cuda(handshake_kernel_launch(&handshake, stream), "launching a handshake");
}

static penna_status send(struct call *call, struct streamed *streamed, int round)
{
    const struct pgas_space *space = call->exchange->platform->team.space;
    penna_status status = messages_pack(&streamed->messages, call, round);

    if (status == PENNA_OK)
        status = space->record(streamed->packed[round], call->stream);
    if (status == PENNA_OK)
        status = space->wait_event(streamed->stream, streamed->packed[round]);
    if (status == PENNA_OK)
        status = streamed->ops->transfer(call, streamed, round);
    return status == PENNA_OK ? space->record(streamed->transferred[round], streamed->stream) : status;
}

static penna_status receive(struct call *call, struct streamed *streamed, int round)
{
    penna_status status =
        call->exchange->platform->team.space->wait_event(call->stream, streamed->transferred[round]);

    if (status == PENNA_OK && streamed->ops->await)
        status = streamed->ops->await(call, streamed, round);
    return status == PENNA_OK ? messages_unpack(&streamed->messages, call, round) : status;
}

penna_status streamed_begin(void *own, struct call *call)
{
    struct streamed *streamed = own;
    penna_status status = PENNA_OK;

    call->route = PENNA_ROUTE_MESSAGES;
    for (int round = 0; round < streamed->messages.rounds && status == PENNA_OK; round++)
        status = send(call, streamed, round);
    if (status == PENNA_OK)
        status = messages_copy_own(&streamed->messages, call);
    for (int round = 0; round < streamed->messages.rounds && status == PENNA_OK; round++)
        status = receive(call, streamed, round);
    return status;
}

void streamed_release(const struct exchange *exchange, void *own)
{
    const struct pgas_space *space = exchange->platform->team.space;
    struct streamed *streamed = own;

    if (streamed->ops)
        streamed->ops->release(exchange, streamed);
    for (int round = 0; round < MOST_MESSAGE_ROUNDS; round++) {
        space->destroy_event(streamed->packed[round]);
        space->destroy_event(streamed->transferred[round]);
    }
    space->release(PGAS_IN_SPACE, streamed->state);
    messages_release(&streamed->messages);
}
