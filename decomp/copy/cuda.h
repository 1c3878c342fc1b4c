/* A copy list as the CUDA engine compiles it, and the engine's kernels. */
#ifndef DECOMP_COPY_CUDA_H
#define DECOMP_COPY_CUDA_H

#include "decomp/copy/indexed.h"
#include "decomp/copy/sums.h"
#include "decomp/copy/tiles.h"

#include <cuda_runtime_api.h>
#include <penna.h>

struct tile_list {
    void *memory; /* on the device: the sections, and then their boxes */
    int unit;
    bool permutes;
    bool converts;                 /* some box does, so the unit is 8 or 16 */
    struct tile_section *sections; /* the host's copy */
};

struct copy_launch {
    struct tile_section section;
    const uint64_t *call_failed;
    int fields;
    void *from[PENNA_MAX_FIELDS];
    void *to[PENNA_MAX_FIELDS];
};

#ifdef __cplusplus
extern "C" {
#endif

cudaError_t copy_kernels_load(const struct tile_list *list);
cudaError_t sums_kernel_launch(const struct sums_run *run, cudaStream_t stream);
cudaError_t copy_kernel_launch(const struct tile_list *list, const struct copy_launch *launch,
                               cudaStream_t stream);

cudaError_t index_kernels_load(void);
cudaError_t indexed_copy_launch(const struct indexed_copy *run, cudaStream_t stream);
cudaError_t indexed_sums_launch(const struct indexed_sums *run, cudaStream_t stream);
cudaError_t outside_search_launch(const struct outside_search *run, cudaStream_t stream);

#ifdef __cplusplus
}
#endif

#endif
