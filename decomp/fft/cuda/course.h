/* What the engine keeps for a list of outlets. */
#ifndef DECOMP_FFT_CUDA_COURSE_H
#define DECOMP_FFT_CUDA_COURSE_H

#include "decomp/fft/cuda/map.h"
#include "decomp/fft/engine.h"

struct course {
    int axes[3]; /* of the three coordinates */
    struct bend bends[2];
    bool drops_keys;
    struct landing *landings; /* on the GPU; or NULL, and all keys land in one array */
    struct view view;         /* of that array */
};

/** Sets @p course to NULL if the outlets of a result of that @p extent cannot be keyed by the first
 *  of the @p axes. */
penna_status course_create(const struct outlets *outlets, const int64_t extent[3], const int axes[3],
                           const struct pgas_device *device, struct course **course);
void course_release(struct course *course);

/** A course with the same map that leads to one dense array, and the @p cells of that. */
struct course course_stand_in(const struct course *course, const int64_t extent[3], const int order[3],
                              int64_t *cells);

/** The run's course, or NULL if it has no outlets. */
static inline const struct course *course_of(const struct fft_run *run)
{
    return run->outlets ? run->outlets->course : NULL;
}

/** Completes a map that stores the run's result. */
void course_map(const struct fft_run *run, struct map *map);

#endif
