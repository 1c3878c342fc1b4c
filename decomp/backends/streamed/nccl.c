/* The NCCL backends: each round is one group of sends and receives.
 *
 * NCCL needs both ends to name the same length, and the host cannot ask the peers without waiting for them.
 * So a message always has room for all the plan's fields, and the number in use travels beside it. */
#include "decomp/backends/streamed/nccl_calls.h"
#include "decomp/backends/streamed/streamed.h"

/** In device memory. */
struct words {
    uint64_t numbers[PENNA_MAX_FIELDS + 1]; /* each its own index, to send */
    struct mailbox inboxes[];               /* by link; NCCL fills `ready` */
};

struct groups {
    struct streamed streamed;
    struct words *words;
};

static ncclResult_t trade(const struct exchange *exchange, int link, const void *from, int64_t sent, void *to,
                          int64_t received)
{
    const struct streamed *streamed = exchange->state;
    const int rank = exchange->traffic.links[link].rank;
    ncclComm_t comm = nccl_communicator(exchange->platform);
    const ncclResult_t result =
        sent ? nccl.ncclSend(from, (size_t)sent, ncclUint8, rank, comm, streamed->stream) : ncclSuccess;

    return result == ncclSuccess && received
               ? nccl.ncclRecv(to, (size_t)received, ncclUint8, rank, comm, streamed->stream)
               : result;
}

/** With no @p buffer, only the numbers of fields go. */
static penna_status post_group(const struct exchange *exchange, int round, char *buffer)
{
    const struct groups *groups = exchange->state;
    const struct messages *messages = &groups->streamed.messages;
    struct words *words = groups->words;
    ncclResult_t result = nccl.ncclGroupStart();

    for (int link = 0; link < messages->links && result == ncclSuccess; link++) {
        const struct parcel *out = messages_parcel(messages, round, link, SEND);
        const struct parcel *in = messages_parcel(messages, round, link, RECEIVE);

        if (link == exchange->traffic.self)
            continue;
        if (round == 0)
            result = trade(exchange, link, &words->numbers[exchange->call.fields], sizeof(uint64_t),
                           &words->inboxes[link].ready, sizeof(uint64_t));
        if (result == ncclSuccess && buffer)
            result = trade(exchange, link, buffer + out->offset, out->field_bytes * exchange->fields,
                           buffer + in->offset, in->field_bytes * exchange->fields);
    }

    const ncclResult_t ended = nccl.ncclGroupEnd();
    return nccl_check(result == ncclSuccess ? ended : result, "a group of ncclSend and ncclRecv");
}

static penna_status make_words(const struct exchange *exchange, struct groups *groups,
                               struct channel channels[])
{
    const struct pgas_team *team = &exchange->platform->team;
    const size_t bytes = sizeof(struct words) + (size_t)exchange->traffic.count * sizeof(struct mailbox);
    uint64_t numbers[PENNA_MAX_FIELDS + 1];
    void *memory = NULL;
    const penna_status status = team->space->allocate(PGAS_IN_SPACE, bytes, &memory);

    if (status != PENNA_OK)
        return status;
    groups->words = memory;
    for (int link = 0; link < exchange->traffic.count; link++)
        channels[link] = (struct channel){.inbox = &groups->words->inboxes[link],
                                          .rank = exchange->traffic.links[link].rank};
    for (size_t i = 0; i <= PENNA_MAX_FIELDS; i++)
        numbers[i] = i;
    return team->space->transfer(&team->device, memory, numbers, sizeof numbers);
}

/* NCCL connects two ranks when they first trade, which allocates and waits, so that is done now. */
static penna_status groups_connect(struct exchange *exchange, struct streamed *streamed,
                                   struct channel channels[])
{
    struct platform *platform = exchange->platform;
    penna_status status =
        pgas_agree(&platform->group, make_words(exchange, (struct groups *)streamed, channels));

    if (status == PENNA_OK)
        status = post_group(exchange, 0, NULL);
    if (status == PENNA_OK)
        status = platform->team.space->wait_for_stream(streamed->stream);
    return pgas_agree(&platform->group, status);
}

static penna_status groups_carry(struct exchange *exchange, struct streamed *streamed, int round)
{
    const penna_status status = post_group(exchange, round, exchange->call.messages);

    return status == PENNA_OK && round == 0
               ? streamed_shake(exchange, HANDSHAKE_JUDGE, round, streamed->stream)
               : status;
}

static void groups_release(struct exchange *exchange, struct streamed *streamed)
{
    exchange->platform->team.space->release(PGAS_IN_SPACE, ((struct groups *)streamed)->words);
}

static const struct carrier carrier = {sizeof(struct groups), groups_connect, groups_carry, NULL,
                                       groups_release};

static penna_status whole_prepare(struct exchange *exchange)
{
    return streamed_prepare(exchange, &carrier, false);
}

const struct backend backend_nccl = {
    .name = "nccl",
    .summary = "pack, a group of ncclSend and ncclRecv, unpack",
    .space = &pgas_space_cuda,
    .library_version = NCCL_VERSION_CODE,
    .buffers = BUFFERS_IN_SPACE,
    .only_enqueues = true,
    .probe = nccl_probe,
    .connect = nccl_connect,
    .prepare = whole_prepare,
    .begin = streamed_begin,
    .release = streamed_release,
};

static penna_status pipelined_prepare(struct exchange *exchange)
{
    return streamed_prepare(exchange, &carrier, true);
}

const struct backend backend_nccl_pipelined = {
    .name = "nccl-pipelined",
    .summary = "the same in rounds, each sent while the next is packed",
    .space = &pgas_space_cuda,
    .library_version = NCCL_VERSION_CODE,
    .buffers = BUFFERS_IN_SPACE,
    .only_enqueues = true,
    .probe = nccl_probe,
    .connect = nccl_connect,
    .prepare = pipelined_prepare,
    .begin = streamed_begin,
    .release = streamed_release,
};
