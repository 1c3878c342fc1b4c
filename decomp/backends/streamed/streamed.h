/* Pack, carry and unpack on a GPU with no host in the loop: what the NCCL and copy-engine backends share.
 *
 * The call's stream packs each round, copies the rank's own cells, and unpacks. A second stream carries a
 * round as soon as it is packed. A small kernel compares the peers' numbers of fields, and the unpacking
 * does nothing if they differ. */
#ifndef DECOMP_BACKENDS_STREAMED_STREAMED_H
#define DECOMP_BACKENDS_STREAMED_STREAMED_H

#include "decomp/backends/messages.h"
#include "decomp/backends/streamed/handshake.h"

struct streamed;

/** Its state begins with the struct streamed. */
struct carrier {
    /** Collective, with the same result on all ranks. Fills in a channel for each link. */
    penna_status (*prepare)(const struct exchange *exchange, struct streamed *streamed,
                            struct channel channels[]);
    /** On the second stream. The first round must end with the peers' fields judged. */
    penna_status (*carry)(const struct call *call, struct streamed *streamed, int round);
    /** On the call's stream, before a round is unpacked. NULL if carrying it also receives it. */
    penna_status (*await)(const struct call *call, struct streamed *streamed, int round);
    /** Takes a half-made state too. */
    void (*release)(const struct exchange *exchange, struct streamed *streamed);
    bool own_gap; /* see struct message_rules */
};

struct streamed {
    const struct carrier *carrier;
    struct messages messages;
    struct handshake_state *state;     /* on the device, with the channels after it */
    void *packed[MOST_MESSAGE_ROUNDS]; /* events */
    void *carried[MOST_MESSAGE_ROUNDS];
    void *stream; /* the second one */
};

/** Enqueues a handshake with all peers. @p acts is a set of HANDSHAKE_*. */
penna_status streamed_shake(const struct call *call, const struct streamed *streamed, int acts, int round,
                            void *stream);

/* The members of such a backend. */
penna_status streamed_prepare(const struct exchange *exchange, struct prepared *prepared,
                              const struct carrier *carrier, int rounds);
penna_status streamed_begin(void *own, struct call *call);
void streamed_release(const struct exchange *exchange, void *own);

#endif
