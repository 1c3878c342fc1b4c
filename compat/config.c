#include "compat/config.h"

#include "compat/geometry.h"

/* Penna 0.1 had magic numbers of its own, and a program may have saved a struct with one. */
enum { FIRST_CONFIG_MAGIC = 0x50434647, FIRST_OPTIONS_MAGIC = 0x504f5054 };

cudecompResult_t cudecompGridDescConfigSetDefaultsVersioned(cudecompGridDescConfig_t *config,
                                                            int64_t struct_size, int32_t version)
{
    penna_status status = require(config, "config");

    status = require_version(status, "config", struct_size, version, sizeof *config);
    if (status == PENNA_OK)
        *config = (cudecompGridDescConfig_t){
            .struct_size = sizeof *config,
            .magic = CUDECOMP_GRID_DESC_CONFIG_MAGIC,
            .version = STRUCT_VERSION,
            .transpose_comm_backend = CUDECOMP_TRANSPOSE_COMM_MPI_P2P,
            .transpose_mem_order = {{-1, -1, -1}, {-1, -1, -1}, {-1, -1, -1}},
            .halo_comm_backend = CUDECOMP_HALO_COMM_MPI,
        };
    return compat_end_call("cudecompGridDescConfigSetDefaults", status);
}

cudecompResult_t cudecompGridDescConfigSetDefaults(cudecompGridDescConfig_t *config)
{
    return cudecompGridDescConfigSetDefaultsVersioned(config, sizeof *config, STRUCT_VERSION);
}

cudecompResult_t
cudecompGridDescAutotuneOptionsSetDefaultsVersioned(cudecompGridDescAutotuneOptions_t *options,
                                                    int64_t struct_size, int32_t version)
{
    penna_status status = require(options, "options");

    status = require_version(status, "options", struct_size, version, sizeof *options);
    if (status == PENNA_OK)
        *options = (cudecompGridDescAutotuneOptions_t){
            .struct_size = sizeof *options,
            .magic = CUDECOMP_GRID_DESC_AUTOTUNE_OPTIONS_MAGIC,
            .version = STRUCT_VERSION,
            .n_warmup_trials = 3,
            .n_trials = 5,
            .dtype = CUDECOMP_DOUBLE,
            .allow_uneven_decompositions = true,
            .transpose_op_weights = {1, 1, 1, 1},
        };
    return compat_end_call("cudecompGridDescAutotuneOptionsSetDefaults", status);
}

cudecompResult_t cudecompGridDescAutotuneOptionsSetDefaults(cudecompGridDescAutotuneOptions_t *options)
{
    return cudecompGridDescAutotuneOptionsSetDefaultsVersioned(options, sizeof *options, STRUCT_VERSION);
}

static penna_status check_origins(const cudecompGridDescConfig_t *config,
                                  const cudecompGridDescAutotuneOptions_t *options)
{
    if (config->struct_size != sizeof *config || config->version != STRUCT_VERSION ||
        (config->magic != CUDECOMP_GRID_DESC_CONFIG_MAGIC && config->magic != FIRST_CONFIG_MAGIC))
        return SUPPORT_MISUSE("config has not been through cudecompGridDescConfigSetDefaults()");
    if (options && (options->struct_size != sizeof *options || options->version != STRUCT_VERSION ||
                    (options->magic != CUDECOMP_GRID_DESC_AUTOTUNE_OPTIONS_MAGIC &&
                     options->magic != FIRST_OPTIONS_MAGIC)))
        return SUPPORT_MISUSE("options has not been through cudecompGridDescAutotuneOptionsSetDefaults()");
    return PENNA_OK;
}

static penna_status check_dims(const int32_t gdims[3], const int32_t dist[3])
{
    for (int axis = 0; axis < 3; axis++) {
        if (gdims[axis] < 1)
            return SUPPORT_MISUSE("gdims is (%d, %d, %d), and each must be at least 1", gdims[0], gdims[1],
                                  gdims[2]);
        if (dist[axis] < 0 || dist[axis] > gdims[axis])
            return SUPPORT_MISUSE("gdims_dist is (%d, %d, %d), and must be from 0 up to gdims, (%d, %d, %d)",
                                  dist[0], dist[1], dist[2], gdims[0], gdims[1], gdims[2]);
    }
    return PENNA_OK;
}

static penna_status check_pdims(const int32_t pdims[2], bool has_options, int ranks)
{
    if (pdims[0] == 0 && pdims[1] == 0)
        return has_options
                   ? PENNA_OK
                   : SUPPORT_MISUSE("pdims is 0 x 0, which asks for tuning, and there are no options");
    if (pdims[0] < 1 || (int64_t)pdims[0] * pdims[1] != ranks)
        return SUPPORT_MISUSE("pdims is %d x %d, and must be 0 x 0 or hold the %d ranks", pdims[0], pdims[1],
                              ranks);
    return PENNA_OK;
}

static penna_status check_orders(const int32_t orders[3][3])
{
    int unset = 0;

    for (int i = 0; i < 9; i++)
        unset += orders[i / 3][i % 3] == -1;
    for (int pencil = 0; pencil < 3 && unset < 9; pencil++) {
        const int32_t *order = orders[pencil];
        unsigned seen = 0;

        for (int i = 0; i < 3; i++)
            seen |= order[i] >= 0 && order[i] < 3 ? 1U << order[i] : 0;
        if (seen != 7)
            return SUPPORT_MISUSE(
                "transpose_mem_order is (%d, %d, %d) for the %c pencil, counting from 0, and "
                "must name each axis once for every pencil, or be unset for all",
                order[0], order[1], order[2], "XYZ"[pencil]);
    }
    return PENNA_OK;
}

penna_status compat_config_check(const cudecompGridDescConfig_t *config,
                                 const cudecompGridDescAutotuneOptions_t *options, int ranks)
{
    penna_status status = check_origins(config, options);

    if (status == PENNA_OK)
        status = check_dims(config->gdims, config->gdims_dist);
    if (status == PENNA_OK)
        status = check_pdims(config->pdims, options != NULL, ranks);
    if (status == PENNA_OK)
        status = check_orders(config->transpose_mem_order);
    for (enum kind kind = 0; kind < KINDS && status == PENNA_OK; kind++)
        if (!tunes_backend(options, kind))
            status = require_range(status, compat_families[kind].field, backend_value(config, kind), 1,
                                   compat_families[kind].last);
    return require_range(status, "rank_order", (int32_t)config->rank_order, CUDECOMP_RANK_ORDER_DEFAULT,
                         CUDECOMP_RANK_ORDER_COL_MAJOR);
}

void compat_config_note(const cudecompGridDescConfig_t *config,
                        const cudecompGridDescAutotuneOptions_t *options, struct pgas_signature *signature)
{
    static const char *const orders[] = {"the X pencil's order", "the Y pencil's order",
                                         "the Z pencil's order"};

    note_triple(signature, "gdims", config->gdims);
    note_triple(signature, "gdims_dist", config->gdims_dist);
    COMPAT_NOTE(signature, "pdims is %d x %d", config->pdims[0], config->pdims[1]);
    COMPAT_NOTE(signature, "rank_order is %d", (int)config->rank_order);
    for (int pencil = 0; pencil < 3; pencil++)
        note_triple(signature, orders[pencil], compat_layout(config, pencil, NULL, NULL).order);
    for (enum kind kind = 0; kind < KINDS; kind++)
        COMPAT_NOTE(signature, "%s is %s", compat_families[kind].field,
                    tunes_backend(options, kind) ? "to be tuned" : backend_of(config, kind)->member);
}
