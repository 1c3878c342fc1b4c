#include "pgas/transports/ucx_messages.h"

#include <string.h>

enum { IS_SIGNAL = 1, WANTS_ACK = 2, IS_ACK = 4 };

/* Less than any socket's buffer holds. */
enum { SURELY_SENT_BYTES = 2048 };

static ucs_status_ptr_t start(const struct ucx_messages *messages, const struct ucx_header *header,
                              const void *data, size_t bytes)
{
    static const ucp_request_param_t eager = {.op_attr_mask = UCP_OP_ATTR_FIELD_FLAGS,
                                              .flags = UCP_AM_SEND_FLAG_EAGER};

    return ucx.ucp_am_send_nbx(messages->endpoint, UCX_HANDLER, header, sizeof *header, data, bytes, &eager);
}

static const struct ucx_header *next_header(struct ucx_messages *messages, uint32_t flags, uint64_t address,
                                            uint64_t value)
{
    messages->last =
        (struct ucx_header){messages->peers_lane, flags, messages->last.number + 1, address, value};
    messages->bytes_since_ack = flags & WANTS_ACK ? 0 : messages->bytes_since_ack + sizeof messages->last;
    if (flags & WANTS_ACK)
        messages->ack_wanted = messages->last.number;
    return &messages->last;
}

ucs_status_ptr_t ucx_messages_put(struct ucx_messages *messages, uint64_t address, const void *source,
                                  size_t bytes)
{
    messages->bytes_since_ack += bytes;
    return start(messages, next_header(messages, 0, address, 0), source, bytes);
}

/* UCP reports a small message as sent even if a full socket has left it in UCP's own buffer, where it needs
 * this rank's progress. So a signal that may find the socket full asks for an acknowledgement. */
ucs_status_ptr_t ucx_messages_signal(struct ucx_messages *messages, uint64_t address, uint64_t value)
{
    const bool may_block = messages->bytes_since_ack > SURELY_SENT_BYTES || ucx_ack_pending(messages);

    return start(messages, next_header(messages, IS_SIGNAL | (may_block ? WANTS_ACK : 0), address, value),
                 NULL, 0);
}

ucs_status_ptr_t ucx_request_ack(struct ucx_messages *messages)
{
    if (messages->ack_wanted == messages->last.number)
        return NULL;
    return start(messages, next_header(messages, WANTS_ACK, 0, 0), NULL, 0);
}

void ucx_messages_receive(struct ucx_messages *messages, const struct ucx_header *header, const void *data,
                          size_t bytes)
{
    void *place = (void *)(uintptr_t)header->address; // NOLINT(performance-no-int-to-ptr)

    if (header->flags & IS_ACK) {
        messages->acked = header->number;
        return;
    }
    messages->out_of_order |= header->number != messages->received + 1;
    if (messages->out_of_order)
        return;
    if (header->flags & IS_SIGNAL)
        __atomic_store_n((uint64_t *)place, header->value, __ATOMIC_RELEASE);
    else if (bytes > 0)
        memcpy(place, data, bytes);
    messages->received++;
    messages->owes_ack |= (header->flags & WANTS_ACK) != 0;
}

/* An acknowledgement that fails matters only to the peer, which has then lost the lane too. */
void ucx_send_ack(struct ucx_messages *messages)
{
    if (messages->ack_request && ucx.ucp_request_check_status(messages->ack_request) == UCS_INPROGRESS)
        return;
    if (messages->ack_request)
        ucx.ucp_request_free(messages->ack_request);
    messages->ack_request = NULL;
    if (!messages->owes_ack)
        return;
    messages->owes_ack = false;
    messages->ack =
        (struct ucx_header){.lane = messages->peers_lane, .flags = IS_ACK, .number = messages->received};
    ucx_keep(start(messages, &messages->ack, NULL, 0), &messages->ack_request);
}
