/* Walks the grids and the backends, and keeps the fastest pair. */
#include "compat/tune.h"

#include "compat/handle.h"

#include <math.h>
#include <string.h>

/** The search for one kind of operation. Every rank takes the same steps, since all get the same times. */
struct contest {
    penna_context *context;
    const struct search *search;
    enum kind kind;
    cudecompGridDescConfig_t candidate;
    cudecompGridDescConfig_t best;
    double best_seconds;
    cudecompResult_t failure; /* of the last candidate that could not run */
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

/** Whether it could run. */
static bool try_backend(struct contest *contest, int32_t value, const char *backend)
{
    const cudecompGridDescAutotuneOptions_t *options = contest->search->options;
    penna_status status = PENNA_OK;
    double seconds = 0;

    if (options->skip_threshold > 0 && isfinite(contest->best_seconds))
        status = compat_time(contest->context, contest->search, &contest->candidate, contest->kind, backend,
                             1, &seconds);
    if (status == PENNA_OK && seconds * options->skip_threshold > contest->best_seconds)
        return true;
    if (status == PENNA_OK)
        status = compat_time(contest->context, contest->search, &contest->candidate, contest->kind, backend,
                             options->n_trials, &seconds);
    if (status != PENNA_OK) {
        contest->failure = compat_penna(status);
        return false;
    }
    if (contest->kind == TRANSPOSES)
        contest->candidate.transpose_comm_backend = (cudecompTransposeCommBackend_t)value;
    else
        contest->candidate.halo_comm_backend = (cudecompHaloCommBackend_t)value;
    if (seconds < contest->best_seconds) {
        contest->best = contest->candidate;
        contest->best_seconds = seconds;
    }
    return true;
}

/** Names that are one backend in Penna stand together in a family, and the first speaks for the rest. */
static void try_grid(struct contest *contest)
{
    const struct family *family = &compat_families[contest->kind];
    const char *previous = "";
    int32_t first = 0;
    bool any_ran = false;

    for (int32_t value = 1; value <= family->last; value++) {
        const char *backend = family->backends[value].penna;

        if (!(contest->search->backends[contest->kind] >> value & 1) || strcmp(backend, previous) == 0)
            continue;
        first = first ? first : value;
        previous = backend;
        any_ran |= try_backend(contest, value, backend);
    }
    if (!any_ran)
        try_backend(contest, first, NEAREST_BACKEND);
}

static void try_all_grids(struct contest *contest, int ranks)
{
    for (int32_t rows = 1; rows <= ranks; rows++) {
        contest->candidate.pdims[0] = rows;
        contest->candidate.pdims[1] = ranks / rows;
        if (ranks % rows == 0 && side_suits(contest->search, &contest->candidate, 0) &&
            side_suits(contest->search, &contest->candidate, 1))
            try_grid(contest);
    }
}

static cudecompResult_t tune_kind(cudecompHandle_t handle, const struct search *search, enum kind kind,
                                  cudecompGridDescConfig_t *config)
{
    struct contest contest = {handle->context,        search, kind, *config, *config, INFINITY,
                              CUDECOMP_RESULT_SUCCESS};

    if (search->backends[kind] == 0)
        return CUDECOMP_RESULT_SUCCESS;
    if (config->pdims[0] == 0)
        try_all_grids(&contest, handle->team.ranks);
    else
        try_grid(&contest);
    *config = contest.best;
    if (isfinite(contest.best_seconds))
        return CUDECOMP_RESULT_SUCCESS;
    if (contest.failure != CUDECOMP_RESULT_SUCCESS)
        return contest.failure;
    return COMPAT_FAIL(NOT_SUPPORTED,
                       "every process grid of %d ranks leaves a pencil empty, is uneven where "
                       "that is not allowed, or lies outside the ranges in the environment",
                       handle->team.ranks);
}

cudecompResult_t compat_tune(cudecompHandle_t handle, const struct search *search,
                             cudecompGridDescConfig_t *config)
{
    if (!search->options)
        return CUDECOMP_RESULT_SUCCESS;

    const enum kind first = kind_for_grid(search->options);
    const cudecompResult_t result = tune_kind(handle, search, first, config);

    if (result != CUDECOMP_RESULT_SUCCESS)
        return result;
    return tune_kind(handle, search, first == TRANSPOSES ? HALOS : TRANSPOSES, config);
}
