/* Pack, transfer and unpack on CUDA streams alone: what the NCCL and copy-engine backends share.
 *
 * The call's stream packs each round, copies the rank's own cells, and unpacks. A second stream transfers a
 * round once it is packed. Nothing is unpacked if a small kernel finds that the peers' fields differ. */
#ifndef DECOMP_BACKENDS_STREAMED_STREAMED_H
#define DECOMP_BACKENDS_STREAMED_STREAMED_H

#include "decomp/backends/messages.h"
#include "decomp/backends/streamed/handshake.h"

struct streamed;

/** How one backend transfers the packed rounds. Its state begins with the struct streamed. */
struct streamed_ops {
    /** Collective, with the same result on all ranks. Fills in a channel for each link. */
    penna_status (*prepare)(const struct exchange *exchange, struct streamed *streamed,
                            struct channel channels[]);
    /** On the second stream. The first round must end with HANDSHAKE_COMPARE done. */
    penna_status (*transfer)(const struct call *call, struct streamed *streamed, int round);
    /** On the call's stream, before a round is unpacked. NULL if `transfer` also receives it. */
    penna_status (*await)(const struct call *call, struct streamed *streamed, int round);
    /** Takes a half-made state too. */
    void (*release)(const struct exchange *exchange, struct streamed *streamed);
    bool pads_self; /* see struct message_rules */
};

struct streamed {
    const struct streamed_ops *ops;
    struct messages messages;
    struct handshake_state *state;     /* on the device, with the channels after it */
    void *packed[MOST_MESSAGE_ROUNDS]; /* events */
    void *transferred[MOST_MESSAGE_ROUNDS];
    void *stream; /* the second one */
};

/** Enqueues a handshake with all peers. @p flags is a set of HANDSHAKE_*. */
penna_status streamed_sync(const struct call *call, const struct streamed *streamed, int flags, int round,
                           void *stream);

/* The members of such a backend. */
penna_status streamed_prepare(const struct exchange *exchange, struct prepared *prepared,
                              const struct streamed_ops *ops, int rounds);
penna_status streamed_begin(void *own, struct call *call);
void streamed_release(const struct exchange *exchange, void *own);

#endif
