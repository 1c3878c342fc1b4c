/* The small kernel that signals, waits and compares around a carrier's transfers. */
#ifndef DECOMP_BACKENDS_STREAMED_HANDSHAKE_H
#define DECOMP_BACKENDS_STREAMED_HANDSHAKE_H

#include "decomp/backends/pgas/protocol.h"

#include <cuda_runtime_api.h>

/** In device memory. A channel for each link follows. */
struct handshake_state {
    uint64_t epoch;   /* of the call in hand; stays 0 for a carrier that never greets */
    uint64_t spoiled; /* see struct prepared */
};

enum {
    HANDSHAKE_GREET = 1,  /* begins an epoch, posts `ready`, and waits for the peers' */
    HANDSHAKE_JUDGE = 2,  /* compares the fields in their `ready` with this rank's */
    HANDSHAKE_SIGNAL = 4, /* raises `filled` past the round */
    HANDSHAKE_AWAIT = 8   /* waits for the peers to do so */
};

struct handshake {
    struct pgas_view view;
    struct handshake_state *state;
    uint64_t *refusal;
    int links;
    int self;
    int fields;
    int round;
    int acts;
};

#ifdef __cplusplus
extern "C" {
#endif

cudaError_t handshake_kernel_load(void);
cudaError_t handshake_kernel_launch(const struct handshake *handshake, cudaStream_t stream);

#ifdef __cplusplus
}
#endif

#endif
