/* The "pgas-ce" backend: the GPU's DMA engines transfer the chunks, so no multiprocessor waits for the
 * link. They need their target when the copy is enqueued, so it is the peer's buffer, on the heap. */
#include "decomp/backends/pgas/mailboxes.h"
#include "decomp/backends/streamed/streamed.h"
#include "pgas/memory/cuda_calls.h"

#include <stdlib.h>

/** Where, in its buffer, a rank receives each round from one peer. */
struct offsets {
    int64_t of_round[MOST_MESSAGE_ROUNDS];
};

struct engines {
    struct streamed streamed;
    struct mailboxes mailboxes;
    struct offsets *offsets; /* this rank's by link, and then the peers' */
};

static penna_status engines_connect(const struct exchange *exchange, struct streamed *streamed,
                                    struct channel channels[])
{
    struct engines *engines = (struct engines *)streamed;
    const struct messages *messages = &streamed->messages;
    const penna_status status = mailboxes_open(exchange, false, PENNA_OK, &engines->mailboxes, channels);

    if (status != PENNA_OK)
        return status;
    engines->offsets = pgas_calloc(2 * (size_t)messages->links, sizeof *engines->offsets);
    for (int link = 0; link < messages->links && engines->offsets; link++)
        for (int round = 0; round < messages->rounds; round++)
            engines->offsets[link].of_round[round] = messages_chunk(messages, round, link, RECEIVE)->offset;
    return swap_with_links(exchange, engines->offsets, sizeof *engines->offsets);
}

/* A peer's `ready` says that its last call is done with the buffer. That is all the copies wait for: if the
 * ranks turn out to disagree, they land in the buffer all the same, and go no further. */
static penna_status engines_transfer(const struct call *call, struct streamed *streamed, int round)
{
    const struct engines *engines = (const struct engines *)streamed;
    const struct traffic *traffic = &call->exchange->traffic;
    penna_status status = round == 0 ? streamed_sync(call, streamed, HANDSHAKE_READY | HANDSHAKE_COMPARE,
                                                     round, streamed->stream)
                                     : PENNA_OK;

    for (int i = 1; i < traffic->count && status == PENNA_OK; i++) {
        const int link = (traffic->self + i) % traffic->count;
        const struct offsets *offsets = &engines->offsets[traffic->count + link];
        const int local_rank =
            pgas_local_rank(&call->exchange->platform->team.node, traffic->links[link].rank);
        const struct message_chunk *chunk = messages_chunk(&streamed->messages, round, link, SEND);
        const size_t bytes = (size_t)(chunk->field_bytes * call->fields);
        char *theirs =
            pgas_window_resolve(&call->exchange->platform->team.windows, local_rank, call->messages_address);

        if (bytes > 0)
            status = pgas_cuda(cudaMemcpyAsync(theirs + offsets->of_round[round],
                                               (char *)call->messages + chunk->offset, bytes,
                                               cudaMemcpyDeviceToDevice, streamed->stream),
                               "cudaMemcpyAsync");
    }
    return status == PENNA_OK ? streamed_sync(call, streamed, HANDSHAKE_SIGNAL, round, streamed->stream)
                              : status;
}

static penna_status engines_await(const struct call *call, struct streamed *streamed, int round)
{
    return streamed_sync(call, streamed, HANDSHAKE_AWAIT, round, call->stream);
}

static void engines_release(const struct exchange *exchange, struct streamed *streamed)
{
    struct engines *engines = (struct engines *)streamed;

    mailboxes_close(exchange, &engines->mailboxes);
    if (!exchange->platform->group.abandoned)
        free(engines->offsets);
}

static penna_status engines_prepare(const struct exchange *exchange, struct prepared *prepared)
{
    static const struct streamed_ops ops = {engines_connect, engines_transfer, engines_await, engines_release,
                                            false};
    int rounds = 1;
    const penna_status status = messages_count_rounds(exchange, prepared->backend, &rounds);

    prepared->mailbox_bytes = mailboxes_bytes(exchange, exchange->traffic.count, false);
    return status == PENNA_OK ? streamed_prepare(exchange, prepared, &ops, rounds) : status;
}

const struct backend backend_pgas_ce = {
    .name = "pgas-ce",
    .summary = "pack, the GPU's copy engines, unpack",
    .space = &pgas_space_cuda,
    .buffers = BUFFERS_ON_HEAP,
    .needs_mapping = true,
    .only_enqueues = true,
    .pipelined = true,
    .state_bytes = sizeof(struct engines),
    .prepare = engines_prepare,
    .begin = streamed_begin,
    .release = streamed_release,
};
