/* The "pgas-ce" backend: the GPU's copy engines carry the parcels, so no multiprocessor is held up by the
 * link. They need their target when the copy is enqueued, so it is the peer's buffer, on the heap. */
#include "decomp/backends/pgas/mailboxes.h"
#include "decomp/backends/streamed/streamed.h"
#include "pgas/memory/cuda_calls.h"

#include <stdlib.h>

struct offsets {
    int64_t mine[MOST_MESSAGE_ROUNDS]; /* of what this rank receives from a link, in its buffer */
    int64_t theirs[MOST_MESSAGE_ROUNDS];
    int slot;
};

struct engines {
    struct streamed streamed;
    struct pgas_block *mailboxes;
    struct offsets *offsets; /* by link */
};

static penna_status swap_offsets(struct exchange *exchange, struct engines *engines, MPI_Request requests[])
{
    struct pgas_group *group = &exchange->platform->group;
    const struct messages *messages = &engines->streamed.messages;
    int result = MPI_SUCCESS;
    int count = 0;

    for (int link = 0; link < messages->links && result == MPI_SUCCESS; link++) {
        struct offsets *offsets = &engines->offsets[link];
        const int rank = exchange->traffic.links[link].rank;

        for (int round = 0; round < messages->rounds; round++)
            offsets->mine[round] = messages_parcel(messages, round, link, RECEIVE)->offset;
        result = MPI_Irecv(offsets->theirs, messages->rounds, MPI_INT64_T, rank, PGAS_TAG_SET_UP, group->comm,
                           &requests[count++]);
        if (result == MPI_SUCCESS)
            result = MPI_Isend(offsets->mine, messages->rounds, MPI_INT64_T, rank, PGAS_TAG_SET_UP,
                               group->comm, &requests[count++]);
    }
    return result == MPI_SUCCESS ? pgas_complete(group, count, requests)
                                 : pgas_mpi(result, "sending offsets");
}

static penna_status engines_connect(struct exchange *exchange, struct streamed *streamed,
                                    struct channel channels[])
{
    struct engines *engines = (struct engines *)streamed;
    struct pgas_team *team = &exchange->platform->team;
    const size_t links = (size_t)exchange->traffic.count;
    MPI_Request *requests = pgas_calloc(2 * links, sizeof(MPI_Request));

    engines->offsets = requests ? pgas_calloc(links, sizeof *engines->offsets) : NULL;
    penna_status status = mailboxes_open(exchange, engines->offsets ? PENNA_OK : PENNA_NO_MEMORY,
                                         &engines->mailboxes, channels);
    if (status == PENNA_OK && engines->offsets) {
        for (size_t link = 0; link < links; link++)
            engines->offsets[link].slot = channels[link].slot;
        status = pgas_agree(team->group, swap_offsets(exchange, engines, requests));
    }
    free(requests);
    return status;
}

/* A peer's `ready` says that its last call is done with the buffer. That is all the copies wait for: if the
 * ranks turn out to disagree, they land in the buffer all the same, and go no further. */
static penna_status engines_carry(struct exchange *exchange, struct streamed *streamed, int round)
{
    const struct engines *engines = (const struct engines *)streamed;
    const struct traffic *traffic = &exchange->traffic;
    const struct call *call = &exchange->call;
    penna_status status =
        round == 0 ? streamed_shake(exchange, HANDSHAKE_GREET | HANDSHAKE_JUDGE, round, streamed->stream)
                   : PENNA_OK;

    for (int i = 1; i < traffic->count && status == PENNA_OK; i++) {
        const int link = (traffic->self + i) % traffic->count;
        const struct offsets *offsets = &engines->offsets[link];
        const struct parcel *parcel = messages_parcel(&streamed->messages, round, link, SEND);
        const size_t bytes = (size_t)(parcel->field_bytes * call->fields);
        char *theirs =
            pgas_window_resolve(&exchange->platform->team.windows, offsets->slot, call->messages_address);

        if (bytes > 0)
            status = pgas_cuda(cudaMemcpyAsync(theirs + offsets->theirs[round],
                                               (char *)call->messages + parcel->offset, bytes,
                                               cudaMemcpyDeviceToDevice, streamed->stream),
                               "cudaMemcpyAsync");
    }
    return status == PENNA_OK ? streamed_shake(exchange, HANDSHAKE_SIGNAL, round, streamed->stream) : status;
}

static penna_status engines_await(struct exchange *exchange, struct streamed *streamed, int round)
{
    (void)streamed;
    return streamed_shake(exchange, HANDSHAKE_AWAIT, round, exchange->call.stream);
}

static void engines_release(struct exchange *exchange, struct streamed *streamed)
{
    struct engines *engines = (struct engines *)streamed;

    pgas_heap_free(&exchange->platform->team.heap, engines->mailboxes);
    if (!exchange->platform->group.abandoned)
        free(engines->offsets);
}

static penna_status engines_prepare(struct exchange *exchange)
{
    static const struct carrier carrier = {sizeof(struct engines), engines_connect, engines_carry,
                                           engines_await, engines_release};

    return streamed_prepare(exchange, &carrier, true);
}

const struct backend backend_pgas_ce = {
    .name = "pgas-ce",
    .summary = "pack, the GPU's copy engines, unpack",
    .space = &pgas_space_cuda,
    .buffers = BUFFERS_ON_HEAP,
    .needs_mapping = true,
    .only_enqueues = true,
    .prepare = engines_prepare,
    .begin = streamed_begin,
    .release = streamed_release,
};
