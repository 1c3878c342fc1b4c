#include "pgas/transports/ucx_messages.h"

#include <string.h>

enum { SIGNALS = 1, ASKS = 2, ANSWERS = 4 };

/* Less than any socket's buffer holds. */
enum { SURELY_SENT_BYTES = 2048 };

static ucs_status_ptr_t start(const struct ucx_messages *messages, const struct ucx_header *header,
                              const void *data, size_t bytes)
{
    static const ucp_request_param_t eager = {.op_attr_mask = UCP_OP_ATTR_FIELD_FLAGS,
                                              .flags = UCP_AM_SEND_FLAG_EAGER};

    return ucx.ucp_am_send_nbx(messages->endpoint, UCX_HANDLER, header, sizeof *header, data, bytes, &eager);
}

static const struct ucx_header *next_header(struct ucx_messages *messages, uint32_t acts, uint64_t address,
                                            uint64_t value)
{
    messages->last =
        (struct ucx_header){messages->peers_lane, acts, messages->last.number + 1, address, value};
    messages->unasked_bytes = acts & ASKS ? 0 : messages->unasked_bytes + sizeof messages->last;
    if (acts & ASKS)
        messages->asked = messages->last.number;
    return &messages->last;
}

ucs_status_ptr_t ucx_messages_put(struct ucx_messages *messages, uint64_t address, const void *source,
                                  size_t bytes)
{
    messages->unasked_bytes += bytes;
    return start(messages, next_header(messages, 0, address, 0), source, bytes);
}

/* UCP calls a small message sent even if a full socket has left it in UCP's own buffer, where it needs this
 * rank's progress. So a signal that may find the socket full asks for an answer. */
ucs_status_ptr_t ucx_messages_signal(struct ucx_messages *messages, uint64_t address, uint64_t value)
{
    const bool may_stick = messages->unasked_bytes > SURELY_SENT_BYTES || ucx_messages_await_answer(messages);

    return start(messages, next_header(messages, SIGNALS | (may_stick ? ASKS : 0), address, value), NULL, 0);
}

ucs_status_ptr_t ucx_messages_ask(struct ucx_messages *messages)
{
    if (messages->asked == messages->last.number)
        return NULL;
    return start(messages, next_header(messages, ASKS, 0, 0), NULL, 0);
}

void ucx_messages_take(struct ucx_messages *messages, const struct ucx_header *header, const void *data,
                       size_t bytes)
{
    void *place = (void *)(uintptr_t)header->address; // NOLINT(performance-no-int-to-ptr)

    if (header->acts & ANSWERS) {
        messages->confirmed = header->number;
        return;
    }
    messages->disordered |= header->number != messages->taken + 1;
    if (messages->disordered)
        return;
    if (header->acts & SIGNALS)
        __atomic_store_n((uint64_t *)place, header->value, __ATOMIC_RELEASE);
    else if (bytes > 0)
        memcpy(place, data, bytes);
    messages->taken++;
    messages->owes_answer |= (header->acts & ASKS) != 0;
}

/* An answer that fails matters only to the peer, which has then lost the lane too. */
void ucx_messages_answer(struct ucx_messages *messages)
{
    if (messages->answering && ucx.ucp_request_check_status(messages->answering) == UCS_INPROGRESS)
        return;
    if (messages->answering)
        ucx.ucp_request_free(messages->answering);
    messages->answering = NULL;
    if (!messages->owes_answer)
        return;
    messages->owes_answer = false;
    messages->answer =
        (struct ucx_header){.lane = messages->peers_lane, .acts = ANSWERS, .number = messages->taken};
    ucx_hold(start(messages, &messages->answer, NULL, 0), &messages->answering);
}
