/* What a kernel needs to follow protocol.h. NVRTC compiles this too. */
#ifndef DECOMP_BACKENDS_PGAS_HANDSHAKE_H
#define DECOMP_BACKENDS_PGAS_HANDSHAKE_H

#include "decomp/backends/pgas/protocol.h"

#include <penna.h>

enum { CLAIMING_GROUPS = 2 };

/** Blocks count their ends of each phase, of the last, and then of these copies by index. */
enum { GATHERING = 2 + 2 * MOST_ROUNDS, UNPACKING, COUNTED_PHASES };

/** In device memory, so that a replayed graph advances it. The plan's tables follow. */
struct kernel_state {
    uint64_t epoch;       /* of the last call that has completed */
    uint64_t call_failed; /* nonzero from a call's start until it succeeds */
    uint64_t outcome;     /* of the wait in ready_kernel(), for filled_kernel() */
    uint64_t version;     /* of the targets that the peers' mailboxes hold */
    uint64_t stage;       /* these two are for whole_exchange.cuh */
    uint32_t epoch_readers;
    uint32_t blocks_done[COUNTED_PHASES];
    uint32_t claimed[1 + 2 * MOST_ROUNDS][CLAIMING_GROUPS]; /* tiles of each phase */
};

/** For a producer's kernel that waits and signals itself. Its members are those of `exchange_launch`. */
struct producer_launch {
    struct pgas_view view;
    struct kernel_state *state;
    const struct channel *channels;
    uint64_t *refusal;
    int links; /* 0 if there is no handshake to do */
    int self;
    uint64_t version;
    int fields;
    enum arrival arrival;
    pgas_address staging_address;
    pgas_address targets[PENNA_MAX_FIELDS];
};

#endif
