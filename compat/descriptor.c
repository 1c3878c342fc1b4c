#include "compat/config.h"
#include "compat/handle.h"
#include "compat/tune.h"

#include <stdio.h>
#include <stdlib.h>

/** Local. Checks what the program gave, and settles the rank order. */
static penna_status read_request(cudecompHandle_t handle, const cudecompGridDescConfig_t *given,
                                 cudecompGridDescConfig_t *config, struct search *search,
                                 struct pgas_signature *signature)
{
    const penna_status status = compat_config_check(given, search->options, handle->group.size);

    if (status != PENNA_OK)
        return status;
    *config = *given;
    if (config->rank_order == CUDECOMP_RANK_ORDER_DEFAULT)
        config->rank_order =
            compat_setting_column_major() ? CUDECOMP_RANK_ORDER_COL_MAJOR : CUDECOMP_RANK_ORDER_ROW_MAJOR;
    compat_config_note(config, search->options, signature);
    return compat_search_read(search, config, signature);
}

/** Local. What follows from a settled config. */
static void derive(const struct cudecompHandle *handle, cudecompGridDesc_t made)
{
    const cudecompGridDescConfig_t *config = &made->config;
    int32_t position[2];

    compat_position(config, handle->group.rank, position);
    for (int pencil = 0; pencil < 3; pencil++)
        for (int axis = 0; axis < 3; axis++)
            made->parts[pencil][axis] = compat_pencil_part(config, position, pencil, axis);
    for (enum kind kind = 0; kind < KINDS; kind++)
        made->routes[kind] = compat_routes(handle, config, backend_of(config, kind));
    made->work_elements = compat_transpose_workspace(config);
    /* A rank with no arrays cannot see that the others' call is in place. */
    made->trusts_repeats = handle->settings.trusts_repeats && !compat_has_empty_pencils(config);
}

/** Collective. As in cuDecomp, an array that is too large for any memory still gets its descriptor. */
static penna_status make_grid(cudecompHandle_t handle, cudecompGridDesc_t made, int64_t splits[])
{
    const penna_grid_options options = compat_grid(&made->config, splits);
    const penna_status status = penna_grid_create(handle->context, &options, &made->grid);

    derive(handle, made);
    return from_penna(status == PENNA_INVALID_ARGUMENT ? PENNA_OK : status);
}

/** Collective. */
static penna_status set_up(cudecompHandle_t handle, const cudecompGridDescConfig_t *config,
                           const cudecompGridDescAutotuneOptions_t *options, penna_status status,
                           cudecompGridDesc_t made)
{
    int64_t *splits = calloc((size_t)handle->group.size * SPLITS_FOR_A_RANK, sizeof *splits);
    struct search search = {.options = options, .splits = splits};
    struct pgas_signature signature;

    note_call(&signature, "cudecompGridDescCreate");
    if (!made || !splits)
        status = SUPPORT_NO_HOST_MEMORY;
    if (status == PENNA_OK)
        status = read_request(handle, config, &made->config, &search, &signature);
    status = support_enter(&handle->group, status, &signature);
    if (status == PENNA_OK)
        status = compat_tune(handle, &search, &made->config);
    if (status == PENNA_OK)
        status = make_grid(handle, made, splits);
    free(splits);
    return status;
}

/** @p status is that of the caller's own checks. */
static penna_status create(cudecompHandle_t handle, cudecompGridDesc_t *grid_desc,
                           cudecompGridDescConfig_t *config, const cudecompGridDescAutotuneOptions_t *options,
                           penna_status status)
{
    if (grid_desc)
        *grid_desc = NULL;
    if (!handle)
        return SUPPORT_MISUSE("handle is NULL");
    status = require_given(status, "grid_desc", grid_desc);
    status = require_given(status, "config", config);

    cudecompGridDesc_t made = calloc(1, sizeof *made);
    status = set_up(handle, config, options, status, made);
    if (status != PENNA_OK) {
        free(made);
        return status;
    }
    made->number = ++handle->descriptors_made;
    made->next = handle->descriptors;
    handle->descriptors = made;
    *config = made->config;
    *grid_desc = made;
    return PENNA_OK;
}

cudecompResult_t cudecompGridDescCreateVersioned(cudecompHandle_t handle, cudecompGridDesc_t *grid_desc,
                                                 cudecompGridDescConfig_t *config, int64_t config_struct_size,
                                                 int32_t config_version,
                                                 const cudecompGridDescAutotuneOptions_t *options,
                                                 int64_t options_struct_size, int32_t options_version)
{
    penna_status status =
        require_version(PENNA_OK, "config", config_struct_size, config_version, sizeof *config);

    if (options || options_struct_size != 0 || options_version != 0)
        status = require_version(status, "options", options_struct_size, options_version, sizeof *options);
    status = create(handle, grid_desc, config, options, status);
    if (status == PENNA_OK)
        (*grid_desc)->may_use_buffers = true;
    return compat_end_call("cudecompGridDescCreate", status);
}

/* Programs that were compiled against Penna 0.1 call this one, and were promised that `work` is never
 * touched, and that cudecompFree() frees at once. */
cudecompResult_t(cudecompGridDescCreate)(cudecompHandle_t handle, cudecompGridDesc_t *grid_desc,
                                         cudecompGridDescConfig_t *config,
                                         const cudecompGridDescAutotuneOptions_t *options)
{
    return compat_end_call(__func__, create(handle, grid_desc, config, options, PENNA_OK));
}

/** Collective. */
static penna_status report(cudecompHandle_t handle, const cudecompGridDescConfig_t *config)
{
    if (handle->group.rank == 0)
        fprintf(stderr,
                "penna: performance report: %d x %d x %d on %d x %d ranks, transposes by %s, halos by %s\n",
                config->gdims[0], config->gdims[1], config->gdims[2], config->pdims[0], config->pdims[1],
                backend_of(config, TRANSPOSES)->label, backend_of(config, HALOS)->label);
    return from_penna(penna_context_print_profile(handle->context));
}

/** Collective. The descriptor goes even if a step fails; the context then takes what is left with it. */
static penna_status destroy(cudecompHandle_t handle, cudecompGridDesc_t descriptor)
{
    cudecompGridDesc_t *link = &handle->descriptors;
    const penna_status reported = handle->reports ? report(handle, &descriptor->config) : PENNA_OK;
    penna_status status = compat_cache_drop(&handle->cache, descriptor->number);

    if (status == PENNA_OK)
        status = from_penna(penna_grid_destroy(descriptor->grid));
    if (status == PENNA_OK)
        status = compat_registrations_prune(handle);
    while (*link != descriptor)
        link = &(*link)->next;
    *link = descriptor->next;
    free(descriptor);
    return status == PENNA_OK ? reported : status;
}

cudecompResult_t cudecompGridDescDestroy(cudecompHandle_t handle, cudecompGridDesc_t grid_desc)
{
    penna_status status = pgas_check_mpi();
    struct pgas_signature signature;

    status = require_given(status, "handle", handle);
    if (status != PENNA_OK)
        return compat_end_call(__func__, status);
    status = require_descriptor(handle, grid_desc);
    note_call(&signature, __func__);
    if (status == PENNA_OK)
        COMPAT_NOTE(&signature, "grid_desc is number %d", grid_desc->number);
    status = support_enter(&handle->group, status, &signature);
    return compat_end_call(__func__, status == PENNA_OK ? destroy(handle, grid_desc) : status);
}
