#include "decomp/backends/pgas/mailboxes.h"

enum { MAILBOX_ALIGNMENT = 128 }; /* so that no two writers share a cache line */

penna_status mailboxes_open(const struct exchange *exchange, penna_status status, struct pgas_block **block,
                            struct channel channels[])
{
    struct pgas_team *team = &exchange->platform->team;
    const int64_t bytes =
        round_up((int64_t)sizeof(struct mailbox) + exchange->fields * (int64_t)sizeof(pgas_address),
                 MAILBOX_ALIGNMENT);

    status = pgas_heap_allocate_zeroed(&team->heap, status, (size_t)(bytes * team->node.slots), block);
    for (int i = 0; i < exchange->traffic.count && status == PENNA_OK; i++) {
        const int rank = exchange->traffic.links[i].rank;
        const int slot = pgas_node_slot(&team->node, rank);
        char *theirs = pgas_window_resolve(&team->windows, slot, (*block)->address);

        channels[i] = (struct channel){
            .inbox = (struct mailbox *)((*block)->memory + slot * bytes),
            .outbox = (struct mailbox *)(theirs + team->node.slot * bytes),
            .rank = rank,
            .slot = slot,
        };
    }
    return status;
}
