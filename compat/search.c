/* Reads what is to be tuned from the options and the environment. */
#include "compat/config.h"
#include "compat/settings.h"
#include "compat/tune.h"

#include <math.h>

static penna_status require_amount(penna_status status, const char *name, double amount)
{
    if (status != PENNA_OK || (isfinite(amount) && amount >= 0))
        return status;
    return SUPPORT_MISUSE("%s has %g, and must be finite and not negative", name, amount);
}

static penna_status require_least(penna_status status, const char *name, int32_t value, int32_t least)
{
    if (status != PENNA_OK || value >= least)
        return status;
    return SUPPORT_MISUSE("%s is %d, and must be at least %d", name, value, least);
}

static penna_status read_trials(const cudecompGridDescAutotuneOptions_t *options,
                                struct pgas_signature *signature)
{
    penna_status status = require_dtype(PENNA_OK, options->dtype);

    COMPAT_NOTE(signature, "dtype is %d", options->dtype);
    COMPAT_NOTE(signature, "n_trials is %d", options->n_trials);
    COMPAT_NOTE(signature, "skip_threshold is %.17g", options->skip_threshold);
    COMPAT_NOTE(signature, "grid_mode is %d", (int)options->grid_mode);
    status = require_least(status, "n_warmup_trials", options->n_warmup_trials, 0);
    status = require_least(status, "n_trials", options->n_trials, 1);
    status = require_amount(status, "skip_threshold", options->skip_threshold);
    return require_range(status, "grid_mode", (int32_t)options->grid_mode, CUDECOMP_AUTOTUNE_GRID_TRANSPOSE,
                         CUDECOMP_AUTOTUNE_GRID_HALO);
}

static penna_status read_transposes(const cudecompGridDescAutotuneOptions_t *options,
                                    struct pgas_signature *signature)
{
    penna_status status = PENNA_OK;

    for (int i = 0; i < 4; i++) {
        COMPAT_NOTE(signature, "transpose_op_weights has %.17g", options->transpose_op_weights[i]);
        COMPAT_NOTE(signature, "transpose_use_inplace_buffers has %d",
                    options->transpose_use_inplace_buffers[i]);
        note_triple(signature, "an input's halo", options->transpose_input_halo_extents[i]);
        note_triple(signature, "an output's halo", options->transpose_output_halo_extents[i]);
        status = require_amount(status, "transpose_op_weights", options->transpose_op_weights[i]);
        status =
            require_widths(status, "transpose_input_halo_extents", options->transpose_input_halo_extents[i]);
        status = require_widths(status, "transpose_output_halo_extents",
                                options->transpose_output_halo_extents[i]);
        status = require_widths(status, "transpose_input_padding", options->transpose_input_padding[i]);
        status = require_widths(status, "transpose_output_padding", options->transpose_output_padding[i]);
    }
    return status;
}

static penna_status read_halos(const cudecompGridDescAutotuneOptions_t *options,
                               struct pgas_signature *signature)
{
    const bool *periods = options->halo_periods;
    penna_status status = require_axis(PENNA_OK, "halo_axis", options->halo_axis);

    COMPAT_NOTE(signature, "halo_axis is %d", options->halo_axis);
    note_triple(signature, "halo_extents", options->halo_extents);
    COMPAT_NOTE(signature, "halo_periods is (%d, %d, %d)", periods[0], periods[1], periods[2]);
    status = require_widths(status, "halo_extents", options->halo_extents);
    return require_widths(status, "halo_padding", options->halo_padding);
}

static penna_status read_grids(struct search *search, struct pgas_signature *signature)
{
    penna_status status = PENNA_OK;

    COMPAT_NOTE(signature, "allow_uneven_decompositions is %d", search->options->allow_uneven_decompositions);
    for (int side = 0; side < 2 && status == PENNA_OK; side++) {
        status = compat_setting_range(side, search->ranges[side]);
        COMPAT_NOTE(signature, "the range of %s is %d,%d", side ? "columns" : "rows", search->ranges[side][0],
                    search->ranges[side][1]);
    }
    return status;
}

static penna_status read_backends(struct search *search, enum kind kind, struct pgas_signature *signature)
{
    const struct family *family = &compat_families[kind];
    const bool disabled[] = {
        [LIBRARY_MPI] = search->options->disable_mpi_backends,
        [LIBRARY_NCCL] = search->options->disable_nccl_backends,
        [LIBRARY_NVSHMEM] = search->options->disable_nvshmem_backends,
    };
    const penna_status status = compat_setting_backends(kind, &search->backends[kind]);

    for (int32_t value = 1; value <= family->last; value++)
        if (disabled[family->backends[value].library])
            search->backends[kind] &= ~(1U << value);
    COMPAT_NOTE(signature, "the set of choices for %s is %#x", family->field, search->backends[kind]);
    if (status == PENNA_OK && search->backends[kind] == 0)
        return SUPPORT_MISUSE("the options and the environment leave no choice for %s", family->field);
    return status;
}

penna_status compat_search_read(struct search *search, const cudecompGridDescConfig_t *config,
                                struct pgas_signature *signature)
{
    const cudecompGridDescAutotuneOptions_t *options = search->options;
    const bool tunes_grid = config->pdims[0] == 0;

    if (!tunes_grid && !tunes_backend(options, TRANSPOSES) && !tunes_backend(options, HALOS))
        return PENNA_OK;

    penna_status status = read_trials(options, signature);
    if (status == PENNA_OK && tunes_grid)
        status = read_grids(search, signature);
    for (enum kind kind = 0; kind < KINDS && status == PENNA_OK; kind++) {
        if (tunes_backend(options, kind))
            status = read_backends(search, kind, signature);
        else if (tunes_grid && kind == kind_for_grid(options))
            search->backends[kind] = 1U << backend_value(config, kind);
        if (status == PENNA_OK && search->backends[kind] != 0)
            status =
                kind == TRANSPOSES ? read_transposes(options, signature) : read_halos(options, signature);
    }
    return status;
}
