/* Walks the grids and the backends, and keeps the fastest pair. */
#include "compat/tune.h"

#include "compat/handle.h"

#include <math.h>
#include <stdio.h>
#include <string.h>

/** The search for one kind of operation. Every rank takes the same steps, since all get the same times. */
struct tuning {
    cudecompHandle_t handle;
    const struct search *search;
    enum kind kind;
    cudecompGridDescConfig_t candidate;
    cudecompGridDescConfig_t best;
    struct routes best_routes;
    double best_seconds;
    penna_status failure; /* of the last candidate that could not run */
};

static bool side_suits(const struct search *search, const cudecompGridDescConfig_t *config, int side)
{
    const int32_t parts = config->pdims[side];

    for (int axis = side; axis <= side + 1; axis++) {
        const int32_t length = compat_divided_length(config, axis);

        if (length < parts || (length % parts != 0 && !search->options->allow_uneven_decompositions))
            return false;
    }
    return parts >= search->ranges[side][0] && parts <= search->ranges[side][1];
}

/** A line on rank 0's standard output, where scripts look for cuDecomp's. */
static void print_line(const struct tuning *tuning, const char *heading,
                       const cudecompGridDescConfig_t *config, const struct routes *routes,
                       const char *outcome, double seconds)
{
    const bool mixed = strcmp(routes->backends[0], routes->backends[1]) != 0;

    if (tuning->handle->group.rank != 0)
        return;
    printf("CUDECOMP: %sgrid: %d x %d, %s backend: %s (Penna's %s%s%s), %s", heading, config->pdims[0],
           config->pdims[1], tuning->kind == TRANSPOSES ? "transpose" : "halo",
           backend_of(config, tuning->kind)->label, routes->backends[0], mixed ? " and " : "",
           mixed ? routes->backends[1] : "", outcome);
    if (isfinite(seconds))
        printf(" %.6f ms", seconds * 1e3);
    printf("\n");
    fflush(stdout);
}

/** Whether the candidate could run. */
static bool try_routes(struct tuning *tuning, const struct routes *routes)
{
    const cudecompGridDescAutotuneOptions_t *options = tuning->search->options;
    const cudecompGridDescConfig_t *candidate = &tuning->candidate;
    penna_status status = PENNA_OK;
    double seconds = 0;

    if (options->skip_threshold > 0 && isfinite(tuning->best_seconds))
        status = compat_time(tuning->handle, tuning->search, candidate, tuning->kind, routes, 1, &seconds);
    if (status == PENNA_OK && seconds * options->skip_threshold > tuning->best_seconds) {
        print_line(tuning, "", candidate, routes, "skipped after one trial of", seconds);
        return true;
    }
    if (status == PENNA_OK)
        status = compat_time(tuning->handle, tuning->search, candidate, tuning->kind, routes,
                             options->n_trials, &seconds);
    if (status != PENNA_OK) {
        tuning->failure = from_penna(status);
        print_line(tuning, "not run: ", candidate, routes, pgas_message(), INFINITY);
        return false;
    }
    print_line(tuning, "", candidate, routes, "time:", seconds);
    if (seconds < tuning->best_seconds) {
        tuning->best = *candidate;
        tuning->best_routes = *routes;
        tuning->best_seconds = seconds;
    }
    return true;
}

static void set_backend(struct tuning *tuning, int32_t value)
{
    if (tuning->kind == TRANSPOSES)
        tuning->candidate.transpose_comm_backend = (cudecompTransposeCommBackend_t)value;
    else
        tuning->candidate.halo_comm_backend = (cudecompHaloCommBackend_t)value;
}

static bool are_same(const struct routes *a, const struct routes *b)
{
    return strcmp(a->backends[0], b->backends[0]) == 0 && strcmp(a->backends[1], b->backends[1]) == 0;
}

/** Tries the allowed names, each by its hinted routes or else by its own backend. Names that have the same
 *  routes stand together in a family, and the first speaks for the rest. Returns whether any could run. */
static bool try_names(struct tuning *tuning, bool hinted)
{
    const struct family *family = &compat_families[tuning->kind];
    struct routes previous = compat_routes_by("");
    bool any_ran = false;

    for (int32_t value = 1; value <= family->last; value++) {
        const struct backend *named = &family->backends[value];
        const struct routes hints = compat_routes(tuning->handle, &tuning->candidate, named);
        const struct routes routes = hinted ? hints : compat_routes_by(named->penna);

        if (!(tuning->search->backends[tuning->kind] >> value & 1) || are_same(&routes, &previous) ||
            (!hinted && are_same(&routes, &hints)))
            continue;
        previous = routes;
        set_backend(tuning, value);
        any_ran |= try_routes(tuning, &routes);
    }
    return any_ran;
}

/** It falls back as a call does: to the names' own backends, and then to the first that can run. */
static void try_grid(struct tuning *tuning)
{
    const struct routes nearest = compat_routes_by(NEAREST_BACKEND);

    if (try_names(tuning, true) || try_names(tuning, false))
        return;
    set_backend(tuning, __builtin_ctz(tuning->search->backends[tuning->kind]));
    try_routes(tuning, &nearest);
}

static void try_all_grids(struct tuning *tuning, int ranks)
{
    for (int32_t rows = 1; rows <= ranks; rows++) {
        tuning->candidate.pdims[0] = rows;
        tuning->candidate.pdims[1] = ranks / rows;
        if (ranks % rows == 0 && side_suits(tuning->search, &tuning->candidate, 0) &&
            side_suits(tuning->search, &tuning->candidate, 1))
            try_grid(tuning);
    }
}

static penna_status tune_kind(cudecompHandle_t handle, const struct search *search, enum kind kind,
                              cudecompGridDescConfig_t *config)
{
    struct tuning tuning = {.handle = handle,
                            .search = search,
                            .kind = kind,
                            .candidate = *config,
                            .best = *config,
                            .best_routes = compat_routes_by(""),
                            .best_seconds = INFINITY};

    if (search->backends[kind] == 0)
        return PENNA_OK;
    if (config->pdims[0] == 0)
        try_all_grids(&tuning, handle->group.size);
    else
        try_grid(&tuning);
    *config = tuning.best;
    if (isfinite(tuning.best_seconds)) {
        print_line(&tuning, "SELECTED: ", config, &tuning.best_routes, "time:", tuning.best_seconds);
        return PENNA_OK;
    }
    if (tuning.failure != PENNA_OK)
        return tuning.failure;
    return PGAS_FAIL(PENNA_UNSUPPORTED,
                     "every process grid of %d ranks leaves a pencil empty, is uneven where "
                     "that is not allowed, or lies outside the ranges in the environment",
                     handle->group.size);
}

penna_status compat_tune(cudecompHandle_t handle, const struct search *search,
                         cudecompGridDescConfig_t *config)
{
    if (!search->options)
        return PENNA_OK;

    const enum kind first = kind_for_grid(search->options);
    const penna_status status = tune_kind(handle, search, first, config);

    if (status != PENNA_OK)
        return status;
    return tune_kind(handle, search, first == TRANSPOSES ? HALOS : TRANSPOSES, config);
}
