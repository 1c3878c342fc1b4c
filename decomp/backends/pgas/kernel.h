/* The kernel of the "pgas" backend, as its launcher sees it. */
#ifndef DECOMP_BACKENDS_PGAS_KERNEL_H
#define DECOMP_BACKENDS_PGAS_KERNEL_H

#include "decomp/backends/pgas/protocol.h"
#include "decomp/copy/tiles.h"

#include <cuda_runtime_api.h>
#include <penna.h>

enum { MOST_CREWS = 4 };

/** In device memory, so that a replayed graph advances it. The channels follow. */
struct kernel_state {
    uint64_t epoch;                         /* of the last call that is over */
    uint64_t greeting; /* what a launch that only greets has heard, for the one that moves */
    uint64_t spoiled; /* see struct exchange */
    uint64_t marks[8]; //K
    uint32_t arrivals[2 + 2 * MOST_ROUNDS]; /* blocks that have taken each step */
};

/** A launch does one of these, or both. */
enum { PART_GREET = 1, PART_MOVE = 2 };

struct exchange_launch {
    struct pgas_view view;
    struct kernel_state *state;
    const struct channel *channels;
    const struct tile_section *sections;
    struct tile_section direct; /* the first of those, without a load */
    uint64_t *refusal;
    int links;
    int self;
    int rounds;
    unsigned resident; /* blocks that are sure to run together, as a ring needs */
    int flags; //K
    int parts;

    int fields;
    enum arrival arrival;
    char *staging;
    pgas_address staging_address;
    void *in[PENNA_MAX_FIELDS];
    void *out[PENNA_MAX_FIELDS];
    pgas_address targets[PENNA_MAX_FIELDS];
};

#ifdef __cplusplus
extern "C" {
#endif

/** Loads the kernel, and says how many blocks of @p crews a multiprocessor holds. */
cudaError_t exchange_kernel_load(int crews, bool permutes, int *blocks);
cudaError_t exchange_kernel_launch(const struct exchange_launch *launch, unsigned blocks, int crews,
                                   bool permutes, cudaStream_t stream);

#ifdef __cplusplus
}
#endif

#endif
