/* Puts and signals as numbered active messages, for lanes on TCP.
 *
 * There UCP's own put copies each segment before it sends it, and has each acknowledged, and a signal would
 * wait a round trip for a flush. These go straight from the source, back to back, and are acknowledged only
 * on request. UCP's manual promises no order, so the receiver checks the sequence numbers. */
#ifndef PGAS_TRANSPORTS_UCX_MESSAGES_H
#define PGAS_TRANSPORTS_UCX_MESSAGES_H

#include "pgas/transports/ucx_calls.h"

enum { UCX_HANDLER = 0, UCX_FRAGMENT_BYTES = 256 << 10, UCX_SEGMENT_BYTES = UCX_FRAGMENT_BYTES + 1024 };

struct ucx_header {
    uint32_t lane; /* the receiver's */
    uint32_t flags;
    uint64_t number; /* from 1 on each lane; an acknowledgement has that of the last message received */
    uint64_t address;
    uint64_t value;
};

/** One end of a lane. */
struct ucx_messages {
    ucp_ep_h endpoint;
    uint32_t peers_lane;

    struct ucx_header last; /* sent; UCP reads it until the request is over */
    uint64_t ack_wanted;    /* the last message that asked for an acknowledgement */
    uint64_t acked;
    size_t bytes_since_ack;

    uint64_t received;
    bool out_of_order; /* a number was skipped, and no message has been accepted since */
    bool owes_ack;
    struct ucx_header ack;
    void *ack_request;
};

/* Each of these three starts a message, once the request of the one before has completed. */

/** At most UCX_FRAGMENT_BYTES. */
ucs_status_ptr_t ucx_messages_put(struct ucx_messages *messages, uint64_t address, const void *source,
                                  size_t bytes);
ucs_status_ptr_t ucx_messages_signal(struct ucx_messages *messages, uint64_t address, uint64_t value);
/** Asks the peer to acknowledge all that has been sent, unless it has been asked already. */
ucs_status_ptr_t ucx_request_ack(struct ucx_messages *messages);

static inline bool ucx_ack_pending(const struct ucx_messages *messages)
{
    return messages->acked < messages->ack_wanted;
}

/** Acts on a message from the peer. Its address is in host memory. */
void ucx_messages_receive(struct ucx_messages *messages, const struct ucx_header *header, const void *data,
                          size_t bytes);

/** Sends the acknowledgement that is owed, if there is one and the last has completed. */
void ucx_send_ack(struct ucx_messages *messages);

#endif
