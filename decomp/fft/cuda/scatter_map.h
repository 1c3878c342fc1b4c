/* A scatter map: a list of destination boxes as a table with an entry per key, for the GPU (see map.h). */
#ifndef DECOMP_FFT_CUDA_SCATTER_MAP_H
#define DECOMP_FFT_CUDA_SCATTER_MAP_H

#include "decomp/fft/cuda/map.h"
#include "decomp/fft/engine.h"

struct scatter_map {
    int axes[3]; /* of the key, and of the other two coordinates */
    struct map_gap gaps[2];
    bool drops_keys;
    struct scatter_entry *entries; /* on the GPU; or NULL, and all keys go to one array */
    struct view view;              /* of that array */
};

/** For a result of that @p extent, with the first of the @p axes as the key. Sets @p scatter to NULL if the
 * boxes cannot be expressed so, as when the cells of one key go to two ranks. */
penna_status scatter_map_create(const struct dest_list *dests, const int64_t extent[3], const int axes[3],
                                const struct pgas_device *device, struct scatter_map **scatter);
void scatter_map_release(struct scatter_map *scatter);

/** For the self-test: a copy with the same index map that leads to one dense array, of so many @p cells. */
struct scatter_map scatter_map_stand_in(const struct scatter_map *scatter, const int64_t extent[3],
                                        const int order[3], int64_t *cells);

/** The run's scatter map, or NULL if it has no destination boxes. */
static inline const struct scatter_map *scatter_map_of(const struct fft_run *run)
{
    return run->dests ? run->dests->scatter_map : NULL;
}

/** Fills in the store side of the run's index @p map: the scale, and the gaps of its scatter map. */
void map_set_store_side(const struct fft_run *run, struct index_map *map);

#endif
