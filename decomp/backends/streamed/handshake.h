/* The small kernel that signals, waits and compares around the transfers of a streamed backend. */
#ifndef DECOMP_BACKENDS_STREAMED_HANDSHAKE_H
#define DECOMP_BACKENDS_STREAMED_HANDSHAKE_H

#include "decomp/backends/pgas/protocol.h"

#include <cuda_runtime_api.h>

/** In device memory. A channel for each link follows. */
struct handshake_state {
    uint64_t epoch;       /* of the current call; stays 0 if HANDSHAKE_READY is never used */
    uint64_t call_failed; /* nonzero if the call has failed, so that nothing is unpacked */
};

enum {
    HANDSHAKE_READY = 1,   /* begins an epoch, posts `ready`, and waits for the peers' */
    HANDSHAKE_COMPARE = 2, /* compares the fields in their `ready` with this rank's */
    HANDSHAKE_SIGNAL = 4,  /* signals `filled` for the round */
    HANDSHAKE_AWAIT = 8    /* waits for the peers to do so */
};

struct handshake {
    struct pgas_view view;
    struct handshake_state *state;
    uint64_t *refusal;
    int links;
    int self;
    int fields;
    int round;
    int flags;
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
