/* Tuning. cuDecomp gives all four transposes one backend, where penna_tune() would give each its own, and has
 * rules of its own for which grids to try. So the candidates are listed here, and penna_tune() checks and
 * times one at a time. */
#ifndef COMPAT_TUNE_H
#define COMPAT_TUNE_H

#include "compat/routes.h"

/** What the options and the environment leave to choose from. */
struct search {
    const cudecompGridDescAutotuneOptions_t *options; /* may be NULL */
    int64_t *splits;                                  /* room for those of any one grid */
    int32_t ranges[2][2];                             /* the fewest and the most rows, and columns */
    uint32_t backends[KINDS]; /* a bit for each value; none if that kind is not timed */
};

/** Local. Fills the rest of @p search, given its first two members and a checked @p config. */
penna_status compat_search_read(struct search *search, const cudecompGridDescConfig_t *config,
                                struct pgas_signature *signature);

/** Collective. Settles the process grid and the backends of @p config. */
penna_status compat_tune(cudecompHandle_t handle, const struct search *search,
                         cudecompGridDescConfig_t *config);

/** Collective. The weighted time of one @p kind of operation on the grid of @p config, by those @p routes. It
 * is the same on all ranks, and 0 if the options give nothing to run. */
penna_status compat_time(cudecompHandle_t handle, const struct search *search,
                         const cudecompGridDescConfig_t *config, enum kind kind, const struct routes *routes,
                         int32_t trials, double *seconds);

static inline enum kind kind_for_grid(const cudecompGridDescAutotuneOptions_t *options)
{
    return options->grid_mode == CUDECOMP_AUTOTUNE_GRID_HALO ? HALOS : TRANSPOSES;
}

#endif
