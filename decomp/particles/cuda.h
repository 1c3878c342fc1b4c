/* A migration's kernels. The leavers are sorted by owner with a counting sort, in three launches:
 *
 *  1. A block reads the positions of a *chunk* of particles, lists its leavers, and counts them for each
 * owner.
 *  2. A block for each owner turns its counts into offsets.
 *  3. A block for each chunk puts its leavers in their places. */
#ifndef DECOMP_PARTICLES_CUDA_H
#define DECOMP_PARTICLES_CUDA_H

#include "decomp/copy/indexed.h"
#include "decomp/particles/records.h"

#include <cuda_runtime_api.h>

enum { CHUNK_BITS = 12, CHUNK_PARTICLES = 1 << CHUNK_BITS, OWNER_SLOTS = 64 };

/** A hash table of the owners that have been met, which is zero at first. */
struct owner_table {
    uint32_t owners[OWNER_SLOTS]; /* 1 + the rank */
    uint32_t counts[OWNER_SLOTS];
    uint32_t has_failed; /* there are too many, or a position is not finite */
};

struct leaver_search {
    struct outside_search outside;
    struct division division;
    const struct box_node *nodes;
    int rank;
    uint32_t chunks;
    struct owner_table *table;
    struct owner_table *host_table; /* the second launch copies it there */
    uint32_t *counts; /* [slot][chunk], with one more slot for all owners, and one more chunk for the sum */
    uint32_t *listed; /* [chunk][leaver] */
    uint32_t *rising;
    uint32_t *packed;
};

#ifdef __cplusplus
extern "C" {
#endif

cudaError_t particle_kernels_load(void);
/** The first two launches, and the third. */
cudaError_t count_leavers_launch(const struct leaver_search *search, cudaStream_t stream);
cudaError_t place_leavers_launch(const struct leaver_search *search, cudaStream_t stream);
cudaError_t copy_records_launch(const struct record_run *run, cudaStream_t stream);

#ifdef __cplusplus
}
#endif

#endif
