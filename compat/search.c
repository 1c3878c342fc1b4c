/* Reads what is to be tuned from the options and the environment. */
#include "compat/config.h"
#include "compat/settings.h"
#include "compat/tune.h"

#include <math.h>

static cudecompResult_t require_amount(cudecompResult_t result, const char *name, double amount)
{
    if (result != CUDECOMP_RESULT_SUCCESS || (isfinite(amount) && amount >= 0))
        return result;
    return COMPAT_MISUSE("%s has %g, and must be finite and not negative", name, amount);
}

static cudecompResult_t read_trials(const cudecompGridDescAutotuneOptions_t *options, struct facts *facts)
{
    cudecompResult_t result = require_dtype(CUDECOMP_RESULT_SUCCESS, options->dtype);

    compat_facts_add(facts, "dtype is %d", options->dtype);
    compat_facts_add(facts, "n_trials is %d", options->n_trials);
    compat_facts_add(facts, "skip_threshold is %.17g", options->skip_threshold);
    compat_facts_add(facts, "grid_mode is %d", (int)options->grid_mode);
    result = require_range(result, "n_warmup_trials", options->n_warmup_trials, 0, INT32_MAX);
    result = require_range(result, "n_trials", options->n_trials, 1, INT32_MAX);
    result = require_amount(result, "skip_threshold", options->skip_threshold);
    return require_range(result, "grid_mode", (int32_t)options->grid_mode, CUDECOMP_AUTOTUNE_GRID_TRANSPOSE,
                         CUDECOMP_AUTOTUNE_GRID_HALO);
}

static cudecompResult_t read_transposes(const cudecompGridDescAutotuneOptions_t *options, struct facts *facts)
{
    cudecompResult_t result = CUDECOMP_RESULT_SUCCESS;

    for (int i = 0; i < 4; i++) {
        compat_facts_add(facts, "transpose_op_weights has %.17g", options->transpose_op_weights[i]);
        compat_facts_add(facts, "transpose_use_inplace_buffers has %d",
                         options->transpose_use_inplace_buffers[i]);
        compat_facts_add_triple(facts, "an input's halo", options->transpose_input_halo_extents[i]);
        compat_facts_add_triple(facts, "an output's halo", options->transpose_output_halo_extents[i]);
        result = require_amount(result, "transpose_op_weights", options->transpose_op_weights[i]);
        result =
            require_widths(result, "transpose_input_halo_extents", options->transpose_input_halo_extents[i]);
        result = require_widths(result, "transpose_output_halo_extents",
                                options->transpose_output_halo_extents[i]);
        result = require_widths(result, "transpose_input_padding", options->transpose_input_padding[i]);
        result = require_widths(result, "transpose_output_padding", options->transpose_output_padding[i]);
    }
    return result;
}

static cudecompResult_t read_halos(const cudecompGridDescAutotuneOptions_t *options, struct facts *facts)
{
    const bool *periods = options->halo_periods;
    cudecompResult_t result = require_axis(CUDECOMP_RESULT_SUCCESS, "halo_axis", options->halo_axis);

    compat_facts_add(facts, "halo_axis is %d", options->halo_axis);
    compat_facts_add_triple(facts, "halo_extents", options->halo_extents);
    compat_facts_add(facts, "halo_periods is (%d, %d, %d)", periods[0], periods[1], periods[2]);
    result = require_widths(result, "halo_extents", options->halo_extents);
    return require_widths(result, "halo_padding", options->halo_padding);
}

static cudecompResult_t read_grids(struct search *search, struct facts *facts)
{
    cudecompResult_t result = CUDECOMP_RESULT_SUCCESS;

    compat_facts_add(facts, "allow_uneven_decompositions is %d",
                     search->options->allow_uneven_decompositions);
    for (int side = 0; side < 2 && result == CUDECOMP_RESULT_SUCCESS; side++) {
        result = compat_setting_range(side, search->ranges[side]);
        compat_facts_add(facts, "the range of %s is %d,%d", side ? "columns" : "rows",
                         search->ranges[side][0], search->ranges[side][1]);
    }
    return result;
}

static cudecompResult_t read_backends(struct search *search, enum kind kind, struct facts *facts)
{
    const struct family *family = &compat_families[kind];
    const bool disabled[] = {
        [LIBRARY_MPI] = search->options->disable_mpi_backends,
        [LIBRARY_NCCL] = search->options->disable_nccl_backends,
        [LIBRARY_NVSHMEM] = search->options->disable_nvshmem_backends,
    };
    const cudecompResult_t result = compat_setting_backends(kind, &search->backends[kind]);

    for (int32_t value = 1; value <= family->last; value++)
        if (disabled[family->backends[value].library])
            search->backends[kind] &= ~(1U << value);
    compat_facts_add(facts, "the set of choices for %s is %#x", family->field, search->backends[kind]);
    if (result == CUDECOMP_RESULT_SUCCESS && search->backends[kind] == 0)
        return COMPAT_MISUSE("the options and the environment leave no choice for %s", family->field);
    return result;
}

cudecompResult_t compat_search_read(struct search *search, const cudecompGridDescConfig_t *config,
                                    struct facts *facts)
{
    const cudecompGridDescAutotuneOptions_t *options = search->options;
    const bool tunes_grid = config->pdims[0] == 0;

    if (!tunes_grid && !tunes_backend(options, TRANSPOSES) && !tunes_backend(options, HALOS))
        return CUDECOMP_RESULT_SUCCESS;

    cudecompResult_t result = read_trials(options, facts);
    if (result == CUDECOMP_RESULT_SUCCESS && tunes_grid)
        result = read_grids(search, facts);
    for (enum kind kind = 0; kind < KINDS && result == CUDECOMP_RESULT_SUCCESS; kind++) {
        if (tunes_backend(options, kind))
            result = read_backends(search, kind, facts);
        else if (tunes_grid && kind == kind_for_grid(options))
            search->backends[kind] = 1U << backend_value(config, kind);
        if (result == CUDECOMP_RESULT_SUCCESS && search->backends[kind] != 0)
            result = kind == TRANSPOSES ? read_transposes(options, facts) : read_halos(options, facts);
    }
    return result;
}
