#include "decomp/backends/pgas/mailboxes.h"

#include <stdlib.h>

enum { MAILBOX_ALIGNMENT = 128 }; /* so that no two writers share a cache line */

penna_status swap_with_links(const struct exchange *exchange, void *parts, size_t bytes)
{
    struct pgas_group *group = &exchange->platform->group;
    const size_t links = (size_t)exchange->traffic.count;
    int *ranks = parts ? pgas_calloc(links, sizeof *ranks) : NULL;

    for (size_t i = 0; i < links && ranks; i++)
        ranks[i] = exchange->traffic.links[i].rank;

    const penna_status status =
        pgas_sendrecv(group, ranks ? PENNA_OK : PENNA_NO_MEMORY, ranks, links, parts, bytes);
    free(ranks);
    return pgas_agree(group, status);
}

static int64_t mailbox_bytes(const struct exchange *exchange)
{
    const int64_t bytes = (int64_t)sizeof(struct mailbox) + exchange->fields * (int64_t)sizeof(pgas_address);

    return round_up(bytes, MAILBOX_ALIGNMENT);
}

int64_t mailboxes_bytes(const struct exchange *exchange, int64_t links, bool pinned)
{
    return round_up(mailbox_bytes(exchange) * links, PGAS_ALIGNMENT) * (1 + pinned);
}

static pgas_address inbox_address(const struct exchange *exchange, const struct mailboxes *mailboxes,
                                  int link)
{
    const bool remote =
        pgas_local_rank(&exchange->platform->team.node, exchange->traffic.links[link].rank) < 0;

    return (remote && mailboxes->pinned ? mailboxes->pinned : mailboxes->block)->address +
           (uint64_t)(link * mailbox_bytes(exchange));
}

/* There is a mailbox for each link, and each peer is told which is its own. */
penna_status mailboxes_open(const struct exchange *exchange, bool pinned, penna_status status,
                            struct mailboxes *mailboxes, struct channel channels[])
{
    struct pgas_team *team = &exchange->platform->team;
    const int links = exchange->traffic.count;
    const size_t bytes = (size_t)(mailbox_bytes(exchange) * links);

    status = pgas_heap_allocate_zeroed(&team->heap, status, bytes, &mailboxes->block);
    if (status == PENNA_OK && pinned)
        status = pgas_heap_allocate_pinned(&team->heap, status, bytes, &mailboxes->pinned);
    if (status != PENNA_OK)
        return status;

    pgas_address *addresses = pgas_calloc(2 * (size_t)links, sizeof *addresses);
    for (int i = 0; i < links && addresses; i++)
        addresses[i] = inbox_address(exchange, mailboxes, i);
    status = swap_with_links(exchange, addresses, sizeof *addresses);
    for (int i = 0; i < links && addresses && status == PENNA_OK; i++) {
        const int rank = exchange->traffic.links[i].rank;
        const int local_rank = pgas_local_rank(&team->node, rank);
        const pgas_address theirs = addresses[links + i];

        channels[i].inbox =
            (struct mailbox *)pgas_window_resolve(&team->windows, team->node.local_rank, addresses[i]);
        channels[i].outbox =
            local_rank < 0 ? NULL : (struct mailbox *)pgas_window_resolve(&team->windows, local_rank, theirs);
        channels[i].outbox_address = theirs;
        channels[i].rank = rank;
        channels[i].local_rank = local_rank;
    }
    if (!team->group->abandoned)
        free(addresses);
    return status; // NOLINT(clang-analyzer-unix.Malloc): MPI may still write there
}

void mailboxes_close(const struct exchange *exchange, struct mailboxes *mailboxes)
{
    pgas_heap_free(&exchange->platform->team.heap, mailboxes->block);
    pgas_heap_free(&exchange->platform->team.heap, mailboxes->pinned);
}
