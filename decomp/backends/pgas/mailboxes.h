#ifndef DECOMP_BACKENDS_PGAS_MAILBOXES_H
#define DECOMP_BACKENDS_PGAS_MAILBOXES_H

#include "decomp/backends/backend.h"
#include "decomp/backends/pgas/protocol.h"

struct mailboxes {
    struct pgas_block *block;
    struct pgas_block *pinned; /* for the links to other nodes, if the network cannot reach the first */
};

/** The heap that mailboxes_open() asks for on a rank with so many @p links. */
int64_t mailboxes_bytes(const struct exchange *exchange, int64_t links, bool pinned);

/** Collective. Allocates the exchange's mailboxes on the heap, and connects each link's channel.
 *  @p pinned asks for the second block. @p status is the caller's so far. */
penna_status mailboxes_open(const struct exchange *exchange, bool pinned, penna_status status,
                            struct mailboxes *mailboxes, struct channel channels[]);
void mailboxes_close(const struct exchange *exchange, struct mailboxes *mailboxes);

/** Collective. pgas_sendrecv() with the rank of each link. @p parts is NULL if it could not be allocated. */
penna_status swap_with_links(const struct exchange *exchange, void *parts, size_t bytes);

#endif
