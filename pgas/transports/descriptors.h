/* Passing file descriptors between the ranks of a node. */
#ifndef PGAS_TRANSPORTS_DESCRIPTORS_H
#define PGAS_TRANSPORTS_DESCRIPTORS_H

#include "pgas/transports/node.h"

/** Local. Opens the node's listener, draws a token, and writes the listener's name in @p self. */
penna_status pgas_descriptors_listen(struct pgas_node *node, struct pgas_member *self);

/** Is lent the @p descriptor of the member with that @p local_rank. */
typedef void pgas_descriptor_taker(void *owner, int local_rank, int descriptor);

/** One collective over the node, which the caller follows with an agreement. Sends @p descriptor to the other
 *  members, unless it is -1, and calls @p take for each that comes. A failure leaves out only the member
 *  that it concerns. */
penna_status pgas_descriptors_share(const struct pgas_node *node, int descriptor, pgas_descriptor_taker *take,
                                    void *owner);

#endif
