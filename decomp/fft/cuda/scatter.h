/* A map's memory on the GPU, and aiming it at a run's output or outlets. */
#ifndef DECOMP_FFT_CUDA_SCATTER_H
#define DECOMP_FFT_CUDA_SCATTER_H

#include "decomp/fft/cuda/map.h"
#include "decomp/fft/engine.h"

/** What an engine keeps for a list of outlets. */
struct course {
    int axes[3]; /* of the three coordinates */
    struct bend bends[2];
    struct landing *landings; /* on the GPU */
};

/** Sets @p course to NULL if the outlets of a result of that @p extent cannot be keyed by the first of the @p
 * axes. */
penna_status course_create(const struct outlets *outlets, const int64_t extent[3], const int axes[3],
                           const struct pgas_device *device, struct course **course);
void course_release(struct course *course);

/** Room for a map and the destinations of so many @p keys. It is ordinary GPU memory. */
penna_status map_allocate(int64_t keys, struct map **place);

/** Enqueues the storing of @p map at @p place, completed for the run's outlets, or else for its `to`. */
penna_status map_aim(struct map map, struct map *place, const int64_t extent[3], const int axes[3],
                     size_t element, const struct fft_run *run);

#endif
