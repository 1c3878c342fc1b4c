/* Puts and signals as numbered active messages, for lanes on TCP.
 *
 * There UCP's own put copies each segment before it sends it, and has each acknowledged, and a signal would
 * wait a round trip for a flush. These go straight from the source, one behind another, and the receiver
 * answers only when it is asked. UCP's manual promises no order, so the receiver checks the numbers. */
#ifndef PGAS_TRANSPORTS_UCX_MESSAGES_H
#define PGAS_TRANSPORTS_UCX_MESSAGES_H

#include "pgas/transports/ucx_calls.h"

enum { UCX_HANDLER = 0, UCX_PIECE_BYTES = 256 << 10, UCX_SEGMENT_BYTES = UCX_PIECE_BYTES + 1024 };

struct ucx_header {
    uint32_t lane; /* the receiver's */
    uint32_t acts;
    uint64_t number; /* from 1 on each lane; an answer has that of the last message taken */
    uint64_t address;
    uint64_t value;
};

/** One end of a lane. */
struct ucx_messages {
    ucp_ep_h endpoint;
    uint32_t peers_lane;

    struct ucx_header last; /* sent; UCP reads it until the request is over */
    uint64_t asked;         /* the last message that wants an answer */
    uint64_t confirmed;
    size_t unasked_bytes;

    uint64_t taken;
    bool disordered; /* a message came out of turn, and none has been taken since */
    bool owes_answer;
    struct ucx_header answer;
    void *answering; /* its request */
};

/* Each of these three starts a message, once the request of the one before is over. */

/** At most UCX_PIECE_BYTES. */
ucs_status_ptr_t ucx_messages_put(struct ucx_messages *messages, uint64_t address, const void *source,
                                  size_t bytes);
ucs_status_ptr_t ucx_messages_signal(struct ucx_messages *messages, uint64_t address, uint64_t value);
/** Asks the peer to confirm all that has been sent, unless that has been done. */
ucs_status_ptr_t ucx_messages_ask(struct ucx_messages *messages);

static inline bool ucx_messages_await_answer(const struct ucx_messages *messages)
{
    return messages->confirmed < messages->asked;
}

/** Acts on a message from the peer. Its address is in host memory. */
void ucx_messages_take(struct ucx_messages *messages, const struct ucx_header *header, const void *data,
                       size_t bytes);

/** Sends the answer that is owed, if there is one and it can. */
void ucx_messages_answer(struct ucx_messages *messages);

#endif
